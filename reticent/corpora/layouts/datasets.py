"""The content of a data set that keeps its texts and questions in one file."""

import hashlib
from dataclasses import dataclass, field

from reticent.corpora.questions import Question
from reticent.records.documents import Document


@dataclass(frozen=True, slots=True)
class Dataset:
    """The texts of a data set, by id, and its questions."""

    clean: dict[str, Document] = field(default_factory=dict)
    ocr: dict[str, Document] = field(default_factory=dict)
    """Empty where the layout has clean text only."""
    questions: list[Question] = field(default_factory=list)


def text_id(text: str, title: str = "") -> str:
    """Make an id for a text that has none. It is the same in any file that holds the text."""
    digest = hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:10]
    return "-".join([*title.split(), digest])
