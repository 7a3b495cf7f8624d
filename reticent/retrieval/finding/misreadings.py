"""The archive's spellings that may be a word as OCR misread it, split it or joined it to another.

A logistic regression estimates, from the features below, whether a spelling stands for the word.
"""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from reticent.index.catalogue import LONGEST_WORD
from reticent.index.index import Index
from reticent.index.positions import Run
from reticent.retrieval.finding.word_lists import EVERYDAY, WordLists
from reticent.text.lookalikes import lookalikes, misreading_cost
from reticent.text.skeleton import skeleton

_SHORTEST, _LONG, _TWO_EDITS = 4, 6, 7
"""Letters. A near spelling of a shorter word is another word."""
_MOST_TAKEN, _MOST_OFFERED = 60, 6
_ENDINGS = frozenset(("", "e", "s", "es", "n", "en", "er", "ern", "em", "ed", "x", "in", "ne", "nes"))
_FITTED_PASSAGES, _FITTED_COUNT = 20_000, 100
"""The weights were fitted on an archive of this size, and on names that occur less often than this.

A larger archive or a commoner word has more of each misreading, so counts are scaled down in proportion.
"""
# As `python -m benchmarks.finding DATA --fit` prints them.
WEIGHTS = {
    "misread": 3.36,
    "misread_short": -2.05,
    "plausible": -0.4,
    "cost_by_length": -1.07,
    "only_lookalikes": 1.13,
    "two_edits": -0.86,
    "shorter": -0.75,
    "other_start": -0.41,
    "other_end": -0.28,
    "cut_short": 2.29,
    "count": -1.27,
    "count_beside_word": 1.07,
    "listed": -2.06,
    "split": 2.39,
    "split_short": -1.42,
    "split_lost_letter": -1.68,
    "split_into_words": -0.64,
    "split_count": -1.32,
    "joined": 0.78,
    "joined_to_short": -1.15,
    "joined_letters": -0.4,
    "joined_small_word": -0.41,
    "joined_word": 1.0,
    "joined_plausibly": -0.36,
}
LEAST_TAKEN, _LEAST_OFFERED = -1.25, -3.0
"""Log-odds. The first gave the fitted names a precision of 0.92, to leave a margin for other archives."""


class Candidate(NamedTuple):
    """A spelling that the archive holds, how often it does, and what speaks for and against it."""

    spelling: str
    frequency: int
    features: Mapping[str, float]

    @property
    def log_odds(self) -> float:
        """The log-odds that the spelling stands for the word."""
        return sum(WEIGHTS.get(name, 0) * value for name, value in self.features.items())

    @property
    def is_likely(self) -> bool:
        """Whether to take it. Two kinds are taken whatever their odds, since a reader expects them.

        These are letters spaced out for emphasis, and an unlisted join with a word such as "and".
        """
        pieces = self.spelling.split()
        spaced = len(pieces) >= _SHORTEST and 2 * len(pieces) > sum(map(len, pieces))
        joined = self.features.get("joined_small_word") and not self.features["listed"]
        return spaced or bool(joined) or self.log_odds >= LEAST_TAKEN


