"""Carries passages between OCR text and its clean twin, so that both show the same evidence."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache

from reticent.corpora.questions import Gold
from reticent.ingest.passages import stories_of
from reticent.records.documents import Document, Passage, Span, Story
from reticent.settings import Settings
from reticent.text.alignment import Alignment, align
from reticent.text.disputed_words import disputed_words
from reticent.text.quality import quality
from reticent.text.spans import enclosing, widened

Lookup = Callable[[str], Document | None]

_SCRAP = 20  # Characters. A piece this short, beside a larger one, is the ragged edge of a moved line.


class Twins:
    """Finds the twin of a passage, and the passage around a gold span.

    `ocr` and `clean` look up a document by its id. For a document without a twin, both give the OCR text.
    """

    def __init__(self, ocr: Lookup, clean: Lookup, settings: Settings) -> None:
        self._ocr, self._clean, self._settings = ocr, clean, settings
        self._size = settings.passages.characters
        self._pair = lru_cache(maxsize=32)(self._align)

    def in_clean(self, passages: Iterable[Passage]) -> list[Passage]:
        """Return the clean twins of these OCR passages."""
        return [twin for passage in passages for twin in self._carry(passage, to_clean=True)]

    def in_ocr(self, passages: Iterable[Passage]) -> list[Passage]:
        """Return the OCR twins of these clean passages. One that OCR lost altogether is left out."""
        return [twin for passage in passages for twin in self._carry(passage, to_clean=False)]

    def gold_in_ocr(self, gold: Gold) -> list[Span]:
        """Return the pieces of the OCR text that align with a gold span."""
        pair = self._pair(gold.document)
        return pair[2].reversed().pieces((gold.start, gold.end)) if pair else []

    def gold_passages(self, gold: Gold) -> tuple[list[Passage], list[Passage]]:
        """Return the sentences around a gold span, first from the OCR text and then from the clean text."""
        if not (pair := self._pair(gold.document)):
            return [], []
        ocr, clean, alignment = pair
        if span := alignment.backward((gold.start, gold.end)):
            scanned = passage_of(ocr, *window(ocr, span, self._size))
            twins = self.in_clean([scanned])
            if len(twins) == 1 and _holds(twins[0], gold) and len(twins[0].text) <= self._size:
                return [scanned], twins
        # OCR lost or moved text here, so only the clean side can say what surrounds the answer.
        corrected = passage_of(clean, *window(clean, Span(gold.start, gold.end), self._size))
        return self.in_ocr([corrected]), [corrected]

    def _carry(self, passage: Passage, *, to_clean: bool) -> list[Passage]:
        pair = self._pair(passage.document)
        if not pair or pair[0].text == pair[1].text:
            return [passage]
        ocr, clean, alignment = pair
        twin, alignment = (clean, alignment) if to_clean else (ocr, alignment.reversed())
        spans = carried(alignment, Span(passage.start, passage.end))
        return [replace(passage_of(twin, *span), lead=passage.lead) for span in spans]

    def _align(self, id: str) -> tuple[Document, Document, Alignment] | None:
        ocr, clean = self._ocr(id), self._clean(id)
        if not (ocr and clean):
            return None
        ocr, clean = (replace(one, stories=tuple(stories_of(one, self._settings))) for one in (ocr, clean))
        return ocr, clean, align(ocr.text, clean.text)


def carried(alignment: Alignment, span: Span) -> list[Span]:
    """Return a span's twin. It has several pieces where the twin has the lines in another order."""
    pieces = [piece for piece in alignment.pieces(span) if alignment.b[piece.start : piece.end].strip()]
    return [piece for piece in pieces if piece.end - piece.start > _SCRAP] or pieces


def window(document: Document, span: Span, size: int) -> Span:
    """Widen a span to its own sentences, and then to as much of its story as fits in `size` characters."""
    story = _story_at(document, span)
    first = min(max(span.start - size - 1, story.start), span.start)
    near = document.text[first : max(min(span.end + size + 1, story.end), span.end)]
    start, end = widened(near, enclosing(near, Span(span.start - first, span.end - first), size), size)
    return Span(first + start, first + end)


def _holds(passage: Passage, gold: Gold) -> bool:
    return passage.start <= gold.start and gold.end <= passage.end


def _story_at(document: Document, span: Span) -> Story:
    middle = (span.start + span.end) // 2
    return next(
        (story for story in document.stories or () if middle < story.end), Story(0, len(document.text))
    )


def passage_of(document: Document, start: int, end: int) -> Passage:
    """Make a passage of any span of a document, with its story, its surroundings and its OCR quality."""
    text, story = document.text[start:end], _story_at(document, Span(start, end))
    about = document.language, document.date, document.publication, story.headline or document.title
    rated, bounds = quality(text, document.language), Span(story.start, story.end)
    passage = Passage(document.id, document.version, start, end, text, *about, rated, bounds).amid(
        document.text
    )
    return replace(passage, disputes=disputed_words(document, passage.reach))
