"""Turns a parsed query into the patterns that count as a match, and into a query for the index."""

import itertools
from collections.abc import Callable, Iterator, Sequence

from reticent.index.positions import Group, Run
from reticent.query.syntax import All, Clause, Either, Near, Phrase
from reticent.retrieval.finding.conventions import Form
from reticent.retrieval.finding.patterns import AMPERSAND, Part, Pattern
from reticent.retrieval.finding.variants import Variants

_MANY_CHANGES = 12
"""With more possible changes than this, a phrase is matched with one at a time, and not two."""


class Plan:
    """The patterns of a query. With `widened`, they include the spellings that the user has not taken."""

    def __init__(self, clause: Clause, variants: Variants, *, widened: bool = False) -> None:
        self._clause, self._variants = clause, variants
        self._patterns: dict[tuple[Phrase | Near, bool], list[Pattern]] = {}
        self.sought: list[Pattern] = []
        """The patterns whose matches are occurrences: all but those after NOT."""
        for leaf, negated in leaves(clause):
            build = self._near if isinstance(leaf, Near) else self._phrase
            self._patterns[leaf, negated] = list(build(leaf, widened and not negated))  # type: ignore[arg-type]
            self.sought += [] if negated else self._patterns[leaf, negated]

    def candidates(self) -> Group:
        """Return an index query for all that may match: it ignores punctuation, and whatever follows NOT."""
        return self._group(self._clause, lambda pattern: pattern.run, negated=None)

    def query(self, checked: Callable[[Pattern], Run | Group]) -> Group:
        """Return the index query. `checked` gives the documents in which a pattern truly matches."""
        return self._group(self._clause, checked, negated=False)

    def _group(self, clause: Clause, of: Callable[[Pattern], Run | Group], negated: bool | None) -> Group:
        """`negated` says whether the clause follows a NOT. With None, such clauses are left out."""
        if isinstance(clause, Phrase | Near):
            return Group(any_of=tuple(map(of, self._patterns[clause, bool(negated)])))
        parts = tuple(self._group(part, of, negated) for part in clause.parts)
        if isinstance(clause, Either):
            return Group(any_of=parts)
        without = () if negated is None else clause.without
        return Group(all_of=parts, none_of=tuple(self._group(part, of, not negated) for part in without))

    def _phrase(self, phrase: Phrase, widened: bool) -> Iterator[Pattern]:
        """Every word may be in any of its one-token spellings, and up to two may change in other ways.

        Such a change splits a word, runs two together, or the like. Each moves the words after it, and so
        needs a pattern of its own.
        """
        words, variants = phrase.words, self._variants
        options = [self._parts(word, widened) for word in words]
        usual = [parts[0] for parts in options]
        yield Pattern.of((part._replace(spellings=part.spellings[:1]) for part in usual), as_typed=True)
        if any(len(part.spellings) > 1 for part in usual):
            yield Pattern.of(usual)
        changes = [(at, at + 1, part) for at, parts in enumerate(options) for part in parts[1:]]
        for at, pair in enumerate(itertools.pairwise(words)):
            changes += [(at, at + 2, part) for part in _as_parts(variants.taken(pair, widened))]
        # An ampersand has no token, so it can be matched only between two words.
        changes = [
            (start, stop, part)
            for start, stop, part in sorted(changes, key=lambda change: change[:2])
            if part.spellings != (AMPERSAND,) or 0 < start < len(words) - 1
        ]
        for start, stop, part in changes:
            yield Pattern.of([*usual[:start], part, *usual[stop:]])
        pairs = itertools.combinations(changes, 2) if len(changes) <= _MANY_CHANGES else ()
        for (start, stop, part), (later, end, other) in pairs:
            if stop <= later:
                yield Pattern.of([*usual[:start], part, *usual[stop:later], other, *usual[end:]])

    def _near(self, near: Near, widened: bool) -> Iterator[Pattern]:
        """At most one of the two words may be in a spelling that has another number of tokens."""
        first, second = ([part for part in self._parts(word, widened) if part.slots] for word in near.words)
        pairs = [(part, second[0]) for part in first] + [(first[0], part) for part in second[1:]]
        for pair, gap in itertools.product(pairs, range(near.distance)):
            yield from (Pattern.of(parts, gap=gap, as_typed=True) for parts in (pair, pair[::-1]))

    def _parts(self, word: str, widened: bool) -> list[Part]:
        return _as_parts(self._variants.taken((word,), widened))


def leaves(clause: Clause, negated: bool = False) -> Iterator[tuple[Phrase | Near, bool]]:
    """Yield each phrase and each NEAR of a query, with whether it follows a NOT."""
    if isinstance(clause, Phrase | Near):
        yield clause, negated
        return
    for part in clause.parts:
        yield from leaves(part, negated)
    for part in clause.without if isinstance(clause, All) else ():
        yield from leaves(part, not negated)


def _as_parts(forms: Sequence[Form]) -> list[Part]:
    """Merge the plain one-token forms into one part. The part that holds the first form comes first."""
    parts: dict[str | None, Part] = {}
    for word, spelling, printed, _ in forms:
        key = None if spelling.isalnum() and not printed else spelling
        parts[key] = Part(word, (*(parts[key].spellings if key in parts else ()), spelling), printed)
    return list(parts.values())