class Misreadings:
    """Looks up the misreadings of folded words in one index."""

    def __init__(self, index: Index, lists: WordLists) -> None:
        self._index, self._lists = index, lists
        self._small_words = lists.small_words()

    def of(self, word: str) -> tuple[list[str], list[str]]:
        """Return the spellings to take for a word, and the few to offer beside them."""
        ranked = sorted(self.candidates(word), key=lambda one: (-one.log_odds, one.spelling))
        likely = [one for one in ranked if one.is_likely]
        taken = [one.spelling for one in likely[:_MOST_TAKEN]]
        absent = not self._index.word_frequency(word)
        # "marigo" is no news where it only ever stands in "marigo d", which is taken.
        covered = {piece: one.frequency for one in likely[:_MOST_TAKEN] for piece in one.spelling.split()}
        others = (one for one in ranked if one.spelling not in taken)
        others = (one for one in others if one.frequency > covered.get(one.spelling, 0))
        worth = {one.spelling: self._worth_offering(word, one, absent) for one in others}
        offered = sorted((one for one in worth if worth[one] > -math.inf), key=lambda one: -worth[one])
        return taken, offered[:_MOST_OFFERED]

    def _worth_offering(self, word: str, candidate: Candidate, absent: bool) -> float:
        """Rank a spelling that is not taken: higher for few edits, the same sound and many occurrences.

        Someone who finds "house" has no use for "horse", but if the word is `absent` from the archive, it
        may be mistyped, and any near word may help.
        """
        spelling, edits = candidate.spelling, Levenshtein.distance(word, candidate.spelling)
        sounds_alike = skeleton(spelling) == skeleton(word)
        near = " " not in spelling and edits <= 1 + absent
        plausible = (near or candidate.log_odds >= _LEAST_OFFERED) and (
            absent or self._lists.zipf(spelling) < EVERYDAY
        )
        if not (sounds_alike or plausible):
            return -math.inf
        return candidate.log_odds / 2 + 2 * math.log(candidate.frequency) + 4 * (sounds_alike + (edits == 1))

    def candidates(self, word: str) -> Iterator[Candidate]:
        """Yield every spelling in the archive that is worth weighing."""
        if not (_SHORTEST <= len(word) <= LONGEST_WORD and word.isalpha()):
            return
        index, long = self._index, len(word) >= _LONG
        swapped = set(lookalikes(word))
        if long and len(word) < 20:
            swapped |= {twice for once in swapped for twice in lookalikes(once)}
        joined = [small + word for small in self._small_words] if long else []
        pieces = {word[start:end] for end in range(len(word) + 1) for start in range(end)}
        counts = index.known_words([*swapped, *joined, *pieces], word if long else "")
        whole = dict(index.similar_words(word, 2 if len(word) >= _TWO_EDITS else 1))
        whole |= {other: count for other, count in counts.items() if other in swapped or word in other}
        own = whole.pop(word, 0)
        scale = max(index.size / _FITTED_PASSAGES, own / _FITTED_COUNT, 1)
        for other, count in whole.items():
            change = self._joined(word, other) if word in other else self._misread(word, other)
            yield Candidate(other, count, change | self._as_a_word(other, count / scale, own / scale))
        for parts, count in self._splits(word, counts):
            yield Candidate(" ".join(parts), count, self._split(word, parts, count / scale))

    def _splits(self, word: str, known: Mapping[str, int]) -> Iterator[tuple[tuple[str, ...], int]]:
        """Yield each way in which the archive divides the word, with the number of documents that do.

        A division is extended only while the archive holds its first pieces in that order. Of two pieces, the
        letter between them may be lost, as in "Nung-sser".
        """

        def documents(pieces: tuple[str, ...]) -> int:
            held = all(piece in known for piece in pieces)
            return self._index.positions.count(Run.of(" ".join(pieces))) if held else 0

        begun: list[tuple[str, ...]] = [(word[:end],) for end in range(1, len(word)) if word[:end] in known]
        while begun:
            start = sum(map(len, pieces := begun.pop()))
            for rest in (word[start:], word[start + 1 :] * (len(pieces) == 1)):
                if count := documents((*pieces, rest)):
                    yield (*pieces, rest), count
            # Any large archive holds the first few letters apart, and such common tokens are slow to count.
            for end in range(start + 1, min(start + 3, len(word)) if start <= 2 * len(pieces) else 0):
                longer = (*pieces, word[start:end])
                begun += [longer] if longer[-1] in known and (end <= _SHORTEST or documents(longer)) else []

    def _as_a_word(self, other: str, count: float, own: float) -> dict[str, float]:
        """Give the features that show whether a spelling is a word in its own right."""
        return {
            "count": math.log(max(count, 1)),
            "count_beside_word": math.log1p(count / (1 + own)),
            "listed": self._lists.is_listed(other),
        }

    def _misread(self, word: str, other: str) -> dict[str, float]:
        cost = misreading_cost(word, other)
        return {
            "misread": 1,
            "misread_short": 8 / len(word),
            "plausible": self._lists.plausibility(other, word),
            "cost_by_length": 8 * cost / len(word),
            "only_lookalikes": cost < 0.75,
            "two_edits": Levenshtein.distance(word, other) > 1,
            "shorter": len(other) < len(word),
            "other_start": other[0] != word[0],
            "other_end": other[-1] != word[-1],
            "cut_short": other in word,
        }

    def _joined(self, word: str, other: str) -> dict[str, float]:
        rest = other.replace(word, "", 1)
        small = (
            len(rest) > 1 and rest in self._small_words and not (other.startswith(word) and rest in _ENDINGS)
        )
        return {
            "joined": 1,
            "joined_to_short": 8 / len(word),
            "joined_letters": min(len(rest), 5),
            "joined_small_word": small,
            "joined_word": len(rest) > 3 and self._lists.zipf(rest) > 0,
            "joined_plausibly": 0 if small else self._lists.plausibility(other, word),
        }

    def _split(self, word: str, pieces: tuple[str, ...], count: float) -> dict[str, float]:
        return {
            "split": 1,
            "split_short": 8 / len(word),
            "split_lost_letter": "".join(pieces) != word,
            "split_into_words": min(map(self._lists.zipf, pieces)) ** 2 / 10,
            "split_count": math.log(max(count, 1)),
        }
