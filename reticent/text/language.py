"""The language of a text."""

from functools import cache
from typing import Any

from reticent.text.views import readable

_LEAST_LETTERS = 12
_SAMPLE = 2000


def detect(text: str) -> str | None:
    """An ISO 639 code, or None where there are too few letters to tell."""
    middle = max(0, (len(text) - _SAMPLE) // 2)
    sample = readable(text[middle : middle + _SAMPLE]).lower()
    if sum(map(str.isalpha, sample)) < _LEAST_LETTERS:
        return None
    return _identifier().classify(sample)[0]


@cache
def _identifier() -> Any:
    # As accurate as langdetect on OCR text, several times faster, not random, and it knows Latin.
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
