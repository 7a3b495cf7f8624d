"""Grows a span into the text around it, to the best bounds that OCR left."""

from reticent.records.documents import Span
from reticent.text.sentences import clauses, sentences, tokens


def enclosing(text: str, span: Span, limit: int) -> Span:
    """Grow a span to its sentences. If they exceed `limit`, take as many clauses, or else words, as fit."""
    whole = _covering(sentences(text), span)
    if whole.end - whole.start <= limit:
        return whole
    for split in (clauses, tokens):
        units = [unit for unit in split(text) if whole.start <= unit.start and unit.end <= whole.end]
        grown = _covering(units, span)
        if grown.end - grown.start <= limit:
            for unit in sorted(units, key=lambda unit: max(span.start - unit.start, unit.end - span.end)):
                wider = Span(min(grown.start, unit.start), max(grown.end, unit.end))
                grown = wider if wider.end - wider.start <= limit else grown
            return grown
    return span


def widened(text: str, span: Span, limit: int, within: Span | None = None) -> Span:
    """Grow a span to at most `limit` characters, about as far on each side, and not beyond `within`."""
    if within:
        first = min(max(within.start, span.start - limit - 1), span.start)
        near = text[first : max(min(within.end, span.end + limit + 1), span.end)]
        start, end = widened(near, Span(span.start - first, span.end - first), limit)
        return Span(first + start, first + end)
    room = limit - (span.end - span.start)
    if room <= 0:
        return span
    start = _start(text, span.start, max(room // 2, room - (len(text) - span.end)))
    return Span(start, _end(text, span.end, room - (span.start - start)))


def _covering(units: list[Span], span: Span) -> Span:
    """Grow a span to the whole of each unit that it touches."""
    touched = [span, *(unit for unit in units if unit.start < span.end and span.start < unit.end)]
    return Span(min(unit.start for unit in touched), max(unit.end for unit in touched))


def _start(text: str, start: int, room: int) -> int:
    """Move a start back by up to `room`, to where a sentence, or else a clause or a word, begins."""
    first = max(start - room, 0)
    if first == 0:
        return start - len(text[:start].lstrip())
    for split, least in ((sentences, room // 3), (clauses, room // 3), (tokens, 0)):
        # The first piece may have lost its head.
        pieces = split(text[first : start + 2])[1:]
        if pieces and first + pieces[0].start <= start - least:
            return first + pieces[0].start
    return start


def _end(text: str, end: int, room: int) -> int:
    """Move an end on by up to `room`, to where a sentence, or else a clause or a word, ends."""
    if end + room >= len(text):
        return end + len(text[end:].rstrip())
    for split, least in ((sentences, room // 3), (clauses, room // 3), (tokens, 0)):
        pieces = split(text[end : end + room + 1])[:-1]
        if pieces and pieces[-1].end >= least:
            return end + pieces[-1].end
    return end
