"""Measures of a stretch of text that need no dictionary, and so hold in any language with capitals."""

import re

_WORD = re.compile(r"[^\W\d_]+")
_LONG_WORD = re.compile(r"([^\W\d_]{6})[^\W\d_]*")
_BROKEN = re.compile(r"[-¬⸗\xad]\n+")
_SPECKS = re.compile(r"(?m)^[^\w\n\"“«]+|(?: [^\w\s?!&»]+| [a-z])+$")
_BETWEEN_WORDS = re.compile(r"[-\s'’—.,:;!\"“”«»&$£]+|\?$")


def capitals(text: str) -> float:
    """Return the share of the letters that are capitals."""
    return sum(map(str.isupper, text)) / max(sum(map(str.isalpha, text)), 1)


def title_case(text: str) -> bool:
    """Say whether the text has long words, and nearly all of them begin with a capital."""
    initials = [word[0].isupper() for word in _WORD.findall(text) if len(word) > 3]
    return sum(initials) > 0.75 * len(initials)


def is_prose(text: str) -> bool:
    """Tell running text from tables, headings and debris."""
    return len(text) >= 20 and capitals(text) < 0.35 and sum(map(str.isalpha, text)) > 0.6 * len(text)


def shared(before: str, after: str) -> float:
    """Return the share of the long words in `after` that `before` has too, or 1 where it has none."""
    old, new = (set(_LONG_WORD.findall(_BROKEN.sub("", text).lower())) for text in (before, after))
    return len(old & new) / len(new) if new else 1


def readable(heading: str) -> str | None:
    """Tidy a heading, or return None where too much of it is not words."""
    heading = " ".join(_SPECKS.sub("", _BROKEN.sub("", heading)).split()).rstrip(" .,;:*_|—-")
    words = [word for word in _BETWEEN_WORDS.split(heading) if word]
    sound = [
        word
        for word in words
        if word.isdigit() or (word.isalpha() and (word[2:].isupper() or word[2:] == word[2:].lower()))
    ]
    long = sum(len(word) for word in sound if len(word) > 2 and word.isalpha())
    total = sum(map(len, words))
    return heading if long >= max(4, 0.6 * total) and sum(map(len, sound)) > 0.92 * total else None
