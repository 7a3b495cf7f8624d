"""Finds sketched texts in another text: whole, misread, or as part of a larger page.

The thresholds were set on newspapers' OCR against its corrected twins. `benchmarks.removal` measures them.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from reticent.records.documents import Span
from reticent.text.letters import count_letters, letters, nearest_words
from reticent.text.recognition.printed_forms import Differences
from reticent.text.recognition.sketches import UNKNOWN, Sketch, bits_of, check_of, figures_check
from reticent.text.recognition.tracing import Bits, Trace, trace, trace_whole

FEWEST_LETTERS = 16
"""A text with fewer letters may recur by chance."""
_SHORT = 128
"""A text with fewer letters is also compared as a whole, since no seed of it may be intact."""
_LONG_PART = 300
"""The letters that a text must share with a much longer sketched one, to be taken for a part of it."""
_EVIDENCE, _EVIDENCE_ENTIRE, _EVIDENCE_EXACT, _EVIDENCE_WHOLE = 48, 38, 31, 20
"""The evidence, in bits, that a trace needs: in general, if it covers all of the sketch, if it also passes
the sketch's check, and if it covers all of the text too."""
_SEED_STEP, _FILTER = 4, (1 << 20) - 1
_MISREADING = 5
"""The most bits in a row that a misread letter or two can change."""
_LONGEST_FILL = 200
"""The most garbled letters that are taken for a part of the sketched text, between or beside its traces."""
_EDGE = 16
"""About the length of a long word, by which a trace may stop short."""


class Sighting(NamedTuple):
    """One sketch's text, found in another text."""

    sketch: int
    """The sketch's position among those that the recogniser was given."""
    spans: tuple[Span, ...]
    sure: bool
    """False for a text that is alike, but has other words or figures, as another copy of a form has."""
    exact: bool = False
    """Whether it has every letter of the sketched text, and no other among them."""


class Recogniser:
    """Looks for many sketches at once, in a time that hardly grows with their number."""

    def __init__(self, sketches: Sequence[Sketch]) -> None:
        self._sketches = sketches
        self._bits = [Bits(one.bits) for one in sketches]
        self._short = {n: one.bits for n, one in enumerate(sketches) if len(one.bits) < _SHORT}
        by_width: dict[int, list[int]] = {}
        for number, one in enumerate(sketches):
            # A long text has more chances of an intact stretch, so its seeds can be rarer.
            width = 20 if len(one.bits) < _SHORT else 24 if len(one.bits) <= 1000 else 28
            by_width.setdefault(width, []).append(number)
        self._seeds = [_Seeds(width, numbers, sketches) for width, numbers in by_width.items()]

    def find(self, source: str) -> list[Sighting]:
        """Return one sighting for each sketch whose text the given one holds, or resembles."""
        if not self._sketches:
            return []
        text = _Text(source)
        traces: dict[int, list[Trace]] = {}
        for number, at, place in (hit for seeds in self._seeds for hit in seeds.hits(text.bits.forward)):
            known = traces.setdefault(number, [])
            if not (known and known[-1].evidence >= _EVIDENCE and place < known[-1].ends[1]):
                known.append(trace(self._bits[number], at, text.bits, place))
        for number in self._near(text):
            traces.setdefault(number, []).append(trace_whole(self._bits[number], text.bits))
        found = (_Comparison(self._sketches[n], text, own).sighting(n) for n, own in traces.items())
        return [sighting for sighting in found if sighting]

    def _near(self, text: "_Text") -> list[int]:
        """Find the short sketches that a short text may match whole, though none of their seeds is intact."""
        if text.size >= _SHORT + _EDGE:
            return []
        bits, most = text.bits.forward, text.size // 5
        near = process.extract(bits, self._short, scorer=Levenshtein.distance, score_cutoff=most, limit=None)
        return [number for _, _, number in near]


class _Seeds:
    """Stretches of `width` bits, taken at every few bits of some sketches, and sorted for look-up."""

    def __init__(self, width: int, numbers: Sequence[int], sketches: Sequence[Sketch]) -> None:
        self._width = width
        parts = []
        for number in numbers:
            keys = _windows(sketches[number].bits, width)[::_SEED_STEP]
            keys, firsts = np.unique(keys, return_index=True)
            parts.append(np.stack([keys, np.full(len(keys), number), firsts * _SEED_STEP])[:, keys >= 0])
        table = np.hstack(parts).astype(np.int32)
        self._keys, self._numbers, self._ats = table[:, np.argsort(table[0], kind="stable")]
        self._present = np.zeros(_FILTER + 1, bool)
        self._present[self._keys & _FILTER] = True

    def hits(self, bits: bytes) -> Iterator[tuple[int, int, int]]:
        """Yield each seed that those bits hold, as its sketch's number and its places there and in `bits`."""
        keys = _windows(bits, self._width)
        places = np.flatnonzero(self._present[keys & _FILTER])
        firsts, lasts = (np.searchsorted(self._keys, keys[places], side) for side in ("left", "right"))
        for place, first, last in np.stack([places, firsts, lasts])[:, firsts < lasts].T.tolist():
            for row in range(first, last):
                yield int(self._numbers[row]), int(self._ats[row]), place


