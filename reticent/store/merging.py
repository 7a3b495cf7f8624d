"""Carries a correction from one version of a text to another, as a three-way merge of words.

Only whole words are ever replaced, and by whole words as staff left them. So every word of the result stands
in the new text or in the corrected one. Where a correction's place is in doubt, nothing is carried.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

import regex
from rapidfuzz.distance import Indel, Levenshtein

from reticent.records.documents import Span
from reticent.store.patches import LONG, Patch, nearest, patched, trimmed
from reticent.text.alignment import align
from reticent.text.views import UNSPACED, fold, readable

WORDS = regex.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")
"""Matches a word with its punctuation, or one character of a script that has no spaces."""
_PIECES = regex.compile(rf"\s+|{WORDS.pattern}")
_INSIDE = regex.compile(rf"(?<=[^\s{UNSPACED}])[^\s{UNSPACED}]")
_SAME_WORDS = 0.6
"""The similarity from which a stretch counts as another reading of the same words."""
_CONTEXT, _AROUND, _PROBE = 24, 400, 20


def merge(before: str, after: str, text: str, *, rescanned: bool = False) -> str | None:
    """Apply to `text` the edits that turn `before` into `after`. None if it has changed at their places.

    With `rescanned`, `text` is new OCR output, and an edit also replaces another misreading of its words.
    """
    if text == before:
        return after
    carried: list[Patch] = []
    for was, wanted in edits(before, after):
        found, words = placed(before, was, text), after[wanted.start : wanted.end]
        if found is None or (carried and found.start < carried[-1][1]):
            return None
        there, old = text[found.start : found.end], before[was.start : was.end]
        if there == words or (rescanned and readable(there) == readable(words) != readable(old)):
            continue
        if there != old and not (rescanned and _is_misread_anew(there, old, words)):
            return None
        carried.append((*found, words))
    merged = patched(text, carried)
    return merged if _whole_words(merged, carried) else None


def edits(old: str, new: str) -> Iterator[tuple[Span, Span]]:
    """Yield the runs of whole words in which two texts differ, each as its span in the old text and in the
    new.

    An edit that only adds or removes words takes in one more word on each side, so that it can be placed.
    """
    if old == new:
        return
    a, b = trimmed(old, new, Span(0, len(old)), Span(0, len(new)))
    first, reach = _widened(old, Span(max(a.start - _AROUND, 0), min(a.end + _AROUND, len(old))))
    sides = _PIECES.findall(old, first, reach), _PIECES.findall(new, first, reach + b.end - a.end)
    found: list[list[int]] = []
    for step in Indel.opcodes(*sides):
        if step.tag != "equal":
            edit = [step.src_start, step.src_end, step.dest_start, step.dest_end]
            found.append(_joined(found.pop(), edit) if found and found[-1][1] == edit[0] else edit)
    grown: list[list[int]] = []
    for i, last_i, j, last_j in found:
        plain = all(
            part and part[0].strip() and part[-1].strip() for part in (sides[0][i:last_i], sides[1][j:last_j])
        )
        left, right = (0, 0) if plain else (_to_word(sides[0], i - 1, -1), _to_word(sides[0], last_i, 1))
        edit = [i - left, last_i + right, j - left, last_j + right]
        while grown and edit[0] < grown[-1][1]:
            edit = _joined(grown.pop(), edit)
        grown.append(edit)
    here, there = (_offsets(side, first) for side in sides)
    for i, last_i, j, last_j in grown:
        yield Span(here[i], here[last_i]), Span(there[j], there[last_j])


def _joined(first: list[int], second: list[int]) -> list[int]:
    """Join two edits that touch. Each is its start and end among the old pieces, and then among the new."""
    back = max(first[0] - second[0], 0)
    return [first[0] - back, second[1], first[2] - back, second[3]]


def _to_word(pieces: list[str], at: int, step: int) -> int:
    """Count the pieces from `at`, in the direction of `step`, up to and including the next word."""
    count = 0
    while 0 <= at + count * step < len(pieces):
        count += 1
        if pieces[at + (count - 1) * step].strip():
            break
    return count


def _offsets(pieces: list[str], first: int) -> list[int]:
    return list(accumulate(map(len, pieces), initial=first))


def placed(old: str, span: Span, new: str) -> Span | None:
    """Return the whole words of `new` that stand where a span of `old` stood.

    The result is None unless their neighbours agree.
    """
    span = _widened(old, span)
    a, b = trimmed(old, new, Span(0, len(old)), Span(0, len(new)))
    if span.end <= a.start or span.start >= a.end:
        shift = 0 if span.end <= a.start else b.end - a.end
        if _widened(new, moved := Span(span.start + shift, span.end + shift)) == moved:
            return moved
    first, last = max(span.start - _AROUND, 0), span.end + _AROUND
    start, end = 0, len(new)
    if len(new) >= LONG:
        if (drift := _drift(old, span, new)) is None:
            return None
        start, end = max(first + drift - _AROUND, 0), max(last + drift + _AROUND, 0)
    pieces = align(old[first:last], new[start:end]).pieces((span.start - first, span.end - first))
    if len(pieces) != 1:
        return None
    begin, stop = start + pieces[0].start, start + pieces[0].end
    if old[span.start : span.end] == old[span.start : span.end].strip():
        begin, stop = stop - len(new[begin:stop].lstrip()), begin + len(new[begin:stop].rstrip())
    found = _widened(new, Span(begin, stop))
    left = old[max(span.start - _CONTEXT, 0) : span.start], new[max(found.start - _CONTEXT, 0) : found.start]
    right = old[span.end : span.end + _CONTEXT], new[found.end : found.end + _CONTEXT]
    # Text that was added before a beginning, or after an end, says nothing against the place.
    around = left[0] + right[0], left[1][len(left[1]) - len(left[0]) :] + right[1][: len(right[0])]
    return found if begin < stop and _alike(*around) and _parted_alike(left, right) else None


def _parted_alike(left: tuple[str, str], right: tuple[str, str]) -> bool:
    """Say whether neither neighbour has lost or gained letters, as it does when OCR moves a space."""
    for (old, new), at in (left, -1), (right, 0):
        if WORDS.search(old) and WORDS.search(new):
            was, now = (fold(WORDS.findall(side)[at]) for side in (old, new))
            if was != now and Levenshtein.distance(was, now) > max(len(was), len(now)) / 2:
                return False
    return True


def _drift(old: str, span: Span, new: str) -> int | None:
    """Return how far the text around a span has moved, going by the stretches of it that are unchanged."""
    expected = span.start * len(new) // len(old) - span.start
    probes = range(max(span.start - _AROUND, 0), min(span.start + _AROUND, len(old) - _PROBE), _PROBE)
    places = ((at, nearest(new, old[at : at + _PROBE], at + expected, Span(0, len(new)))) for at in probes)
    drifts = [found - at for at, found in places if found is not None]
    votes = Counter({one: sum(abs(one - other) < _AROUND // 2 for other in drifts) for one in drifts})
    return next((drift for drift, count in votes.most_common(1) if count > 1), None)


def _widened(text: str, span: Span) -> Span:
    """Widen a span to whole words."""
    start, end = span
    while _INSIDE.match(text, start):
        start -= 1
    while _INSIDE.match(text, end):
        end += 1
    return Span(start, end)


def _is_misread_anew(there: str, old: str, corrected: str) -> bool:
    """Say whether `there` is another misreading of the same words, with no neighbour run into them."""
    letters = [len(fold(text).replace(" ", "")) for text in (there, old, corrected)]
    fits = min(letters[1:]) - 2 <= letters[0] <= max(letters[1:]) + 1
    return fits and (_alike(there, old) or _alike(there, corrected))


def _alike(one: str, other: str) -> bool:
    return Levenshtein.normalized_similarity(readable(one), readable(other)) >= _SAME_WORDS


def _whole_words(merged: str, carried: list[Patch]) -> bool:
    """Say whether no edit runs into the word beside it."""
    shift = 0
    for start, end, words in carried:
        if _INSIDE.match(merged, start + shift) or _INSIDE.match(merged, start + shift + len(words)):
            return False
        shift += len(words) - (end - start)
    return True
