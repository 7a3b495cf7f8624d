"""Matches a query's patterns within one document, token by token."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

import regex

from reticent.index.other_readings import other_readings
from reticent.index.positions import IndexedPassage, Run, has_wildcard
from reticent.records.documents import Span
from reticent.text.views import fold, located_tokens, tokens

AMPERSAND = "&"
"""The one spelling that has no token, since the index drops punctuation."""


class Part(NamedTuple):
    """What may stand for one word of the query: one spelling, or a choice of spellings of one token each."""

    word: str
    spellings: tuple[str, ...]
    printed: "regex.Pattern[str] | None" = None
    """What the source text must match where the part begins. The index knows no punctuation."""

    @property
    def slots(self) -> list[tuple[str, ...]]:
        """The choices for each of its tokens."""
        if len(self.spellings) > 1:
            return [self.spellings]
        return [(token,) for token in self.spellings[0].split() if token != AMPERSAND]


class Pattern(NamedTuple):
    """One way in which a phrase, or a pair of words that are near each other, can stand in a text."""

    run: Run
    parts: tuple[tuple[Part, range], ...]
    """Each part with the offsets of its tokens."""
    apart: bool = False
    """Whether each part is an occurrence of its own, as with NEAR."""

    @classmethod
    def of(cls, parts: Iterable[Part], *, gap: int | None = None, as_typed: bool = False) -> "Pattern":
        """Put parts one after another, or with `gap` other tokens between them."""
        slots: list[tuple[int, tuple[str, ...]]] = []
        placed, offset = [], 0
        for part in parts:
            placed.append((part, range(offset, offset + len(part.slots))))
            slots += enumerate(part.slots, offset)
            offset += len(part.slots) + (gap or 0)
        return cls(Run(tuple(slots), as_typed), tuple(placed), gap is not None)


class Tokens:
    """The folded tokens of some consecutive passages.

    Finding a token's place in the source costs many times more than matching it. So that is done on demand,
    a passage at a time, and counting seldom needs it.
    """

    def __init__(self, passages: Iterable[IndexedPassage]) -> None:
        self.folded: list[str] = []
        self.others: dict[int, set[str]] = {}
        """For the position of each disputed token, what another OCR engine read there."""
        self._passages = list(passages)
        self._ends: list[int] = []
        self._located: dict[int, list[tuple[str, Span]]] = {}
        for passage in self._passages:
            new = " ".join(passage.folded.split()[passage.repeated :]) if passage.repeated else passage.folded
            self.folded += tokens(new)
            self._ends.append(len(self.folded))
            for position, token in other_readings(passage.folded, len(self.folded)):
                self.others.setdefault(position, set()).add(token)

    @classmethod
    def of(cls, text: str) -> "Tokens":
        """Tokenise a text that need not be in the index."""
        return cls([IndexedPassage(0, text, fold(text), 0)])

    def reading(self, position: int, choices: Collection[str]) -> str | None:
        """Return the reading at that position that is among the choices, and by preference the text's own."""
        if (own := self.folded[position]) in choices:
            return own
        return min((token for token in self.others.get(position, ()) if token in choices), default=None)

    def span(self, some: range) -> Span:
        """Return the place in the document of the tokens at those positions."""
        (first, start), (last, end) = self._place(some[0]), self._place(some[-1])
        return Span(first.start + start.start, last.start + end.end)

    def is_printed(self, wanted: "regex.Pattern[str]", some: range) -> bool:
        """Say whether the source matches from the first of some tokens, or if none, after the one before."""
        passage, span = self._place(some.start if some else some.start - 1)
        return bool(wanted.match(passage.text, span.start if some else span.end))

    def _place(self, position: int) -> tuple[IndexedPassage, Span]:
        number = bisect_right(self._ends, position)
        passage, token = self._passages[number], self.folded[position]
        if number not in self._located:
            self._located[number] = located_tokens(passage.text)
        located = self._located[number]
        at = len(located) - (self._ends[number] - position)
        if at < 0 or located[at][0] != token:
            # An index of an earlier release may have divided the passage into tokens a little differently.
            at = min(range(len(located)), key=lambda other: (located[other][0] != token, abs(other - at)))
        return passage, located[at][1]


class Scan(NamedTuple):
    """What some patterns match in a text, by the positions of its tokens."""

    occurrences: list[range]
    """In order, and joined where they overlap."""
    spellings: set[tuple[str, str, int]]
    """For each word of the query that matched somewhere: the word, its spelling there, and its position."""
    by_other: set[int]
    """The positions that matched only in their other reading."""


def scan(text: Tokens, patterns: Sequence[Pattern]) -> Scan:
    """Find every match of the patterns."""
    found: set[tuple[int, int]] = set()
    by_other: set[int] = set()
    spelt: dict[tuple[str, int], list[tuple[bool, int, str]]] = {}
    for pattern, parts, others in _matches(text, patterns):
        places = [some for _, some in parts]
        whole = [range(places[0].start, places[-1].stop)]
        found.update((some.start, some.stop) for some in (places if pattern.apart else whole))
        by_other |= others
        for part, some in parts:
            chosen = len(part.spellings) > 1 and text.reading(some.start, part.spellings)
            match = not others.isdisjoint(some), -len(some), chosen or part.spellings[0]
            spelt.setdefault((part.word, some.start), []).append(match)
    # Several spellings may match at one place, which counts once: for the text's own reading, at its longest.
    spellings = {(word, min(matches)[2], start) for (word, start), matches in spelt.items()}
    joined: list[range] = []
    for start, stop in sorted(found):
        if joined and start < joined[-1].stop:
            start, stop = joined[-1].start, max(joined.pop().stop, stop)
        joined.append(range(start, stop))
    return Scan(joined, spellings, by_other)


def holds(text: Tokens, pattern: Pattern) -> bool:
    """Say whether the pattern matches anywhere. This stops at the first match, and so is quick."""
    return any(_matches(text, [pattern]))


def _matches(
    text: Tokens, patterns: Sequence[Pattern]
) -> Iterator[tuple[Pattern, list[tuple[Part, range]], set[int]]]:
    """Yield each match: its pattern, its parts with their positions, and where only another reading fits."""
    folded, held = text.folded, set(text.folded).union(*text.others.values())
    places: dict[str, list[int]] = {}

    def fitting(choices: tuple[str, ...]) -> set[str]:
        if has_wildcard(choices[0]):
            return {token for token in held if token[0] == choices[0][0] and fnmatchcase(token, choices[0])}
        return held.intersection(choices)

    for pattern in patterns:
        (_, first), *rest = pattern.run.slots
        if not (openers := fitting(first)):
            continue
        later = [(offset, fitting(choices)) for offset, choices in rest]
        room = len(folded) - pattern.run.slots[-1][0]
        for token in openers:
            if token not in places:
                disputed = (position for position, others in text.others.items() if token in others)
                places[token] = [*_positions(folded, token), *disputed]
            for start in places[token]:
                if start >= room or not all(text.reading(start + at, choices) for at, choices in later):
                    continue
                parts = [(part, range(start + own.start, start + own.stop)) for part, own in pattern.parts]
                if all(text.is_printed(part.printed, some) for part, some in parts if part.printed):
                    slots = [(0, openers), *later] if text.others else []
                    yield pattern, parts, {start + at for at, some in slots if folded[start + at] not in some}


def _positions(folded: list[str], token: str) -> Iterator[int]:
    position = -1
    for _ in range(folded.count(token)):
        yield (position := folded.index(token, position + 1))
