"""Carries passages between OCR text and its clean twin, so that both show the same evidence."""

from collections.abc import Callable, Iterable
from functools import lru_cache

from reticent.core.documents import Document, Passage, Span
from reticent.corpora.questions import Gold
from reticent.text.alignment import Alignment, align
from reticent.text.quality import quality
from reticent.text.spans import enclosing, widened

Lookup = Callable[[str], Document | None]

_SCRAP = 20  # Characters. A piece this short, beside a larger one, is the ragged edge of a moved line.


class Twins:
    """A document without a twin is given as its own twin. Gold passages have `size` characters at most."""

    def __init__(self, ocr: Lookup, clean: Lookup, size: int) -> None:
        self._ocr, self._clean, self._size = ocr, clean, size
        self._pair = lru_cache(maxsize=32)(self._align)

    def in_clean(self, passages: Iterable[Passage]) -> list[Passage]:
        return [twin for passage in passages for twin in self._carry(passage, to_clean=True)]

    def in_ocr(self, passages: Iterable[Passage]) -> list[Passage]:
        """A passage that OCR lost altogether has no twin, and is left out."""
        return [twin for passage in passages for twin in self._carry(passage, to_clean=False)]

    def gold_in_ocr(self, gold: Gold) -> list[Span]:
        pair = self._pair(gold.document)
        return pair[2].reversed().pieces((gold.start, gold.end)) if pair else []

    def gold_passages(self, gold: Gold) -> tuple[list[Passage], list[Passage]]:
        """The sentences around a gold span, in OCR and clean."""
        if not (pair := self._pair(gold.document)):
            return [], []
        ocr, clean, alignment = pair
        if span := alignment.backward((gold.start, gold.end)):
            scanned = passage_of(ocr, *window(ocr.text, span, self._size))
            twins = self.in_clean([scanned])
            if len(twins) == 1 and _holds(twins[0], gold) and len(twins[0].text) <= self._size:
                return [scanned], twins
        # OCR lost or moved text here, so only the clean side can say what surrounds the answer.
        corrected = passage_of(clean, *window(clean.text, Span(gold.start, gold.end), self._size))
        return self.in_ocr([corrected]), [corrected]

    def _carry(self, passage: Passage, *, to_clean: bool) -> list[Passage]:
        pair = self._pair(passage.document)
        if not pair or pair[0].text == pair[1].text:
            return [passage]
        ocr, clean, alignment = pair
        twin, alignment = (clean, alignment) if to_clean else (ocr, alignment.reversed())
        return [passage_of(twin, *span) for span in carried(alignment, Span(passage.start, passage.end))]

    def _align(self, id: str) -> tuple[Document, Document, Alignment] | None:
        ocr, clean = self._ocr(id), self._clean(id)
        return (ocr, clean, align(ocr.text, clean.text)) if ocr and clean else None


def carried(alignment: Alignment, span: Span) -> list[Span]:
    """A passage's twin: one span, or several where the twin has its lines in another order."""
    pieces = [piece for piece in alignment.pieces(span) if alignment.b[piece.start : piece.end].strip()]
    return [piece for piece in pieces if piece.end - piece.start > _SCRAP] or pieces


def window(text: str, span: Span, size: int) -> Span:
    """A span's own sentences, and as much around them as fits."""
    first = max(span.start - size - 1, 0)
    near = text[first : span.end + size + 1]
    start, end = widened(near, enclosing(near, Span(span.start - first, span.end - first), size), size)
    return Span(first + start, first + end)


def _holds(passage: Passage, gold: Gold) -> bool:
    return passage.start <= gold.start and gold.end <= passage.end


def passage_of(document: Document, start: int, end: int) -> Passage:
    text = document.text[start:end]
    about = document.language, document.date, document.publication, document.title
    return Passage(
        document.id, document.version, start, end, text, *about, quality(text, document.language)
    ).amid(document.text)
