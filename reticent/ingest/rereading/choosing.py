"""Chooses between two readings of a word, by logistic regression on what can be seen of both."""

import json
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein

from reticent.ingest.rereading.differences import Comparison, Difference, Word, joined
from reticent.text.quality import frequencies, is_garbled
from reticent.text.views import fold

Vocabulary = Callable[[Iterable[str]], Mapping[str, int]]
"""Gives how often the archive holds each of some folded words."""
WEIGHTS = Path(__file__).with_name("weights.json")
"""Written by `scripts/fit_rereading.py`."""
_NUMBER = 4.0
"""The Zipf frequency that a number is given, since word lists leave numbers out."""
_COMMON = 3.0
"""The Zipf frequency from which a word is taken for one that was really printed."""
_RARE, _CLEARLY = 2.5, 1.5
"""A reading is evidently wrong if it is below the first Zipf frequency, and the other is so much above it."""
_SURE = 0.9
"""The probability from which a common word or a number is replaced, where the first engine errs far less."""
_CLOSE = 0.75
"""The similarity from which an engine without confidences may replace an unknown word."""


class Choice(NamedTuple):
    """What was decided about one difference."""

    difference: Difference
    probability: float
    """The probability that the second reading is the better one."""
    takes_second: bool


class Chooser:
    """Decides the differences of one document.

    Many differences are evident, because only one reading is a word. From these it learns how often each
    engine errs on this document, and which letters it confuses, and so decides the others.
    """

    def __init__(self, comparisons: Sequence[Comparison], language: str | None, archive: Vocabulary) -> None:
        self._language = language
        self.differences = differences = [one for region in comparisons for one in region.differences]
        agreed = [word for region in comparisons for word in region.agreed]
        spellings = {
            fold(form) for one in differences for side in one[:2] for form in chain(*_forms(side, one))
        }
        # The archive holds the first reading itself, which says nothing for it.
        self._own = Counter(fold(word.whole) for one in differences for word in one.first)
        self._elsewhere = Counter(archive(spellings)) - self._own
        self._agreed = {word.whole for word in agreed}
        self._usual_confidence = _confidence(agreed, fmean)
        self._wins = Counter(map(self._evident_winner, differences))
        self._confusions = Counter(
            (edit, self._evident_winner(one)) for one in differences for edit in _edits(one)
        )

    def choices(self) -> Iterator[Choice]:
        """Decide every difference, in order."""
        for one in self.differences:
            has_confidence = _confidence(one.second, min) is not None
            weights = _weights()["with_confidence" if has_confidence else "without_confidence"]
            logit = sum(weights.get(name, 0) * value for name, value in self.features(one).items())
            probability = 1 / (1 + math.exp(-max(logit, -30)))
            may_win = self._may_win(one, probability) if has_confidence else self._is_no_invention(one)
            yield Choice(one, probability, probability > 0.5 and may_win)

    def features(self, difference: Difference) -> dict[str, float]:
        """Describe a difference. A feature of single readings is the second's value less the first's."""
        winner = self._evident_winner(difference)

        def odds(first: int, second: int) -> float:
            """Give the log odds of two counts, neither of which may include this difference itself."""
            return math.log((second - (winner == 1) + 1) / (first - (winner == 0) + 1))

        confusions = [
            odds(self._confusions[edit, 0], self._confusions[edit, 1]) for edit in _edits(difference)
        ]
        first, second = (self._described(side, difference) for side in difference[:2])
        sure_first, sure_second = (_confidence(side, min) for side in difference[:2])
        usual = self._usual_confidence
        return {name: second[name] - first[name] for name in first} | {
            "constant": 1,
            "odds_in_document": odds(self._wins[0], self._wins[1]),
            "odds_of_letters": sum(confusions),
            "similarity": difference.similarity,
            "first_confidence": 0 if sure_first is None or usual is None else sure_first - usual,
            "confidence": sure_second or 0,
            "high_confidence": max((sure_second or 0) - 0.8, 0) * 5,
        }

    def _described(self, words: Sequence[Word], difference: Difference) -> dict[str, float]:
        """Give the features of one reading."""
        whole, frequency = self._likeliest(words, difference), self._zipf(words, difference)
        elsewhere = min((self._elsewhere[fold(word)] for word in whole), default=0)
        # The archive speaks only for rare, long words. Its short ones are often the same misreading again.
        is_rare = frequency < _COMMON and all(len(word) > 5 for word in whole)
        return {
            "zipf": frequency / 3,
            "in_archive": math.log1p(min(elsewhere, 20)) * is_rare,
            "agreed": bool(whole) and self._agreed.issuperset(whole),
            "garbled": _is_garbled(words),
            "letters": math.log1p(sum(len(word.text) for word in words)),
            "number": any(_is_number(word.text) for word in words),
            "capital": bool(words) and words[0].text[0].isupper(),
        }

    def _likeliest(self, words: Sequence[Word], difference: Difference) -> list[str]:
        """Give a reading's words. One that is broken over two lines is made whole in the likeliest way."""
        return [max(forms, key=lambda one: zipf(one, self._language)) for forms in _forms(words, difference)]

    def _zipf(self, words: Sequence[Word], difference: Difference) -> float:
        return min((zipf(word, self._language) for word in self._likeliest(words, difference)), default=0)

    def _evident_winner(self, difference: Difference) -> int | None:
        """Return 0 or 1 if only the first or only the second reading is a fairly common word."""
        first, second = (self._zipf(side, difference) for side in difference[:2])
        is_evident = difference.second and min(first, second) < min(max(first, second) - _CLEARLY, _RARE)
        return int(second > first) if is_evident else None

    def _may_win(self, difference: Difference, probability: float) -> bool:
        """Say whether Tesseract's reading may replace the first. A sound one is kept in case of doubt."""
        if _is_garbled(difference.first) or self._zipf(difference.first, difference) < _COMMON:
            return True
        is_sure = probability >= _SURE or self._wins[0] < 2 * self._wins[1]
        return is_sure and (difference.is_alike or len(joined(difference.first)) <= 3)

    def _is_no_invention(self, difference: Difference) -> bool:
        """Say whether an engine without confidences, which may have invented its reading, can be believed.

        It may mend only what is no word, with a word that looks much like it. A rare name or an old spelling
        is in no word list either. So a word stays if it is the archive's usual spelling, or if the other
        reading only adds or drops letters.
        """
        if _is_garbled(difference.first):
            return difference.is_alike
        first, second = (joined(side).replace(" ", "") for side in difference[:2])
        is_respelt = 0 < Indel.distance(first, second) == abs(len(first) - len(second))
        spellings = ([fold(word.whole) for word in side] for side in difference[:2])
        old, new = (
            min((self._own[one] + self._elsewhere[one] for one in side), default=0) for side in spellings
        )
        is_usual = old > max(new, 1)
        is_mended = self._zipf(difference.first, difference) == 0 < self._zipf(difference.second, difference)
        return is_mended and difference.similarity >= _CLOSE and not (is_respelt or is_usual)


