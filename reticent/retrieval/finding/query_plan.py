"""A query, spelt out into the runs of words that count as a match."""

import itertools
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from reticent.index.index import Index
from reticent.index.positions import Group, Run
from reticent.query.syntax import All, Clause, Either, Near
from reticent.records.documents import Span
from reticent.retrieval.finding.spellings import Speller
from reticent.text.views import located_tokens


def run_of(spelling: str) -> Run:
    return Run(tuple(enumerate((word,) for word in spelling.split())))


@dataclass
class Expansion:
    index: Index
    exact: bool
    unticked: Collection[str]
    spellings: dict[str, list[str]] = field(default_factory=dict)
    """For each word or pair of words, all that it may be spelt as, the unticked too."""
    negated: set[str] = field(default_factory=set)
    sought: list[Run] = field(default_factory=list)
    """The runs to mark in a document."""

    def of(self, clause: Clause, *, negated: bool = False) -> Group:
        if isinstance(clause, Either):
            return Group(any_of=tuple(self.of(part, negated=negated) for part in clause.parts))
        if isinstance(clause, All):
            without = tuple(self.of(part, negated=not negated) for part in clause.without)
            return Group((), tuple(self.of(part, negated=negated) for part in clause.parts), without)
        runs = tuple(self._near(clause) if isinstance(clause, Near) else self._phrase(clause.words))
        if negated:
            self.negated.update(clause.words)
        else:
            self.sought += runs
        return Group(any_of=runs)

    def _phrase(self, words: tuple[str, ...]) -> Iterator[Run]:
        """Any word may be misread, and one of them split, or two run together."""
        slots = [self._single(word) for word in words]
        yield run_of(" ".join(words))._replace(as_typed=True)
        if any(len(slot) > 1 for slot in slots):
            yield Run(tuple(enumerate(slots)))
        changes = [(at, 1, word) for at, word in enumerate(words)]
        changes += [(at, 2, " ".join(pair)) for at, pair in enumerate(itertools.pairwise(words))]
        for at, length, typed in changes:
            for spelling in self._taken(typed):
                if length == 2 or " " in spelling:
                    instead = [(part,) for part in spelling.split()]
                    yield Run(tuple(enumerate([*slots[:at], *instead, *slots[at + length :]])))

    def _near(self, clause: Near) -> Iterator[Run]:
        for first, second in itertools.permutations(map(self._single, clause.words)):
            for apart in range(1, clause.distance + 1):
                yield Run(((0, first), (apart, second)), as_typed=True)

    def _single(self, word: str) -> tuple[str, ...]:
        return word, *(spelling for spelling in self._taken(word) if " " not in spelling)

    def _taken(self, typed: str) -> list[str]:
        if typed not in self.spellings:
            self.spellings[typed] = [] if self.exact or "*" in typed else self._others(typed)
        return [spelling for spelling in self.spellings[typed] if spelling not in self.unticked]

    def _others(self, typed: str) -> list[str]:
        if " " in typed:
            return (
                list(self.index.known_words([typed.replace(" ", "")]))
                if typed.replace(" ", "").isalpha()
                else []
            )
        others = Speller(self.index).spellings(typed)
        return [one for one in others if " " not in one or self.index.positions.count(run_of(one), None)]


def matches(text: str, runs: list[Run]) -> tuple[Span, ...]:
    """In order, and joined where they overlap. Of two words that stand near each other, each is one."""
    located = located_tokens(text)
    places: dict[str, set[int]] = {}
    for at, (word, _) in enumerate(located):
        places.setdefault(word, set()).add(at)

    def held(choices: tuple[str, ...]) -> set[int]:
        if choices[0].endswith("*"):
            choices = tuple(word for word in places if word.startswith(choices[0][:-1]))
        return set().union(*(places.get(word, ()) for word in choices))

    found: set[Span] = set()
    for run in runs:
        last = run.slots[-1][0]
        for start in set.intersection(
            *({at - offset for at in held(choices)} for offset, choices in run.slots)
        ):
            ends = [(start, start + last)] if last < len(run.slots) else [(start,) * 2, (start + last,) * 2]
            found.update(Span(located[first][1].start, located[final][1].end) for first, final in ends)
    joined: list[Span] = []
    for span in sorted(found):
        if joined and span.start < joined[-1].end:
            span = Span(joined[-1].start, max(joined.pop().end, span.end))
        joined.append(span)
    return tuple(joined)
