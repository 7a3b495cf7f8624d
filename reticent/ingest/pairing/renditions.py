"""Tells a text that repeats what has been read, in another format or from another OCR run."""

from collections.abc import Callable, Iterable
from contextlib import closing
from itertools import islice

import numpy as np
import pypdfium2

from reticent.ingest.files.delivered import File
from reticent.runtime.errors import InputError
from reticent.text.views import fold, tokens

_SHARED = 0.5
"""Of its runs of three words. With one word in six misread, more than that are left."""
_LONGEST_NEW = 30
"""Words in a row. More than that would be a paragraph of its own, which must not be lost."""
_FEW, _PART = 20, 1 << 20
NOTICE_WORDS = 200
"""So many words on a scan may be only a library's notice."""
_COMMON = 0.4
"""Of the longer words of the shorter text. Two poor readings of one page have more than that in common."""
_PAGES_COMPARED = 5


class KnownText:
    def __init__(self, texts: Iterable[str]) -> None:
        self._runs = np.unique(np.concatenate([np.zeros(1, np.int64), *map(_runs, texts)]))

    def holds(self, text: str) -> bool:
        runs = _runs(text)
        known = self._runs[np.searchsorted(self._runs, runs).clip(max=len(self._runs) - 1)] == runs
        if len(runs) < _FEW:
            return bool(len(runs) and known.all())
        gaps = np.diff(np.flatnonzero(known), prepend=-1, append=len(runs))
        return bool(known.mean() >= _SHARED and gaps.max() <= _LONGEST_NEW)


def says_otherwise(file: File, text: Callable[[], str]) -> bool:
    """Whether it is a PDF whose own text shows that it is no scan of this one."""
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
    return bool(theirs) and len(ours & theirs) < _COMMON * max(min(len(ours), len(theirs)), 1)


def _runs(text: str) -> np.ndarray:
    parts = (tokens(fold(text[start : start + _PART])) for start in range(0, len(text), _PART))
    words = np.fromiter((hash(word) for part in parts for word in part), np.int64)
    return words[:-2] * 961 + words[1:-1] * 31 + words[2:]
