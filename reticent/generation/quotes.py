"""Chooses what to show of the evidence: the quotes of an answer, and the nearest passages of a refusal."""

from collections.abc import Iterable, Sequence

from reticent.records.answers import MAX_NEAREST, MAX_QUOTED
from reticent.records.citations import Citation, Marked, Nearest
from reticent.records.documents import Passage, Span
from reticent.text.spans import enclosing, widened

_FOR_THE_NAME = 110
"""The characters that are kept free for a second quote, which says who is meant."""
_NEAREST = 3


def quotes(text: str, answer: Span, name: Span | None) -> list[Span]:
    """Choose the answer's sentence, and then, if that does not say who is meant, the words that do."""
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


def in_order(citations: Iterable[Citation]) -> str:
    """Join an answer's quotes in the order in which they are printed."""
    return " ".join(one.quote for one in sorted(citations, key=lambda one: one.start))


def possible(story: Passage, answer: Span) -> Nearest:
    """Give the passage around words of a story that may answer, with those words marked."""
    around = widened(story.text, enclosing(story.text, answer, MAX_NEAREST), MAX_NEAREST)
    return Nearest.of(story, *around).marking(Marked(story.start + answer.start, story.start + answer.end))


def nearest(evidence: Iterable[Passage], first: Sequence[Nearest] = ()) -> tuple[Nearest, ...]:
    """Follow `first` with passages of the evidence, leaving out those that are mostly shown already."""
    shown = list(first)
    for passage in (Nearest.of(one, 0, MAX_NEAREST) for one in evidence if one.text.strip()):
        middle = (passage.start + passage.end) / 2
        if not any(one.document == passage.document and one.start <= middle < one.end for one in shown):
            shown.append(passage)
    return tuple(shown[: max(_NEAREST, len(first))])
