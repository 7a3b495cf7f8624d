"""Aligns a text with its twin, character by character.

Stretches that occur once in each text are anchors, in whatever order they come, so dropped lines and
reordered columns do no harm. Edit distance, which is quadratic, runs only between neighbouring anchors.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from reticent.records.documents import Span

_ANCHOR = 10  # Characters. With one character in six misread, one such stretch in six survives.
_SURE = 24  # An anchor this long is no accident.
_SLACK = 16  # A difference in length up to this is misreading; more is text that one side lacks.
_WINDOW = 2000  # The most that edit distance is given at once.
_LONGEST_LOSS = 400  # A span is carried across lines that its own text lacks, but not across a lost page.
_FRINGE = 3  # Letters without a partner that may belong to the word at the edge of a span: "m" read as "rn".
_SPACES = str.maketrans("\n\r\t\u00a0", "    ")

_Partners = NDArray[np.int64]


@dataclass(frozen=True, slots=True, eq=False)
class Alignment:
    """Two texts, `a` and `b`, and which character of one stands for which of the other.

    `partners[i]` is the offset in `b` of `a[i]`, or -1 if it has none. `reverse` is the same from `b` to `a`.
    """

    a: str
    b: str
    partners: _Partners
    reverse: _Partners

    def forward(self, span: tuple[int, int]) -> Span | None:
        """Carry a span of `a` onto `b`. Return its largest piece there, or None if `b` lacks it."""
        return max(self.pieces(span), key=lambda piece: piece.end - piece.start, default=None)

    def backward(self, span: tuple[int, int]) -> Span | None:
        """Carry a span of `b` onto `a`, as `forward` does the other way."""
        return self.reversed().forward(span)

    def reversed(self) -> "Alignment":
        """Return the same alignment with the two texts swapped."""
        return Alignment(self.b, self.a, self.reverse, self.partners)

    def pieces(self, span: tuple[int, int]) -> list[Span]:
        """Carry a span of `a` onto `b`. It falls into several pieces where `b` has other text in between."""
        start, end = span
        places = np.sort(self.partners[start:end])
        places = places[places >= 0]
        if not len(places):
            return []
        pieces, first = [], int(places[0])
        for jump in np.flatnonzero(np.diff(places) > _SLACK):
            left, right = int(places[jump]) + 1, int(places[jump + 1])
            if right - left > _LONGEST_LOSS or (self.reverse[left:right] >= 0).sum() > _SLACK:
                pieces.append(Span(first, left))
                first = right
        pieces.append(Span(first, int(places[-1]) + 1))
        return [self._with_fringe(piece) for piece in pieces]

    def lost(self) -> list[Span]:
        """Return the stretches of `a`, longer than a word or two, that `b` lacks."""
        edges = np.flatnonzero(np.diff(self.partners < 0, prepend=False, append=False))
        return [Span(int(start), int(end)) for start, end in edges.reshape(-1, 2) if end - start > _SLACK]

    def error_rate(self) -> float:
        """Return the character error rate of `a` against the clean text `b`. Moved text is no error."""
        paired = self.partners >= 0
        misread = (_codes(self.a)[paired] != _codes(self.b)[self.partners[paired]]).sum()
        errors = misread + (~paired).sum() + (self.reverse < 0).sum()
        return float(errors / max(len(self.b), 1))

    def _with_fringe(self, piece: Span) -> Span:
        """Extend a piece of `b` over the few unpaired letters that finish the words at its edges."""

        def fringe(edge: int, step: int) -> int:
            if not self.b[edge].isalnum():
                return 0
            for count in range(_FRINGE + 1):
                place = edge + step * (count + 1)
                if not (0 <= place < len(self.b) and self.reverse[place] < 0 and self.b[place].isalnum()):
                    return count
            return 0

        return Span(piece.start - fringe(piece.start, -1), piece.end + fringe(piece.end - 1, 1))


def align(a: str, b: str) -> Alignment:
    """Align a text with its twin, in time near to linear in their length."""
    if a == b:
        same = np.arange(len(a))
        return Alignment(a, b, same, same)
    return Alignment(a, b, *_Pairing(_plain(a), _plain(b)).solve())


class _Run(NamedTuple):
    """A stretch of `length` characters that starts at offset `a` in one text and at `b` in the other."""

    a: int
    b: int
    length: int


class _Pairing:
    """The work of one alignment: it pairs the anchors, longest first, and then the text between them."""

    def __init__(self, a: str, b: str) -> None:
        self.a, self.b = a, b
        self.partners = np.full(len(a), -1)
        self.reverse = np.full(len(b), -1)

    def solve(self) -> tuple[_Partners, _Partners]:
        """Pair the shared runs as anchors, longest first, and then the gaps between them.

        Return the partners of each side in the other.
        """
        anchors = []
        for run in sorted(_shared_runs(self.a, self.b), key=lambda run: -run.length):
            if self._no_accident(run) and (free := self._free_part(run)).length:
                self._pair(*free)
                anchors.append(free)
        in_a = [_Run(0, 0, 0), *sorted(anchors), _Run(len(self.a), len(self.b), 0)]
        in_b = [in_a[0], *sorted(anchors, key=lambda run: run.b), in_a[-1]]
        after, before = dict(pairwise(in_b)), dict(pairwise(reversed(in_b)))
        for left, right in pairwise(in_a):
            a0, b0 = left.a + left.length, left.b + left.length
            if after[left] == right:
                self._fill(a0, right.a, b0, right.b)
            else:
                a0, _ = self._grow(a0, right.a, b0, after[left].b, step=1)
                self._grow(a0, right.a, before[right].b + before[right].length, right.b, step=-1)
        return self.partners, self.reverse

    def _fill(self, a0: int, a1: int, b0: int, b1: int) -> None:
        """Pair the text between two anchors that are neighbours on both sides."""
        if abs((a1 - a0) - (b1 - b0)) > _SLACK or a1 - a0 > _WINDOW:
            a0, b0 = self._grow(a0, a1, b0, b1, step=1)
            a1, b1 = self._grow(a0, a1, b0, b1, step=-1)
        shorter, longer = sorted((a1 - a0, b1 - b0))
        # Text of about the same length in the same place is the same text, however badly it was read.
        if shorter and longer - shorter <= max(_SLACK, longer // 3) and longer <= _WINDOW:
            for edit in Levenshtein.opcodes(self.a[a0:a1], self.b[b0:b1]):
                if edit.tag in ("equal", "replace"):
                    self._pair(a0 + edit.src_start, b0 + edit.dest_start, edit.src_end - edit.src_start)

    def _grow(self, a0: int, a1: int, b0: int, b1: int, step: int) -> tuple[int, int]:
        """Pair from the start (step 1) or end (-1) of a gap while the texts agree. Return how far."""
        while True:
            size = min(a1 - a0, b1 - b0, _WINDOW) + _SLACK
            if step == 1:
                a, b = self.a[a0 : min(a1, a0 + size)], self.b[b0 : min(b1, b0 + size)]
            else:
                a, b = self.a[max(a0, a1 - size) : a1][::-1], self.b[max(b0, b1 - size) : b1][::-1]
            last = _Run(0, 0, 0)
            for last in _agreeing_start(a, b):
                if step == 1:
                    self._pair(a0 + last.a, b0 + last.b, last.length)
                else:
                    self._pair(a1 - last.a - last.length, b1 - last.b - last.length, last.length)
            in_a, in_b = last.a + last.length, last.b + last.length
            a0, b0, a1, b1 = (a0 + in_a, b0 + in_b, a1, b1) if step == 1 else (a0, b0, a1 - in_a, b1 - in_b)
            if in_a < _WINDOW // 2:
                return (a0, b0) if step == 1 else (a1, b1)

    def _no_accident(self, run: _Run) -> bool:
        """Say whether a shared run is long, or has similar text beside it, and so is no coincidence."""
        sides = ((-_SLACK, 0), (run.length, run.length + _SLACK))
        return run.length >= _SURE or any(
            Levenshtein.normalized_similarity(
                self.a[max(run.a + start, 0) : run.a + end], self.b[max(run.b + start, 0) : run.b + end]
            )
            >= 0.5
            for start, end in sides
        )

    def _free_part(self, run: _Run) -> _Run:
        """Return the part of a run that is still unpaired, or an empty run if that is not one stretch."""
        a, b, length = run
        free = np.flatnonzero((self.partners[a : a + length] < 0) & (self.reverse[b : b + length] < 0))
        if not len(free) or free[-1] - free[0] + 1 != len(free):
            return _Run(a, b, 0)
        return _Run(a + int(free[0]), b + int(free[0]), len(free))

    def _pair(self, a: int, b: int, length: int) -> None:
        steps = np.flatnonzero((self.partners[a : a + length] < 0) & (self.reverse[b : b + length] < 0))
        self.partners[a + steps] = b + steps
        self.reverse[b + steps] = a + steps


def _shared_runs(a: str, b: str) -> list[_Run]:
    """Return the stretches made of n-grams that stand once in each text, in the order of `a`."""
    in_b = _single_grams(b)
    runs: list[_Run] = []
    for gram, i in _single_grams(a).items():
        j = in_b.get(gram, -1)
        if i < 0 or j < 0:
            continue
        if runs and (last := runs[-1]).b - last.a == j - i and i <= last.a + last.length:
            runs[-1] = _Run(last.a, last.b, i + _ANCHOR - last.a)
        else:
            runs.append(_Run(i, j, _ANCHOR))
    return runs


def _single_grams(text: str) -> dict[str, int]:
    """Return the offset of each n-gram of a text, or -1 for one that occurs more than once."""
    places: dict[str, int] = {}
    for place in range(len(text) - _ANCHOR + 1):
        gram = text[place : place + _ANCHOR]
        places[gram] = -1 if gram in places else place
    return places


def _agreeing_start(a: str, b: str) -> list[_Run]:
    """Return the paired runs at the start of two texts, up to where matches most outnumber edits."""
    runs: list[_Run] = []
    score = best = keep = 0
    for edit in Levenshtein.opcodes(a, b):
        length = max(edit.src_end - edit.src_start, edit.dest_end - edit.dest_start)
        score += length if edit.tag == "equal" else -length
        if edit.tag in ("equal", "replace"):
            runs.append(_Run(edit.src_start, edit.dest_start, length))
        if score > best:
            best, keep = score, len(runs)
    return runs[:keep]


def _plain(text: str) -> str:
    """Lower the case and make all spaces plain, keeping every offset. Only "İ" would become two letters."""
    return text.replace("İ", "i").lower().translate(_SPACES)


def _codes(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.translate(_SPACES).encode("utf-32-le", "surrogatepass"), dtype=np.uint32)
