"""What to cite for an answer: its sentence, and if that does not say who is meant, the words that do."""

from reticent.core.answers import MAX_QUOTED
from reticent.core.documents import Span
from reticent.text.spans import enclosing

_FOR_THE_NAME = 110


def quotes(text: str, answer: Span, name: Span | None) -> list[Span]:
    """The first holds the answer."""
    alone = enclosing(text, answer, MAX_QUOTED)
    if name is None or (alone.start <= name.start and name.end <= alone.end):
        return [alone]
    both = Span(min(name.start, answer.start), max(name.end, answer.end))
    if both.end - both.start <= MAX_QUOTED - _FOR_THE_NAME:
        return [enclosing(text, both, MAX_QUOTED)]
    said = enclosing(text, answer, MAX_QUOTED - _FOR_THE_NAME)
    room = MAX_QUOTED - (said.end - said.start)
    if room < name.end - name.start:
        return [alone]
    who = enclosing(text, name, room)
    if who.start <= said.end and said.start <= who.end:
        return [Span(min(who.start, said.start), max(who.end, said.end))]
    return [said, who]
