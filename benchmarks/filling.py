"""Large archives for `benchmarks.scale`: the newspapers, then copies of them with more noise.

A copy has about 1.5% more of its letters misread, and keeps the original's passage bounds. Its vectors are
not embedded: each is the original's, mixed with that of a passage drawn at random. OCR quality is estimated
from the shapes of words alone, which nearly halves the time that filling takes.
"""

import itertools
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np

from reticent import Archive, Document, Settings
from reticent.index.indexer import Indexer, index_lock
from reticent.records.documents import Span
from reticent.text.quality import quality

_TRIES = 0.026
"""The tries at a misreading for each character. A little over half of them change a letter."""
_OWN, _OTHER = 0.8, 0.6
"""The weights of a copy's two vectors. Their squares sum to one, so mixtures spread like real vectors."""
_ROWS_A_WRITE = 8192


def grow(seed: Path, path: Path, passages: int, settings: Settings) -> None:
    """Fill a new archive with about that many passages."""
    documents, vectors = _originals(seed, settings)

    def wanted() -> Iterator[Document]:
        total = 0
        for number in itertools.count():
            if total >= passages:
                return
            copy, position = divmod(number, len(documents))
            document = misread(documents[position], copy, number)
            total += len(document.cuts or ())
            yield document

    shutil.rmtree(path, ignore_errors=True)
    with Archive(path, settings.changed({"retrieval.dense": False}), create=True) as archive:
        with patch("reticent.index.analysis.quality", lambda text, _: quality(text)):
            archive.add(wanted())
        indexer, size = Indexer(archive.store, archive.settings), archive.index.size
        for first in range(0, size, _ROWS_A_WRITE):
            with index_lock(indexer.folder):
                indexer.vectors.write(first, _mixed(vectors, first, min(first + _ROWS_A_WRITE, size)))
        indexer.compress()
        indexer.catalogue.database.close()


def _originals(seed: Path, settings: Settings) -> tuple[list[Document], np.ndarray]:
    """Return the seed archive's documents with their passage bounds fixed, and its passages' vectors."""
    with Archive(seed, settings) as archive:
        index, documents = archive.index, list(archive.documents())
        ids = index.passages_of(document.id for document in documents)
        cut = [
            replace(document, cuts=tuple(Span(p.start, p.end) for p in index.passages(ids[document.id])))
            for document in documents
        ]
        return cut, index.vectors(itertools.chain(*ids.values()))


def misread(document: Document, copy: int, seed: int) -> Document:
    """Make a numbered copy of a document with some letters changed. Copy 0 is the document itself."""
    if not copy:
        return document
    rng, text = np.random.default_rng(seed), list(document.text)
    for at, source in rng.integers(len(text), size=(int(_TRIES * len(text)), 2)).tolist():
        if text[at].isalpha() and text[source].islower():
            text[at] = text[source]
    return replace(document, id=f"{document.id}~{copy}", text="".join(text))


def _mixed(real: np.ndarray, start: int, end: int) -> np.ndarray:
    """Make the vectors for a range of rows: the real ones first, and then mixtures of two real ones."""
    rows, mean = np.arange(start, end), real.mean(axis=0)
    own, other = (
        real[rows % len(real)],
        real[np.random.default_rng(start).integers(len(real), size=len(rows))],
    )
    mixed = mean + _OWN * (own - mean) + _OTHER * (other - mean)
    return np.where((rows < len(real))[:, None], own, mixed / np.linalg.norm(mixed, axis=1, keepdims=True))
