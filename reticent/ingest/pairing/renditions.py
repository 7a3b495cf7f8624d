"""Recognises renditions: texts that repeat what has been read, in another format or from another OCR run."""

from collections.abc import Callable, Iterable
from contextlib import closing
from itertools import islice

import numpy as np
import pypdfium2

from reticent.ingest.files import File
from reticent.runtime.errors import InputError
from reticent.text.views import fold, tokens

_LEAST_KNOWN = 0.5
"""A rendition repeats this share of its word trigrams, even with one word in six misread."""
_LONGEST_NEW = 30
"""More new words in a row than this would be a paragraph of its own, which must not be lost."""
_FEW_TRIGRAMS, _CHUNK = 20, 1 << 20
NOTICE_WORDS = 200
"""Up to this many words of text on a scanned page may be only a library's notice."""
_LEAST_IN_COMMON = 0.4
"""Even two poor readings of one page have this share of their longer words in common."""
_PAGES_COMPARED = 5


class KnownText:
    """The word trigrams of texts that have been read."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._trigrams = np.unique(np.concatenate([np.zeros(1, np.int64), *map(_trigrams, texts)]))

    def contains(self, text: str) -> bool:
        """Say whether a text only repeats the known ones, allowing for OCR errors unless it is short."""
        trigrams = _trigrams(text)
        places = np.searchsorted(self._trigrams, trigrams).clip(max=len(self._trigrams) - 1)
        known = self._trigrams[places] == trigrams
        if len(trigrams) < _FEW_TRIGRAMS:
            return bool(len(trigrams) and known.all())
        gaps = np.diff(np.flatnonzero(known), prepend=-1, append=len(trigrams))
        return bool(known.mean() >= _LEAST_KNOWN and gaps.max() <= _LONGEST_NEW)


def letters(text: str) -> str:
    """Return a text's letters and digits, so that two texts can be compared without spaces and marks."""
    return "".join(filter(str.isalnum, text))


def is_unrelated_pdf(file: File, text: Callable[[], str]) -> bool:
    """Say whether a file is a PDF whose text layer shows that it is not a scan of `text()`."""
    if file.suffix != ".pdf":
        return False
    layer = ""
    try:
        with file.open() as stream, closing(pypdfium2.PdfDocument(stream)) as document:
            for page in islice(document, _PAGES_COMPARED):
                own = page.get_textpage().get_text_range()
                scanned = next(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]), None) is not None
                layer += "" if scanned and len(own.split()) <= NOTICE_WORDS else f"{own}\n"
    except (InputError, pypdfium2.PdfiumError):
        return False
    ours, theirs = ({word for word in tokens(fold(side)) if len(word) > 3} for side in (text(), layer))
    return bool(theirs) and len(ours & theirs) < _LEAST_IN_COMMON * max(min(len(ours), len(theirs)), 1)


def _trigrams(text: str) -> np.ndarray:
    """Return a hash of each run of three words, in order."""
    parts = (tokens(fold(text[start : start + _CHUNK])) for start in range(0, len(text), _CHUNK))
    words = np.fromiter((hash(word) for part in parts for word in part), np.int64)
    return words[:-2] * 961 + words[1:-1] * 31 + words[2:]
