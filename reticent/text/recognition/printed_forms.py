"""Tells another copy of a printed form from another scan of the same copy, given only a sketch.

Misreadings are scattered. An *entry*, such as another name, date or sum, is a run of other letters in a text
that otherwise agrees. The thresholds were set on newspapers' OCR against its corrected twins, and on the same
texts made into forms.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
import regex

from reticent.records.documents import Span
from reticent.text.letters import Letters
from reticent.text.lookalikes import SWAPS
from reticent.text.recognition.sketches import UNKNOWN, Sketch, bits_of
from reticent.text.recognition.tracing import Run, misreadings

_LONGEST_FORM = 1000
"""Up to this many letters, one name or figure tells two texts apart."""
_LONGEST_TOLD_BY_A_SIGN = 300
"""Up to this many letters, so does a sign such as £, which leaves no trace in the bits."""
_MOST_ENTRIES, _MOST_LOOKALIKES, _LONGEST_ENTRY, _BESIDE, _SLACK = 12, 3, 60, 12, 24
_ENTRY = regex.compile(r"[\p{Lu}\p{Lo}\p{N}][\p{L}\p{M}\p{N}]*")
"""A word that may have been filled in: a figure, or a name in a script with capitals or without."""
_GARBLED = regex.compile(
    r"(?<!Ma?c)(?<=\p{Ll})\p{Lu}|(?<=\p{Lu}{2})\p{Ll}|(?<=\p{L})\d\p{L}|(?<=\p{L})[\^*«»<>|\\]\p{L}"
)
"""What no name has: a change of case, a digit or a speck within a word."""
_NUMBER = regex.compile(r"(?<![\p{L}\d])\d+(?:st|nd|rd|th|er|[sde])?(?![\p{L}\d])")
_MISREAD_LETTER = regex.compile(r"(?<![\p{Sc}\d][.,]?)[01](?![.,]?\d)")
_NEW_LINE, _NEW_PARAGRAPH, _NEW_SENTENCE = map(regex.compile, (r"\n", r"\n\s*\n", r"\n|\p{Ll}{3}[.!?]\s"))


class _Gap(NamedTuple):
    """A stretch in which the two differ: `ours` in the sketch's bits, and `theirs` in the text's."""

    ours: Span
    theirs: Span
    open: int = 0
    """-1 or 1 if it is not known where the text's bits begin or end, because it stands within a page."""


_Kind = Literal["entry", "figure", "words", "misread", "misread name"]


class _Difference(NamedTuple):
    """A gap between two matching runs, with what was judged to have caused it."""

    kind: _Kind
    """An `entry` is a run of other letters in names and figures. `words` is such a run anywhere else."""
    place: Span
    size: int
    """The number of misreadings, or for the other kinds the number of bits."""


