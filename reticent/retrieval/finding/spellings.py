"""The archive's spellings that are likely to be a word as OCR misread, split or glued it."""

import math
from collections.abc import Iterator, Mapping

from rapidfuzz.distance import Levenshtein

from reticent.index.index import Index
from reticent.text.lookalikes import lookalikes, misreading_cost
from reticent.text.quality import frequencies
from reticent.text.views import fold

_SHORTEST, _TWO_EDITS, _MOST = 4, 7, 60
_LANGUAGES, _SMALL_WORDS = 3, 60
# As `python -m benchmarks.finding --fit` prints them.
WEIGHTS = {
    "short": -1.7,
    "common": -0.19,
    "cost": 1.23,
    "cost_by_length": -2.13,
    "two_edits": -1.08,
    "only_lookalikes": 0.86,
    "other_start": -0.46,
    "other_ending": -0.42,
    "inflected": 0.37,
    "shorter": -0.57,
    "has_digit": 1.86,
    "likelier_other": -0.68,
    "known": -3.97,
    "known_well": 1.25,
    "frequent": -1.22,
    "split": -0.11,
    "split_words": -0.9,
    "glued": -1.11,
    "glued_word": 0.06,
    "glued_ending": -0.96,
    "constant": 2.57,
}
LEAST_LOGIT = -1.4


class Speller:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._lists = [frequencies(language, "small") for language in index.searched().languages[:_LANGUAGES]]

    def spellings(self, word: str) -> list[str]:
        """The likeliest first, without the word itself."""
        logits = {spelling: logit(signs) for spelling, signs in self.candidates(word)}
        best = sorted(logits, key=lambda spelling: (-logits[spelling], spelling))[:_MOST]
        spaced = [" ".join(word)] if len(word) >= _SHORTEST and word.isalpha() else []
        return [spelling for spelling in best if logits[spelling] >= LEAST_LOGIT] + spaced

    def candidates(self, word: str) -> Iterator[tuple[str, dict[str, float]]]:
        """A near spelling of a short word or a number is another one."""
        if len(word) < _SHORTEST or not word.isalpha():
            return
        index, long = self._index, len(word) >= _TWO_EDITS - 1
        swapped = set(lookalikes(word))
        swapped |= (
            {twice for once in swapped for twice in lookalikes(once)} if long and len(word) < 20 else set()
        )
        small = [
            fold(one) for known in self._lists for one, _ in zip(known, range(_SMALL_WORDS), strict=False)
        ]
        halves = [(word[:at], word[at:]) for at in range(1, len(word))]
        sought = [word, *swapped, *(one + word for one in small), *(half for pair in halves for half in pair)]
        counts = index.known_words(sought, word if long else "")
        near = dict(index.similar_words(word, 2 if len(word) >= _TWO_EDITS else 1))
        near |= {one: counts[one] for one in swapped & counts.keys()}
        # How often a misreading may occur, before it looks like a word of its own.
        usual = 1 + counts.get(word, 0) / 10 + index.size / 20_000
        shared = {"short": 8 / len(word), "common": self._zipf(word)}
        for other, count in near.items():
            if other != word:
                yield other, shared | self._misread(word, other) | self._own_word(other, count / usual)
        for other, count in counts.items():
            if long and other not in near and word in other:
                rest = other.replace(word, "", 1)
                glued = {
                    "glued": 1,
                    "glued_word": self._zipf(rest),
                    "glued_ending": other.startswith(word) and len(rest) < 3,
                }
                yield other, shared | glued | self._own_word(other, count / usual)
        for pair in halves if len(word) > _SHORTEST else ():
            if counts.keys() >= set(pair):
                yield (
                    " ".join(pair),
                    shared | {"split": 1, "split_words": min(map(self._zipf, pair)) ** 2 / 4},
                )

    def _misread(self, word: str, other: str) -> dict[str, float]:
        cost, edits = misreading_cost(word, other), Levenshtein.distance(word, other)
        rivals = (self._zipf(rival) for rival in lookalikes(other) if rival != word)
        return {
            "cost": cost,
            "cost_by_length": 8 * cost / len(word),
            "two_edits": edits > 1,
            "only_lookalikes": cost < 0.75,
            "other_start": other[0] != word[0],
            "other_ending": other[: len(word) - 1] == word[:-1] and cost >= 1,
            "inflected": other in (word + "s", word + "e", word + "es") or word in (other + "s", other + "e"),
            "shorter": len(other) < len(word),
            "has_digit": not other.isalpha(),
            "likelier_other": max(max(rivals, default=0) - self._zipf(word), 0),
        }

    def _own_word(self, other: str, frequency: float) -> dict[str, float]:
        return {
            "known": self._zipf(other) > 0,
            "known_well": self._zipf(other),
            "frequent": math.log1p(frequency),
        }

    def _zipf(self, word: str) -> float:
        """0 if no list has it, 1 for one word in a million, and one more for each tenfold."""
        return max(math.log10(max((known.get(word, 0) for known in self._lists), default=0) or 1e-9) + 7, 0)


def logit(signs: Mapping[str, float]) -> float:
    return WEIGHTS.get("constant", 0) + sum(WEIGHTS.get(name, 0) * value for name, value in signs.items())
