"""A quote as a page shows it: in its context, with words marked, beside its scan."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise
from typing import Any, NamedTuple

from reticent.archive import Archive
from reticent.records.answers import Answer, Finding
from reticent.records.citations import Citation, Nearest
from reticent.records.documents import Document, Span
from reticent.records.mentions import Mentions
from reticent.server.problems import Problem
from reticent.server.scans import Scan, scans_of
from reticent.text.quality import frequencies
from reticent.text.views import WORD, fold, folded_view

_CONTEXT = 220
_COMMON = 3e-4
"""The frequency in its language from which a word is not worth marking."""
# Bounded, for scripts that have no spaces.
_PART_OF_A_WORD = re.compile(r"^\S{0,30}\s+")


class Piece(NamedTuple):
    text: str
    marked: bool
    cited: bool = False


@dataclass(frozen=True, slots=True)
class Excerpt:
    citation: Citation
    before: str
    pieces: tuple[Piece, ...]
    after: str
    scans: tuple[Scan, ...] = ()

    @property
    def place(self) -> dict[str, Any]:
        return {name: getattr(self.citation, name) for name in ("document", "version", "start", "end")}


def excerpt(
    archive: Archive,
    document: Document,
    span: Span,
    marks: Sequence[Span] = (),
    context: int = 0,
    scans: Iterable[Scan] = (),
) -> Excerpt:
    """`marks` are in order and apart. Their parts outside the quote are ignored."""
    text = document.text
    before = text[max(0, span.start - context) : span.start]
    after = text[span.end : span.end + context]
    if context and span.start > context:
        before = "…\N{NO-BREAK SPACE}" + _PART_OF_A_WORD.sub("", before)
    if context and span.end + context < len(text):
        after = _PART_OF_A_WORD.sub("", after[::-1])[::-1] + "\N{NO-BREAK SPACE}…"
    citation = archive.index.headlined(Citation.within(document, span))
    return Excerpt(citation, before, tuple(_pieces(text, span, marks)), after, tuple(scans))


def quotes_of(archive: Archive, found: Answer | Finding) -> list[Excerpt]:
    """The quotes that an answer rests on, with the answer marked in the text and on the scan."""
    place = None if found.start is None or found.end is None else Span(found.start, found.end)
    quotes = [
        excerpt(
            archive, document, span, [answer] if answer else [], _CONTEXT, scans_of(document, span, answer)
        )
        for document, span in _sources(archive, found.citations, boxes=True)
        for answer in [place if place and span.start <= place.start < span.end else None]
    ]
    if len(quotes) < len(found.citations):
        raise Problem(503, "changed", retry_after=1)
    return quotes


def possible_answers(archive: Archive, nearest: Iterable[Nearest]) -> list[Excerpt]:
    """The passages that may answer, with those words marked in the text and on the scan."""
    return [
        excerpt(archive, document, span, [words], scans=scans_of(document, span, words))
        for one in nearest
        if one.marked and (words := Span(one.marked.start, one.marked.end))
        for document, span in _sources(archive, [one], boxes=True)
    ]


def passages_of(archive: Archive, citations: Iterable[Citation], question: str) -> list[Excerpt]:
    """Passages, with the question's rarer words marked."""

    def terms(language: str | None) -> set[str]:
        known = frequencies(language, "small")
        typed = (word for word in WORD.findall(question) if len(word) > 2 or word.isdigit())
        return {fold(word) for word in typed if known.get(word.casefold(), 0) < _COMMON}

    return [
        excerpt(archive, document, span, list(_occurrences(terms(document.language), document.text, span)))
        for document, span in _sources(archive, citations, boxes=False)
    ]


def mentions_of(found: Mentions) -> list[Excerpt]:
    """Each document's quote, with the matches in it marked."""
    excerpts = []
    for one in found.documents:
        start, quote = one.citation.start, one.citation.quote
        marks = [Span(match.start - start, match.end - start) for match in one.matches]
        excerpts.append(Excerpt(one.citation, "", tuple(_pieces(quote, Span(0, len(quote)), marks)), ""))
    return excerpts


def transcript(text: str, stretch: Span, cited: Span | None, marks: Sequence[Span]) -> Iterator[Piece]:
    """A stretch of a document, with its marks and what of the citation lies in it."""
    first, last = (min(max(edge, stretch.start), stretch.end) for edge in cited or (0, 0))
    for at, part in enumerate(pairwise([stretch.start, first, last, stretch.end])):
        yield from (
            piece._replace(cited=at == 1) for piece in _pieces(text, Span(*part), marks) if piece.text
        )


def image_origins(excerpts: Iterable[Excerpt]) -> list[str]:
    return [scan.origin for shown in excerpts for scan in shown.scans if scan.origin]


def _sources(
    archive: Archive, citations: Iterable[Citation], *, boxes: bool
) -> Iterator[tuple[Document, Span]]:
    """Leaves out a document that was withdrawn since the search."""
    read = cache(partial(archive.store.document, boxes=boxes))
    for citation in citations:
        if document := read(citation.document, citation.version):
            yield document, Span(citation.start, citation.end)


def _occurrences(terms: set[str], text: str, span: Span) -> Iterator[Span]:
    view = folded_view(text[span.start : span.end])
    at = 0
    for word in view.text.split(" "):
        if word in terms:
            start, end = view.to_source(at, at + len(word))
            yield Span(span.start + start, span.start + end)
        at += len(word) + 1


def _pieces(text: str, span: Span, marks: Sequence[Span]) -> Iterator[Piece]:
    done = span.start
    for mark in marks:
        start, end = max(mark.start, done), min(mark.end, span.end)
        if start < end:
            yield Piece(text[done:start], marked=False)
            yield Piece(text[start:end], marked=True)
            done = end
    yield Piece(text[done : span.end], marked=False)