class Differences:
    """How a text differs from a sketch, between and around the runs in which they agree."""

    def __init__(
        self, sketch: Sketch, source: str, letters: Letters, bits: bytes, runs: Sequence[Run]
    ) -> None:
        self._ours, self._theirs, self._source, self._letters = sketch.bits, bits, source, letters
        self._known = len(sketch.bits) - sketch.bits.count(UNKNOWN)
        inner = (_Gap(*_between(a, b)) for a, b in pairwise(runs))
        gaps = map(self._trimmed, (*inner, *self._edges(runs[0], runs[-1])))
        # A text with so many differences is misread, and they need not be looked at.
        self._noisy = len(runs) > 3 * _MOST_ENTRIES
        self._found = [] if self._noisy else list(filter(None, map(self._difference, gaps)))

    @property
    def are_other_words(self) -> bool:
        """Whether the differences are better explained by other words than by misreading."""
        entries, words, misread = self._sizes("entry"), self._sizes("words"), self._misread("entry", "figure")
        if not entries:
            return sum(words) > 0.1 * self._known and len(words) == len(self._found)
        weighty = self._known <= _LONGEST_FORM or sum(entries) > 0.02 * self._known
        return weighty and misread < min(len(entries), 3) and len(words) <= len(entries) <= _MOST_ENTRIES

    def allow_other_figures(self, *, same_letters: bool) -> bool:
        """Say whether nothing but figures and signs can differ. With `same_letters`, no digit does."""
        longest = _LONGEST_TOLD_BY_A_SIGN if same_letters else _LONGEST_FORM
        others = self._noisy or self._misread("figure") or self._sizes("words")
        return self._known <= longest and not others

    def _sizes(self, kind: _Kind) -> list[int]:
        return [one.size for one in self._found if one.kind == kind]

    def _misread(self, *kinds: _Kind) -> int:
        """Return the misreadings, without those in a name that a difference of those kinds stands beside."""
        beside = [one.place for one in self._found if one.kind in kinds]
        return sum(self._sizes("misread")) + sum(
            one.size
            for one in self._found
            if one.kind == "misread name"
            and not any(max(one.place.start - end, start - one.place.end) <= _SLACK for start, end in beside)
        )

    def _edges(self, first: Run, last: Run) -> Iterator[_Gap]:
        """Yield the gaps before the first run and after the last.

        A headline or a neighbouring story in the place of the sketch's first or last words is no entry.
        """
        size, end, (at, place) = len(self._ours), len(self._theirs), last.ends
        if first.at:
            alone = first.place <= first.at + _SLACK
            apart = self._is_near(_NEW_LINE if alone else _NEW_SENTENCE, first.place)
            start = first.place if apart else 0 if alone else first.place - first.at
            yield _Gap(Span(0, first.at), Span(start, first.place), -int(not alone))
        if at < size:
            alone = end - place <= size - at + _SLACK
            apart = self._is_near(_NEW_PARAGRAPH if alone else _NEW_SENTENCE, place)
            stop = place if apart else end if alone else place + size - at
            yield _Gap(Span(at, size), Span(place, stop), int(not alone))

    def _is_near(self, pattern: regex.Pattern[str], place: int) -> bool:
        """Say whether the pattern matches within a few letters of that one."""
        near = self._letters.span(max(place - 4, 0), min(place + 5, len(self._letters.codes)))
        return bool(pattern.search(self._source, *near))

    def _trimmed(self, gap: _Gap) -> _Gap:
        """Return the gap without the bits that agree at its two ends."""
        (at, last_at), (place, last_place), ours, theirs = gap.ours, gap.theirs, self._ours, self._theirs
        while at < last_at and place < last_place and ours[at] == theirs[place]:
            at, place = at + 1, place + 1
        while at < last_at and place < last_place and ours[last_at - 1] == theirs[last_place - 1]:
            last_at, last_place = last_at - 1, last_place - 1
        return _Gap(Span(at, last_at), Span(place, last_place), gap.open)

    def _difference(self, gap: _Gap) -> _Difference | None:
        """Judge a gap, or give None if it shows nothing."""
        ours, theirs = self._ours[slice(*gap.ours)], self._theirs[slice(*gap.theirs)]
        if ours == theirs or UNKNOWN in ours or UNKNOWN in theirs:
            return None
        (start, end), shorter, longer = gap.theirs, *sorted([len(ours), len(theirs)])
        if not theirs and longer > 3:
            return _Difference("misread", gap.theirs, 1)
        start = max(start, end - _BESIDE) if gap.open < 0 else start
        end = min(end, start + _BESIDE) if gap.open > 0 else end
        cut_off = not theirs and start in (0, len(self._theirs))
        figure = not cut_off and longer <= 8 and self._share(_NUMBER, start, end) >= 0.3
        if figure and (
            self._known <= _LONGEST_TOLD_BY_A_SIGN or not self._share(_MISREAD_LETTER, start, end)
        ):
            return _Difference("figure", gap.theirs, longer)
        named = shorter <= _LONGEST_ENTRY and self._share(_ENTRY, start, end) >= 0.55
        if count := self._misreadings(gap, ours, theirs):
            return _Difference("misread name" if named and not cut_off else "misread", gap.theirs, count)
        if self._share(_GARBLED, start, end):
            return _Difference("misread", gap.theirs, 2)
        return _Difference("entry" if named else "words", gap.theirs, longer if named else shorter)

    def _misreadings(self, gap: _Gap, ours: bytes, theirs: bytes) -> int:
        """Count the misreadings that explain the gap, or return 0 if it takes too many.

        A word or line that is lost counts as one.
        """
        shorter, longer = sorted([len(ours), len(theirs)])
        if shorter <= 1 or longer <= 3:
            return 1
        if shorter == longer and (count := len(misreadings(ours, theirs))) <= max(2, longer // 6):
            return count
        return 2 if longer - shorter <= 2 and longer <= _LONGEST_ENTRY and self._look_alike(gap) else 0

    def _look_alike(self, gap: _Gap) -> bool:
        """Say whether the text gives the sketch's bits once a few letters give way to their lookalikes."""
        before = min(2, gap.ours.start, gap.theirs.start)
        after = min(2, len(self._ours) - gap.ours.end, len(self._theirs) - gap.theirs.end)
        wanted = self._ours[gap.ours.start - before : gap.ours.end + after]
        read = "".join(map(chr, self._letters.codes[gap.theirs.start - before : gap.theirs.end + after + 1]))

        def fits(done: str, rest: str, left: int) -> bool:
            if len(done) > len(wanted) + 1 or any(
                _bit(done[at : at + 2]) != wanted[at] for at in range(max(len(done) - 3, 0), len(done) - 1)
            ):
                return False
            if not rest:
                return len(done) == len(wanted) + 1
            return fits(done + rest[0], rest[1:], left) or any(
                fits(done + meant, rest[len(seen) :], left - 1)
                for seen, meant in SWAPS
                if left and rest.startswith(seen)
            )

        return fits("", read, _MOST_LOOKALIKES + (len(read) >= 16))

    def _share(self, pattern: regex.Pattern[str], start: int, end: int) -> float:
        """Return the share of the letters behind those bits of the text that the pattern matches."""
        places = self._letters.places[start : end + 1]
        if not len(places):
            return 0
        found = pattern.finditer(self._source, max(places[0] - _SLACK, 0), places[-1] + _SLACK)
        return sum(int(((one.start() <= places) & (places < one.end())).sum()) for one in found) / len(places)


def _between(before: Run, after: Run) -> tuple[Span, Span]:
    """Return the bits between two runs, in the sketch and in the text.

    The runs may overlap a little by chance.
    """
    at, place = before.ends
    back = max(at - after.at, place - after.place, 0)
    return Span(max(at - back, 0), after.at), Span(max(place - back, 0), after.place)


@lru_cache(4096)
def _bit(pair: str) -> int:
    return bits_of(np.array(list(map(ord, pair))))[0]
