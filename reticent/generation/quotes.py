"""Where quotes begin and end."""

from reticent.core.answers import MAX_QUOTED
from reticent.core.documents import Span
from reticent.text.sentences import clauses, sentences, tokens


def quotable_sentences(text: str) -> list[Span]:
    """Sentences, the overlong ones divided between words."""
    pieces: list[Span] = []
    for sentence in sentences(text):
        first = len(pieces)
        for word in tokens(text[sentence.start : sentence.end]):
            start, end = sentence.start + word.start, sentence.start + word.end
            if len(pieces) > first and end - pieces[-1].start <= MAX_QUOTED:
                pieces[-1] = Span(pieces[-1].start, end)
            else:
                pieces += [Span(at, min(at + MAX_QUOTED, end)) for at in range(start, end, MAX_QUOTED)]
    return pieces


def quote_around(text: str, answer: Span) -> Span:
    """The answer's sentences. If they are too long to quote, as many clauses, or else words, as fit."""
    whole = _covering(sentences(text), answer)
    if whole.end - whole.start <= MAX_QUOTED:
        return whole
    for split in (clauses, tokens):
        units = [unit for unit in split(text) if whole.start <= unit.start and unit.end <= whole.end]
        quote = _covering(units, answer)
        if quote.end - quote.start <= MAX_QUOTED:
            for unit in sorted(units, key=lambda unit: max(answer.start - unit.start, unit.end - answer.end)):
                wider = Span(min(quote.start, unit.start), max(quote.end, unit.end))
                quote = wider if wider.end - wider.start <= MAX_QUOTED else quote
            return quote
    return answer


def _covering(units: list[Span], span: Span) -> Span:
    touched = [span, *(unit for unit in units if unit.start < span.end and span.start < unit.end)]
    return Span(min(unit.start for unit in touched), max(unit.end for unit in touched))
