"""Extends a seed, at which a sketch and a text agree, in both directions and across misread letters."""

import math
from typing import NamedTuple

_RESUMING = 14
"""The number of bits that must agree for a trace to go on after a difference."""
_LONGEST_GAP, _SHORTEST_TAIL = 48, 4
"""The most bits of the sketch that a trace may pass over, and the fewest that must then be left."""
_GIVING_UP = 30
"""A trace ends once its evidence has fallen this far below its best, as in BLAST's X-drop rule."""


class Run(NamedTuple):
    """From bit `at` of the sketch and bit `place` of the text, `length` bits agree."""

    at: int
    place: int
    length: int

    @property
    def ends(self) -> tuple[int, int]:
        return self.at + self.length, self.place + self.length


class Trace(NamedTuple):
    """The runs in which a sketch and a text agree. Its start and end are pairs like `at` and `place`."""

    runs: list[Run]
    evidence: float
    """A score in bits. Unrelated texts give such a trace about once in two to this power."""

    @property
    def start(self) -> tuple[int, int]:
        return self.runs[0].at, self.runs[0].place

    @property
    def ends(self) -> tuple[int, int]:
        return self.runs[-1].ends


class Bits:
    """Bits that can be read in both directions."""

    def __init__(self, forward: bytes) -> None:
        self.forward, self.backward = forward, forward[::-1]


def trace(sketch: Bits, at: int, text: Bits, place: int) -> Trace:
    """Return the best trace that runs through bit `at` of the sketch and bit `place` of the text."""
    sizes = len(sketch.forward), len(text.forward)
    ahead = _follow(sketch.forward, at, text.forward, place)
    behind = _follow(sketch.backward, sizes[0] - at, text.backward, sizes[1] - place)
    before = [Run(sizes[0] - run.ends[0], sizes[1] - run.ends[1], run.length) for run in behind.runs[::-1]]
    joined = before[-1]._replace(length=before[-1].length + ahead.runs[0].length)
    return Trace([*before[:-1], joined, *ahead.runs[1:]], ahead.evidence + behind.evidence)


def trace_whole(sketch: Bits, text: Bits) -> Trace:
    """Trace a short text from its start. If it is as long as the sketch, no letter was added or lost."""
    followed, size = trace(sketch, 0, text, 0), len(sketch.forward)
    if size != len(text.forward):
        return followed
    places = misreadings(sketch.forward, text.forward)
    bounds = zip([0, *(min(place + 2, size) for place in places)], [*places, size], strict=True)
    evidence = size - math.log2(math.comb(size, len(places)) << len(places))
    level = Trace([Run(start, start, end - start) for start, end in bounds], evidence)
    return max(followed, level, key=lambda one: one.evidence)


def misreadings(sketch: bytes, text: bytes) -> list[int]:
    """Count the fewest misread letters that explain how the bits differ. A letter touches two bits."""
    places: list[int] = []
    for place, (ours, theirs) in enumerate(zip(sketch, text, strict=True)):
        if ours != theirs and not (places and places[-1] == place - 1):
            places.append(place)
    return places


def _follow(sketch: bytes, at: int, text: bytes, place: int) -> Trace:
    """Trace forwards. Each bit that agrees adds to the evidence, and each gap costs by its length."""
    runs: list[Run] = []
    evidence, best, kept = 0.0, 0.0, 1
    while evidence > best - _GIVING_UP:
        runs.append(Run(at, place, _agreeing(sketch, at, text, place)))
        evidence += runs[-1].length
        if evidence > best:
            best, kept = evidence, len(runs)
        at, place = runs[-1].ends
        if not (step := _resumed(sketch, at, text, place)):
            break
        gap, drift = step
        evidence -= 1 + 2 * math.log2((gap + 1) * (abs(drift) + 1))
        at, place = at + gap, place + gap + drift
    return Trace(runs[:kept], best)


def _agreeing(sketch: bytes, at: int, text: bytes, place: int) -> int:
    """Return the number of bits that agree from those places on."""
    length = 0
    for step in 256, 16, 1:
        while at + length + step <= len(sketch) and text.startswith(
            sketch[at + length : at + length + step], place + length
        ):
            length += step
    return length


def _resumed(sketch: bytes, at: int, text: bytes, place: int) -> tuple[int, int] | None:
    """Count the bits of the sketch to pass over, and how many more of the text, until they agree again."""
    for gap in range(min(_LONGEST_GAP, len(sketch) - at - _SHORTEST_TAIL) + 1):
        probe, expected = sketch[at + gap : at + gap + _RESUMING], place + gap
        if text.startswith(probe, expected):
            return gap, 0
        reach = min(2 + gap // 3, 10) if len(probe) == _RESUMING else 1
        if (found := text.find(probe, max(expected - reach, place), expected + reach + len(probe))) >= 0:
            return gap, found - expected
    return None
