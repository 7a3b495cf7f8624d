"""The gate: plain code that lets through only words that stand in the evidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import regex

from reticent.generation.candidates import Candidate, Quote
from reticent.generation.gloss import checked_gloss
from reticent.generation.verbatim import align, find_run_together, find_verbatim, tokens
from reticent.records.answers import MAX_QUOTED, Finding
from reticent.records.citations import Citation
from reticent.records.disputes import DisputedWord, overlapping
from reticent.records.documents import Passage, Span
from reticent.text.letters import BLANK

_INSIDE_NUMBER = regex.compile(r"(?<=\p{N})(?=\p{N})")
_ELLIPSIS = regex.compile(r"\[?(?:\.{3,}|…)\]?")
_MOST_PARTS = 8


@dataclass(frozen=True, slots=True)
class Grounded:
    """A candidate that passed the gate. `answer` is as printed, from `start` to `end` in the document."""

    answer: str
    start: int
    end: int
    citations: tuple[Citation, ...]
    source: Passage
    """The passage of the evidence that holds the answer."""
    gloss: str | None = None

    @property
    def span(self) -> Span:
        """The answer's place in the text of `source`."""
        return Span(self.start - self.source.start, self.end - self.source.start)

    @property
    def disputes(self) -> tuple[DisputedWord, ...]:
        """The disputed names and numbers in the answer."""
        return overlapping(self.source.disputes, self.start, self.end)

    def finding(self, confidence: float) -> Finding:
        return Finding(self.answer, self.start, self.end, confidence, self.citations, self.gloss)


@dataclass(frozen=True, slots=True)
class Ungrounded:
    """A candidate that the gate rejected. `why` never holds the reader's words, so it is safe to show."""

    why: str


class _Located(NamedTuple):
    """A reader's quote, with the passage in which it was found and its citation there."""

    quote: Quote
    source: Passage
    citation: Citation


def ground(candidate: Candidate, evidence: Sequence[Passage], question: str = "") -> Grounded | Ungrounded:
    """Locate the candidate's quotes in the evidence. The reader's word counts for nothing here."""
    quotes = candidate.quotes
    if not candidate.answer.strip() or not quotes or not all(quote.text.strip() for quote in quotes):
        return Ungrounded("the answer or its quote is missing")
    if any(quote.passage is not None and not 0 <= quote.passage < len(evidence) for quote in quotes):
        return Ungrounded("a quote cites a passage that was not shown")
    too_long = Ungrounded(f"the quotes total more than {MAX_QUOTED} characters")
    # Aligning a huge reply would be slow. The real limit, below, counts the source's characters.
    if max(len(candidate.answer), sum(len(quote.text) for quote in quotes)) > 2 * MAX_QUOTED:
        return too_long
    located = _in_one_document(quotes, evidence)
    if located is None:
        return Ungrounded("the quotes are not all in one document of the evidence")
    citations = tuple(dict.fromkeys(place.citation for place in located))
    if sum(len(citation.quote) for citation in citations) > MAX_QUOTED:
        return too_long
    for place in located:
        if span := _answer_in(place, candidate.answer, candidate.start if place is located[0] else None):
            if BLANK in place.citation.quote[span.start : span.end]:
                return Ungrounded("the answer holds words that staff removed")
            return Grounded(
                place.citation.quote[span.start : span.end],
                place.citation.start + span.start,
                place.citation.start + span.end,
                citations,
                place.source,
                checked_gloss(candidate.gloss, [one.quote for one in citations], question),
            )
    return Ungrounded("the answer is not a span of a quote")


def _in_one_document(quotes: Sequence[Quote], evidence: Sequence[Passage]) -> list[_Located] | None:
    """Locate all quotes in one document, trying first those that the reader named."""
    sources = [(passage.document, passage.version) for passage in evidence]
    named = [sources[quote.passage] for quote in quotes if quote.passage is not None]
    for source in dict.fromkeys(named + sources):
        places = [place for place, other in enumerate(sources) if other == source]
        located = [_locate_parts(quote, places, evidence) for quote in quotes]
        if all(located):
            return [part for parts in located for part in parts]
    return None


def _locate_parts(quote: Quote, places: Sequence[int], evidence: Sequence[Passage]) -> list[_Located]:
    """Locate a quote whole, or else in parts: an ellipsis is the source's own, or marks words left out."""
    if whole := _locate(quote, places, evidence):
        return [whole]
    edges = [0, *(edge for gap in _ELLIPSIS.finditer(quote.text) for edge in gap.span()), len(quote.text)]
    parts = [Span(*pair) for pair in zip(edges[::2], edges[1::2], strict=True)]
    parts = [part for part in parts if tokens(quote.text[part.start : part.end])]
    if len(edges) == 2 or len(parts) > _MOST_PARTS:
        return []
    located: list[_Located] = []
    while parts:
        for count in range(len(parts), 0, -1):
            text = quote.text[parts[0].start : parts[count - 1].end].strip()
            if found := _locate(Quote(text, quote.passage), places, evidence):
                break
        else:
            return []
        located.append(found)
        parts = parts[count:]
    return located


def _locate(quote: Quote, places: Sequence[int], evidence: Sequence[Passage]) -> _Located | None:
    """Locate a quote in one of the passages at `places`: exactly if possible, or else with small slips."""
    # Models misnumber passages, so the one named is only where the search begins.
    for place in sorted(places, key=lambda place: place != quote.passage):
        passage = evidence[place]
        span = (
            _as_printed(quote.text, passage.text, quote.start if place == quote.passage else None)
            or _extent(align(tokens(quote.text), tokens(passage.text)))
            or find_run_together(quote.text.strip(), passage.text)
        )
        if span:
            return _Located(quote, passage, Citation.of(passage, *span))
    return None


def _answer_in(place: _Located, answer: str, start: int | None) -> Span | None:
    """Find the answer in a located quote. `start` is its offset there, if the reader gave one."""
    quote = place.citation.quote
    if span := _as_printed(answer, quote, start):
        return span
    wanted, printed = tokens(answer), tokens(quote)
    if span := _extent(align(wanted, printed, respell=False)) or find_run_together(answer.strip(), quote):
        return span
    # The reader may have respelt a word in its quote and its answer alike.
    copied = tokens(place.quote.text)
    in_copy, in_print = align(wanted, copied, respell=False), align(copied, printed)
    if not (in_copy and in_print):
        return None
    first, last = in_copy[0].start, in_copy[-1].end
    return _extent([s for token, s in zip(copied, in_print, strict=True) if first <= token.span.start < last])


def _as_printed(words: str, source: str, start: int | None) -> Span | None:
    # OCR glues words together, so a reader that gives offsets may cut a word, though never a number.
    if start is not None and start >= 0 and source.startswith(words, start):
        span = Span(start, start + len(words))
        if not any(_INSIDE_NUMBER.match(source, edge) for edge in span):
            return span
    return find_verbatim(words.strip(), source)


def _extent(spans: Sequence[Span] | None) -> Span | None:
    return Span(spans[0].start, spans[-1].end) if spans else None
