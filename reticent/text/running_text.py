"""Tells running text from headings, and whether one text goes on in another. It needs no dictionary."""

import re

_LONG_WORD = re.compile(r"([^\W\d_]{6})[^\W\d_]*")
BROKEN_WORD = re.compile(r"[-¬⸗\xad]\n+")
_TWO_WORDS = re.compile(r"[^\W\d_]{2}\W+[^\W\d_]{2}")


def capitals(text: str) -> float:
    """Return the share of the letters that are capitals."""
    return sum(map(str.isupper, text)) / max(sum(map(str.isalpha, text)), 1)


def is_prose(text: str) -> bool:
    """Tell running text from tables, headings and debris."""
    return len(text) >= 20 and capitals(text) < 0.35 and sum(map(str.isalpha, text)) > 0.6 * len(text)


def shared(before: str, after: str) -> float:
    """Return the share of the long words in `after` that `before` has too, or 1 where it has none."""
    old, new = (set(_LONG_WORD.findall(BROKEN_WORD.sub("", text).lower())) for text in (before, after))
    return len(old & new) / len(new) if new else 1


def goes_on(first: str, second: str) -> bool:
    """Say whether `first` breaks off in the middle of a sentence that `second` takes up.

    Specks and one running head may stand between the two halves, which must have words in common.
    """
    before = [line.strip() for line in first[-400:].splitlines() if _TWO_WORDS.search(line)]
    after = [line.strip() for line in second[:400].splitlines() if _TWO_WORDS.search(line)]
    if after and capitals(after[0]) > 0.4:
        del after[0]
    if not (before and after and is_prose(before[-1]) and is_prose(after[0])):
        return False
    broken = before[-1][-1].islower() or before[-1][-1] in ",;-¬⸗\xad"
    return broken and after[0][0].islower() and shared(first[-3000:], second[:800]) >= 0.1