def _windows(bits: bytes, width: int) -> np.ndarray:
    """Return the `width` bits from each place as a number, which is negative where one is unknown."""
    single = np.frombuffer(bits, np.uint8).astype(np.int32)
    if (count := len(single) - width + 1) <= 0:
        return single[:0]
    fours = (single[:-3] << 3 | single[1:-2] << 2 | single[2:-1] << 1 | single[3:]) & 15
    keys = np.zeros(count, np.int32)
    for offset in range(0, width, 4):
        keys = keys << 4 | fours[offset : offset + count]
    if UNKNOWN in bits:
        unknown = np.cumsum(np.insert(single == UNKNOWN, 0, False))
        keys[unknown[width:] > unknown[:count]] = -1
    return keys


class _Text:
    """A text that is searched, with its letters and their bits."""

    def __init__(self, source: str) -> None:
        self.source, self.letters = source, letters(source)
        self.bits = Bits(bits_of(self.letters.codes))
        self.size = len(self.bits.forward)

    def span(self, first: int, last: int) -> Span | None:
        """Return the text of those letters, from and to the nearest ends of words."""
        first, last = max(first, 0), min(last, len(self.letters.codes))
        return nearest_words(self.source, self.letters.span(first, last)) if first < last else None


class _Comparison:
    """Decides from its traces whether a sketch's text stands in another."""

    def __init__(self, sketch: Sketch, text: _Text, traces: list[Trace]) -> None:
        self._sketch, self._text, self._size = sketch, text, len(sketch.bits)
        self._same_length = abs(text.size - self._size) <= 2 + self._size // 20
        self._traces = self._significant(traces)

    def sighting(self, number: int) -> Sighting | None:
        """Decide from the traces whether the sketched text is there, where, and how surely."""
        if not self._traces:
            return None
        if self._size < FEWEST_LETTERS - 1 and not self._sketch.hole:
            whole = (Span(0, len(self._text.source)),)
            return Sighting(number, whole, False) if self._is_exact(self._traces[0]) else None
        share = self._share(0, self._size)
        if self._sketch.hole:
            spans = self._holes(self._sketch.hole) if share >= 0.5 else ()
            sure = share >= 0.7 and not self._differences.are_other_words
            return Sighting(number, spans, sure) if spans else None
        pages = pairwise([0, *self._sketch.breaks, self._size])
        of_a_page = self._sketch.breaks and any(self._share(*page) >= 0.8 for page in pages)
        traced = sum(one.ends[1] - one.start[1] for one in self._traces)
        # The text may be a part of the sketched one, as an article is of its page.
        part = traced >= max(0.8 * self._text.size, 100) or (share >= 0.4 and traced >= _LONG_PART)
        if share < 0.7 and not (of_a_page or part):
            return None
        found = (self._text.span(first[1], last[1] + 1) for first, last in self._stretches)
        spans = tuple(filter(None, found))
        exact = any(map(self._is_exact, self._traces))
        other_words = not exact and self._differences.are_other_words
        sure = not (other_words or self._has_other_figures(spans, exact))
        return Sighting(number, spans, sure, sure and exact)

    def _significant(self, traces: list[Trace]) -> list[Trace]:
        """Return the best traces that are no accident and do not overlap, in the order of the text."""
        chosen: list[Trace] = []
        in_sketch, in_text = np.zeros(self._size, bool), np.zeros(self._text.size, bool)
        for one in sorted(traces, key=lambda one: -one.evidence):
            (at, place), (last_at, last_place) = one.start, one.ends
            if chosen:
                needed = min(math.log2((self._size + 1) * (self._text.size + 1)) + 6, _EVIDENCE)
                again = in_sketch[at:last_at].sum() > (last_at - at) / 2
                overlaps = in_text[place:last_place].sum() > (last_place - place) / 2
                if one.evidence < needed or overlaps or (again and last_at - at < 0.8 * self._size):
                    continue
            elif not self._has_enough_evidence(one):
                continue
            chosen.append(one)
            in_sketch[at:last_at] = in_text[place:last_place] = True
        return sorted(chosen, key=lambda one: one.start[1])

    def _has_enough_evidence(self, one: Trace) -> bool:
        """Say whether a trace alone shows that the sketched text is there."""
        in_step = self._same_length and abs(one.start[0] - one.start[1]) <= _MISREADING
        entire = one.ends[0] - one.start[0] >= 0.85 * self._size
        if one.evidence >= (_EVIDENCE_WHOLE if in_step else _EVIDENCE_ENTIRE if entire else _EVIDENCE):
            return True
        return (in_step or one.evidence >= _EVIDENCE_EXACT) and self._is_exact(one)

    def _is_exact(self, one: Trace) -> bool:
        """Say whether a trace covers the whole sketch without a gap, and its letters pass the check."""
        (at, place, length), codes = one.runs[0], self._text.letters.codes
        return length - at == self._size and check_of(codes[place : place + length + 1]) == self._sketch.check

    @cached_property
    def _traced(self) -> np.ndarray:
        """For each bit of the sketch, whether it is found in the text or is unknown."""
        traced = np.frombuffer(self._sketch.bits, np.uint8) == UNKNOWN
        for first, last in self._stretches:
            traced[first[0] : last[0]] = True
        return traced

    def _share(self, first: int, last: int) -> float:
        """Return how much of that stretch of the sketch is found."""
        unknown = self._sketch.bits.count(UNKNOWN, first, last)
        return float(self._traced[first:last].sum() - unknown) / max(last - first - unknown, 1)

    @cached_property
    def _stretches(self) -> list[tuple[tuple[int, int], tuple[int, int]]]:
        """Where the sketch's text starts and ends, in the sketch and in the text, with its garbled parts."""
        joined = [(self._traces[0].start, self._traces[0].ends)]
        for one in self._traces[1:]:
            lost, between = (one.start[side] - joined[-1][1][side] for side in (0, 1))
            if -_EDGE <= lost <= _LONGEST_FILL and between <= 1.5 * max(lost, 0) + _EDGE:
                joined[-1] = joined[-1][0], one.ends
            else:
                joined.append((one.start, one.ends))
        return [(self._edge(first, -1), self._edge(last, 1)) for first, last in joined]

    def _edge(self, reached: tuple[int, int], step: int) -> tuple[int, int]:
        """Move the start (`step` -1) or end (1) of a stretch over a misread word at which a trace stopped."""
        (at, place), breaks = reached, self._sketch.breaks
        bounds = [0, *breaks] if step < 0 else [*(one - 1 for one in breaks), self._size]
        bound = min((one for one in bounds if (one - at) * step >= -_MISREADING), key=lambda x: abs(x - at))
        lost, left = (bound - at) * step, place if step < 0 else self._text.size - place
        noisy = sum(len(one.runs) - 1 for one in self._traces) * 100 >= max(self._size, 200)
        if 0 < lost <= (_LONGEST_FILL if noisy else _EDGE) and left <= 1.5 * lost:
            return at + step * min(lost, left), place + step * left
        return (bound, place + step * lost) if lost <= (3 * _EDGE if noisy else _EDGE) else reached

    def _holes(self, hole: Span) -> tuple[Span, ...]:
        """Find what the text has in place of the sketch's hole, wherever the surroundings are found."""
        runs = [run for one in self._traces for run in one.runs]
        shifts: list[list[int]] = []
        for number, run in enumerate(runs):
            before = run.at < hole.start
            beyond = runs[number + 1 : number + 2] if before else runs[max(number - 1, 0) : number]
            nearer = any(min(run.at, hole.start) < other.at < max(run.at, hole.start) for other in beyond)
            if not nearer and max(hole.start - run.ends[0], run.at - hole.end) <= 3 * _EDGE:
                # The runs on the two sides place its two ends, unless a column ends between them.
                shift = run.place - run.at
                if shifts and abs(shift - shifts[-1][0]) <= _EDGE:
                    shifts[-1][1] = shift
                else:
                    shifts.append([shift, shift])
        return tuple(filter(None, (self._text.span(hole.start + a, hole.end + b) for a, b in shifts)))

    @cached_property
    def _differences(self) -> Differences:
        text, runs = self._text, [run for one in self._traces for run in one.runs]
        if len(self._traces) > 1 and any(b.at < a.ends[0] - _EDGE for a, b in pairwise(runs)):
            # It is printed twice, or its columns were read in another order.
            runs = max(self._traces, key=lambda one: one.evidence).runs
        return Differences(self._sketch, text.source, text.letters, text.bits.forward, runs)

    def _has_other_figures(self, spans: Sequence[Span], exact: bool) -> bool:
        """Say whether the text has all the sketch's words, but other numbers or signs."""
        if len(spans) != 1 or self._share(0, self._size) < 1:
            return False
        if not self._differences.allow_other_figures(same_letters=exact):
            return False
        source, (start, end) = self._text.source, spans[0]
        # A sign before the first letter, or after the last, may belong to the text or to its neighbour.
        forms = [source[max(start - a, 0) : end + b] for a in range(3) for b in range(3)]
        if self._same_length:
            forms = [source, *(forms if count_letters(source) > count_letters(forms[0]) else ())]
        return all(figures_check(form) != self._sketch.figures for form in forms)
