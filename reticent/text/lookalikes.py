"""Knows which letters OCR takes for one another, in folded text."""

from collections.abc import Iterator

from rapidfuzz.distance import Levenshtein

_LOOKALIKES = (
    "m rn, m in, m ni, m nn, w vv, d cl, h li, h b, h n, u ii, n ii, n u, n ri, s f, s l, f t, f l, c e, "
    "c o, e o, a o, a s, a u, i l, i j, i t, l t, l 1, i 1, o 0, s 5, s 8, b 6, r t, r x, v y, v b, k t, "
    "g q, и н, н п, п л, ш щ, ц щ, ь ъ, е с, о с, з э, в з"
)
_PAIRS = frozenset(frozenset(pair.split()) for pair in _LOOKALIKES.split(", "))
SWAPS = sorted((one, other) for pair in _PAIRS for one in pair for other in pair - {one})
_LIKELY = 0.35


def lookalikes(word: str) -> Iterator[str]:
    """Yield each spelling that one swap of lookalike letters makes of a word."""
    for one, other in SWAPS:
        at = word.find(one)
        while at >= 0:
            yield word[:at] + other + word[at + len(one) :]
            at = word.find(one, at + 1)


def misreading_cost(word: str, read: str) -> float:
    """Count the edits from a word to what was read. A swap of lookalikes counts as a fraction of one."""
    cost = 0.0
    at = other = 0
    for same in Levenshtein.opcodes(word, read).as_matching_blocks():
        printed, taken = word[at : same.a], read[other : same.b]
        if frozenset((printed, taken)) in _PAIRS:
            cost += _LIKELY
        elif len(printed) == len(taken):
            cost += sum(
                _LIKELY if frozenset(pair) in _PAIRS else 1 for pair in zip(printed, taken, strict=True)
            )
        else:
            cost += max(len(printed), len(taken))
        at, other = same.a + same.size, same.b + same.size
    return cost
