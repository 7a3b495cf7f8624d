"""A quote as a page shows it: in its context, with words marked, beside its scan."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain, pairwise
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from reticent.archive import Archive
from reticent.records.answers import Answer, Finding
from reticent.records.citations import Citation, Nearest
from reticent.records.disputes import DisputedWord
from reticent.records.documents import Document, Span
from reticent.server.problems import Problem
from reticent.server.scans import Scan, scans_of
from reticent.text.disputed_words import disputed_words
from reticent.text.quality import frequencies, is_garbled
from reticent.text.views import WORD, fold, folded_view, readable

_CONTEXT = 220
_COMMON = 3e-4
"""The frequency in its language from which a word is not worth marking."""
# Bounded, for scripts that have no spaces.
_PART_OF_A_WORD = re.compile(r"^\S{0,30}\s+")
_SHORTEST_HEADING, _LONGEST_HEADING = 12, 72
_Placed = TypeVar("_Placed", Span, DisputedWord)


class Piece(NamedTuple):
    """A run of text that is all marked, or all not."""

    text: str
    marked: bool
    dispute: DisputedWord | None = None
    """The disputed name or number that it is, or is a part of."""


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A quote in pieces, between the words before and after it, with the cuttings of its scan."""

    citation: Citation
    before: str
    pieces: tuple[Piece, ...]
    after: str
    scans: tuple[Scan, ...] = ()

    @property
    def disputes(self) -> list[DisputedWord]:
        """The disputed names and numbers among its marked words."""
        return list(dict.fromkeys(piece.dispute for piece in self.pieces if piece.marked and piece.dispute))

    @property
    def place(self) -> dict[str, Any]:
        """The parameters of a link to the quote."""
        return {name: getattr(self.citation, name) for name in ("document", "version", "start", "end")}


def excerpt(
    archive: Archive,
    document: Document,
    span: Span,
    marks: Sequence[Span] = (),
    context: int = 0,
    scans: Iterable[Scan] = (),
) -> Excerpt:
    """Return a span of a document with `marks`, and up to `context` characters of whole words a side."""
    text = document.text
    before = text[max(0, span.start - context) : span.start]
    after = text[span.end : span.end + context]
    if context and span.start > context:
        before = "…\N{NO-BREAK SPACE}" + _PART_OF_A_WORD.sub("", before)
    if context and span.end + context < len(text):
        after = _PART_OF_A_WORD.sub("", after[::-1])[::-1] + "\N{NO-BREAK SPACE}…"
    citation = archive.index.headlined(Citation.within(document, span))
    return Excerpt(citation, before, tuple(pieces_of(document, span, marks)), after, tuple(scans))


def citation_of(archive: Archive, document: Document, span: Span) -> Citation:
    """Return the citation of a span, with its story's headline and its disputed names and numbers."""
    disputes = disputed_words(document, span, archive.settings.server.public_url or "")
    return replace(archive.index.headlined(Citation.within(document, span)), disputes=disputes)


def opening(document: Document) -> str:
    """Return what to call a document that has no title: the first of its paragraphs that is legible."""
    paragraphs = [" ".join(readable(one).split()) for one in re.split(r"\n\s*\n", document.text[:1000])]
    long = [one for one in paragraphs if len(one) >= _SHORTEST_HEADING] or [" ".join(paragraphs)]
    legible = (one for one in long if not any(map(is_garbled, one[:_LONGEST_HEADING].split())))
    words = next(legible, long[0]).strip() or document.id
    return words if len(words) <= _LONGEST_HEADING else words[:_LONGEST_HEADING].rsplit(" ", 1)[0] + " …"


def quotes_of(archive: Archive, found: Answer | Finding) -> list[Excerpt]:
    """Return the quotes that an answer rests on, with the answer marked in the text and on the scan."""
    answer = Span(found.start or 0, found.end or 0)
    quotes = [
        excerpt(archive, document, span, [answer], _CONTEXT, scans_of(document, span, answer))
        for document, span in _sources(archive, found.citations, boxes=True)
    ]
    if len(quotes) < len(found.citations):
        raise Problem(503, "changed", retry_after=1)
    return quotes


def possible_answers(archive: Archive, nearest: Iterable[Nearest]) -> list[Excerpt]:
    """Return the passages that may answer, with those words marked in the text and on the scan."""
    return [
        excerpt(archive, document, span, [words], scans=scans_of(document, span, words))
        for one in nearest
        if one.marked and (words := Span(one.marked.start, one.marked.end))
        for document, span in _sources(archive, [one], boxes=True)
    ]


def passages_of(archive: Archive, citations: Iterable[Citation], question: str) -> list[Excerpt]:
    """Return cited passages, with the question's rarer words marked."""
    return [
        excerpt(archive, document, span, list(_rare_words(question, document, span)))
        for document, span in _sources(archive, citations, boxes=False)
    ]


def pieces_of(document: Document, span: Span, marks: Iterable[Span]) -> Iterator[Piece]:
    """Divide a span of a document at `marks`, which are in order, and at its disputed names and numbers."""
    marks, disputes = list(marks), disputed_words(document, span)
    edges = {*span, *chain(*marks), *(edge for word in disputes for edge in (word.start, word.end))}
    for start, end in pairwise(sorted(edge for edge in edges if span.start <= edge <= span.end)):
        yield Piece(document.text[start:end], bool(_holding(marks, start)), _holding(disputes, start))


def _holding(spans: Sequence[_Placed], offset: int) -> _Placed | None:
    at = bisect_right(spans, offset, key=attrgetter("end"))
    return spans[at] if at < len(spans) and spans[at].start <= offset else None


def _sources(
    archive: Archive, citations: Iterable[Citation], *, boxes: bool
) -> Iterator[tuple[Document, Span]]:
    """Yield each citation's document and span, unless the document was withdrawn since the search."""
    read = cache(partial(archive.store.document, boxes=boxes))
    for citation in citations:
        if document := read(citation.document, citation.version):
            yield document, Span(citation.start, citation.end)


def _rare_words(question: str, document: Document, span: Span) -> Iterator[Span]:
    known = frequencies(document.language, "small")
    typed = (word for word in WORD.findall(question) if len(word) > 2 or word.isdigit())
    terms = {fold(word) for word in typed if known.get(word.casefold(), 0) < _COMMON}
    view = folded_view(document.text[span.start : span.end])
    for word in re.finditer(r"\S+", view.text):
        if word[0] in terms:
            start, end = view.to_source(*word.span())
            yield Span(span.start + start, span.start + end)
