"""What such a file holds."""

import hashlib
from dataclasses import dataclass, field

from reticent.corpora.questions import Question
from reticent.records.documents import Document


@dataclass(frozen=True, slots=True)
class Dataset:
    clean: dict[str, Document] = field(default_factory=dict)
    ocr: dict[str, Document] = field(default_factory=dict)
    """Empty where the layout has clean text only."""
    questions: list[Question] = field(default_factory=list)


def text_id(text: str, title: str = "") -> str:
    """An id for a text that has none: the same in any file, subset or order that holds the text."""
    digest = hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:10]
    return "-".join([*title.split(), digest])
