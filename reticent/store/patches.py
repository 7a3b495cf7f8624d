"""Finds what differs between two versions of a long text, in little more than the time to read them."""

from collections.abc import Iterable, Iterator

from reticent.records.documents import Span

Patch = tuple[int, int, str]
"""The start and end of a stretch of the old text, and the text that takes its place."""

LONG = 20_000
"""The number of characters from which a text is stored and aligned by its changes, and not whole."""
_BLOCK, _ANCHOR, _FINE = 1 << 14, 48, 400
_TRIES = 0.5, 0.3, 0.7, 0.1, 0.9


def changes(old: str, new: str) -> Iterator[tuple[Span, Span]]:
    """Yield the pairs of stretches, in order, outside which the two texts are the same."""
    waiting = [(Span(0, len(old)), Span(0, len(new)))]
    while waiting:
        a, b = trimmed(old, new, *waiting.pop())
        if anchor := _anchor(old, new, a, b):
            i, j = anchor
            waiting += [(Span(i, a.end), Span(j, b.end)), (Span(a.start, i), Span(b.start, j))]
        elif a.start < a.end or b.start < b.end:
            yield a, b


def patches(old: str, new: str) -> list[Patch]:
    """Return the patches that turn `old` into `new`."""
    return [(a.start, a.end, new[b.start : b.end]) for a, b in changes(old, new)]


def patched(text: str, edits: Iterable[Patch]) -> str:
    """Apply patches, which must be in order and must not overlap."""
    pieces: list[str] = []
    done = 0
    for start, end, replacement in edits:
        pieces += text[done:start], replacement
        done = end
    return "".join([*pieces, text[done:]])


def trimmed(old: str, new: str, a: Span, b: Span) -> tuple[Span, Span]:
    """Stretch `a` of `old` and stretch `b` of `new`, without the beginning and the end that they share."""
    (i, last_i), (j, last_j) = a, b
    for size in _BLOCK, 128, 1:
        while size <= min(last_i - i, last_j - j) and old[i : i + size] == new[j : j + size]:
            i, j = i + size, j + size
    for size in _BLOCK, 128, 1:
        while (
            size <= min(last_i - i, last_j - j) and old[last_i - size : last_i] == new[last_j - size : last_j]
        ):
            last_i, last_j = last_i - size, last_j - size
    return Span(i, last_i), Span(j, last_j)


def nearest(text: str, words: str, expected: int, within: Span) -> int | None:
    """Return the offset of the occurrence of `words` that is closest to the expected one, if there is any."""
    reach = _BLOCK
    while True:
        first, last = max(expected - reach, within.start), min(expected + reach, within.end)
        found = (
            text.find(words, max(expected, first), last),
            text.rfind(words, first, min(expected + len(words), last)),
        )
        if max(found) >= 0:
            return min((at for at in found if at >= 0), key=lambda at: abs(at - expected))
        if (first, last) == within:
            return None
        reach *= 16


def _anchor(old: str, new: str, a: Span, b: Span) -> tuple[int, int] | None:
    """Return an offset inside each of two stretches at which they agree, so that they can be split there."""
    for share in _TRIES if min(a.end - a.start, b.end - b.start) > _FINE else ():
        i, expected = (start + int(share * (end - start - _ANCHOR)) for start, end in (a, b))
        if (j := nearest(new, old[i : i + _ANCHOR], expected, b)) is not None:
            return i, j
    return None
