"""Chooses between two readings of a word, by logistic regression on what can be seen of both."""

import json
import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from reticent.ingest.rereading.differences import Comparison, Difference, Word
from reticent.ingest.rereading.lexicon import Lexicon, Vocabulary, is_number
from reticent.text.quality import is_garbled
from reticent.text.views import fold

WEIGHTS = Path(__file__).with_name("weights.json")
"""Written by `scripts/fit_rereading.py`."""
_COMMON = 3.0
"""The Zipf frequency from which a word is taken for one that was really printed."""
_RARE, _CLEARLY = 2.5, 1.5
"""A reading is evidently wrong if it is below the first Zipf frequency, and the other is so much above it."""
_SURE = 0.9
"""The probability from which a common word or a number is replaced, where the first engine errs far less."""


class Choice(NamedTuple):
    """What was decided about one difference."""

    difference: Difference
    probability: float
    """That the second reading is the better one."""
    takes_second: bool


class Chooser:
    """Decides the differences of one document.

    Many differences are evident, because only one reading is a word. From these it learns how often each
    engine errs on this document, and which letters it confuses, and so decides the others.
    """

    def __init__(self, comparisons: Sequence[Comparison], language: str | None, archive: Vocabulary) -> None:
        self._comparisons = comparisons
        differences = [one for comparison in comparisons for one in comparison.differences]
        agreed = [word for comparison in comparisons for word in comparison.agreed]
        spellings = {
            fold(form) for one in differences for side in one[:2] for form in chain(*_forms(side, one))
        }
        # The archive holds the first reading itself, which says nothing for it.
        own = Counter(fold(_whole(word)) for one in differences for word in one.first)
        self.lexicon = Lexicon(language, map(_whole, agreed), Counter(archive(spellings)) - own)
        self._usual_confidence = _confidence(agreed, fmean)
        self._wins = Counter(map(self._evident_winner, differences))
        self._confusions = Counter(
            (edit, self._evident_winner(one)) for one in differences for edit in _edits(one)
        )

    def choices(self) -> Iterator[Choice]:
        """Decide every difference, in order."""
        for difference, features in self.examples():
            weights = _weights()[kind_of(difference)]
            logit = sum(weights.get(name, 0) * value for name, value in features.items())
            probability = 1 / (1 + math.exp(-max(logit, -30)))
            yield Choice(
                difference, probability, probability > 0.5 and self._may_win(difference, probability)
            )

    def examples(self) -> Iterator[tuple[Difference, dict[str, float]]]:
        """Give each difference with its features. Most are the second reading's value less the first's."""
        for _, differences in self._comparisons:
            in_region = Counter(map(self._evident_winner, differences))
            for one in differences:
                ours, theirs = self._described(one.first, one), self._described(one.second, one)
                features = {name: theirs[name] - ours[name] for name in ours}
                yield one, features | self._shared(one, in_region)

    def _likeliest(self, words: Sequence[Word], difference: Difference) -> list[str]:
        """A reading's words. One that is broken over two lines is made whole in the likeliest way."""
        return [max(forms, key=self.lexicon.zipf) for forms in _forms(words, difference)]

    def _zipf(self, words: Sequence[Word], difference: Difference) -> float:
        return min(map(self.lexicon.zipf, self._likeliest(words, difference)), default=0)

    def _evident_winner(self, difference: Difference) -> int | None:
        """0 or 1 if only the first or only the second reading is a fairly common word."""
        ours, theirs = (self._zipf(side, difference) for side in difference[:2])
        is_evident = all(difference[:2]) and min(ours, theirs) < min(max(ours, theirs) - _CLEARLY, _RARE)
        return int(theirs > ours) if is_evident else None

    def _described(self, words: Sequence[Word], difference: Difference) -> dict[str, float]:
        """The features of one reading."""
        lexicon, whole, zipf = self.lexicon, self._likeliest(words, difference), self._zipf(words, difference)
        surprisal = sum(map(lexicon.surprisal, whole))
        in_archive = min(map(lexicon.in_archive, whole), default=0)
        return {
            "zipf": zipf / 3,
            "zipf_if_rare": min(zipf, _COMMON) / 3,
            "known": zipf > 0,
            "surprisal": min(surprisal, 60) / 10,
            "surprisal_a_letter": surprisal / (sum(map(len, whole)) + len(whole) or 1),
            "in_archive": math.log1p(min(in_archive, 20))
            * (zipf < _COMMON)
            * all(len(one) > 5 for one in whole),
            "agreed": bool(whole) and all(lexicon.agreed[word] for word in whole),
            "garbled": any(is_garbled(word.text) for word in words),
            "words": min(len(words), 4),
            "short_words": min(sum(len(word) < 3 and not word.isdecimal() for word in whole), 3),
            "letters": math.log1p(sum(len(word.text) for word in words)),
            "number": any(is_number(word.text) for word in words),
            "capital": bool(words) and words[0].text[0].isupper(),
        }

    def _shared(self, difference: Difference, in_region: Counter[int | None]) -> dict[str, float]:
        """The features of both readings together. No count includes the difference itself."""
        own = self._evident_winner(difference)

        def odds(first: int, second: int) -> float:
            return math.log((second - (own == 1) + 1) / (first - (own == 0) + 1))

        confusions = [
            odds(self._confusions[edit, 0], self._confusions[edit, 1]) for edit in _edits(difference)
        ]
        first, second = _confidence(difference.first, min), _confidence(difference.second, min)
        usual = self._usual_confidence
        return {
            "constant": 1,
            "added": not difference.first,
            "odds_in_document": odds(self._wins[0], self._wins[1]),
            "odds_in_region": odds(in_region[0], in_region[1]),
            "odds_of_letters": sum(confusions),
            "similarity": Levenshtein.normalized_similarity(*map(_joined, difference[:2])),
            "first_confidence": 0 if first is None or usual is None else first - usual,
            "confidence": second or 0,
            "high_confidence": max((second or 0) - 0.8, 0) * 5,
        }

    def _may_win(self, difference: Difference, probability: float) -> bool:
        """Whether the second reading may replace the first, which is kept in case of doubt if it is sound.

        An engine without confidences may have invented its reading. So it can only mend a word that is no
        word, and only with one that looks much like it.
        """
        ours, theirs = (_joined(side).lower() for side in difference[:2])
        similarity, zipf = (
            Levenshtein.normalized_similarity(ours, theirs),
            self._zipf(difference.first, difference),
        )
        garbled = any(is_garbled(word.text) for word in difference.first)
        if kind_of(difference) == "with_confidence":
            is_alike = similarity >= 0.5 or len(ours) <= 3
            is_sure = probability >= _SURE or self._wins[0] < 2 * self._wins[1]
            return garbled or zipf < _COMMON or (is_alike and is_sure)
        if garbled:
            return similarity >= 0.5
        is_unknown = zipf == 0 and not self._described(difference.first, difference)["agreed"]
        return is_unknown and self._zipf(difference.second, difference) > 0 and similarity >= 0.75


def kind_of(difference: Difference) -> str:
    """Name the set of weights that decides a difference."""
    return "without_confidence" if _confidence(difference.second, min) is None else "with_confidence"


@cache
def _weights() -> dict[str, dict[str, float]]:
    return json.loads(WEIGHTS.read_text())


def _confidence(words: Sequence[Word], summary: Callable[[list[float]], float]) -> float | None:
    stated = [word.box.confidence for word in words if word.box and word.box.confidence is not None]
    return summary(stated) if stated else None


def _whole(word: Word) -> str:
    return word.before + word.text + word.after


def _joined(words: Sequence[Word]) -> str:
    return " ".join(word.text for word in words)


def _forms(words: Sequence[Word], difference: Difference) -> list[list[str]]:
    """Each word with the parts on the lines before and after, as either engine read those."""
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
    """The runs of letters in which the readings differ, as the first and as the second has them."""
    ours, theirs = map(_joined, difference[:2])
    edits, i, j = set(), 0, 0
    for a, b, size in Levenshtein.opcodes(ours, theirs).as_matching_blocks():
        if (i, j) != (a, b):
            edits.add((ours[i:a], theirs[j:b]))
        i, j = a + size, b + size
    return edits