def zipf(word: str, language: str | None) -> float:
    """Return a word's Zipf frequency: about 7 for "the", 1 for the rarest listed, and 0 if it is unlisted."""
    return _NUMBER if _is_number(word) else math.log10(frequencies(language).get(word.casefold(), 1e-9)) + 9


@cache
def _weights() -> dict[str, dict[str, float]]:
    return json.loads(WEIGHTS.read_text())


def _is_number(word: str) -> bool:
    return word.replace(".", "").replace(",", "").isdecimal()


def _is_garbled(words: Sequence[Word]) -> bool:
    return any(is_garbled(word.text) for word in words)


def _confidence(words: Sequence[Word], summary: Callable[[list[float]], float]) -> float | None:
    stated = [word.box.confidence for word in words if word.box and word.box.confidence is not None]
    return summary(stated) if stated else None


def _forms(words: Sequence[Word], difference: Difference) -> list[list[str]]:
    """Give each word with its parts on the lines before and after, as either engine read those."""
    sides = [side for side in difference[:2] if side]
    befores = sorted({side[0].before for side in sides} - {""}) or [""]
    afters = sorted({side[-1].after for side in sides} - {""}) or [""]
    return [
        [
            before + word.text + after
            for before in (befores if word is words[0] else [word.before])
            for after in (afters if word is words[-1] else [word.after])
        ]
        for word in words
    ]


def _edits(difference: Difference) -> set[tuple[str, str]]:
    """Give the runs of letters in which the readings differ, as the first and as the second has them."""
    first, second = map(joined, difference[:2])
    edits, i, j = set(), 0, 0
    for a, b, size in Levenshtein.opcodes(first, second).as_matching_blocks():
        if (i, j) != (a, b):
            edits.add((first[i:a], second[j:b]))
        i, j = a + size, b + size
    return edits
