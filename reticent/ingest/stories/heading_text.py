"""Recognises datelines, mastheads and legible headings without a dictionary, in any script with capitals."""

import re
from functools import lru_cache

from rapidfuzz import fuzz

from reticent.text.running_text import BROKEN_WORD

_WORD = re.compile(r"[^\W\d_]+")
_SPECKS = re.compile(r"(?m)^[^\w\n\"“«]+|(?: [^\w\s?!&»]+| [a-z])+$")
_BETWEEN_WORDS = re.compile(r"[-\s'’—.,:;!\"“”«»&$£]+|\?$")
_PLACE = r"(?P<place>\w[^\s,]{1,24}(?: [^\s,]{1,24}){0,2}) ?[,.] (?:[^\s,]{1,8}(?: \w[.,]?)? ?[,.]{1,2} )?"
_DAY = r"(?:[^\W\d_]{3,10} ?[.,]? ?\d\w?|\d\d?(?:\.| ?er)? [^\W\d_]{3,10})"
_DATELINE = re.compile(rf"(?:[—–] ?)?{_PLACE}{_DAY} ?[.?—(\[]")
_GARBLED_DATELINE = re.compile(
    r"\S{0,9}[A-ZÀ-Þ]{3}\S{0,15}(?: [A-Z]\S+)? ?[,.] [A-Z](?:.{2,16}\b\d\d?\b|[a-z]{3})"
    r"|.{3,28}[,.] \.?[A-Z][a-z]{2,8} (?:\d\d?\b|[^\w\s] ?\.|[^\s.]{0,2} ?[.,] ?[-—?(\[|])"
)
_DIGIT = re.compile(r"\d")
_AFTER_NAME = re.compile(r"[(\[:,–—]")


def title_case(text: str) -> bool:
    """Say whether the text has long words, and nearly all of them begin with a capital."""
    initials = [word[0].isupper() for word in _WORD.findall(text) if len(word) > 3]
    return sum(initials) > 0.75 * len(initials)


def dateline(text: str) -> re.Match[str] | None:
    """Match a place and a day at the start of the text, as in "DOVER, March 5." or "Kiel, 29. Juni."."""
    match = _DATELINE.match(text) if _DIGIT.search(text, 0, 100) else None
    named = match and not match["place"].split()[-1].islower() and not match["place"][0].isdigit()
    return match if named else None


def garbled_dateline(text: str) -> bool:
    """Say whether the text may begin with a dateline, allowing for a misread place or day."""
    return bool(_GARBLED_DATELINE.match(text) or dateline(text))


def name_similarity(heading: str, publication: str | None) -> float:
    """Return how closely a heading spells the paper's name, from 0 to 1."""
    name = "".join(_name(publication))
    return fuzz.ratio("".join(_WORD.findall(heading)).lower(), name) / 100 if name else 0


def names_paper(heading: str, publication: str | None) -> bool:
    """Say whether the paper's name is part of a heading, as it is of a credit or a running head."""
    name = "".join(word for word in _name(publication) if len(word) > 3)
    letters = "".join(_WORD.findall(heading)).lower()
    return len(letters) >= len(name) > 0 and fuzz.partial_ratio(name, letters) > 82


@lru_cache(maxsize=16)
def _name(publication: str | None) -> tuple[str, ...]:
    """Return the words of a paper's name, without a place or subtitle after it."""
    return tuple(_WORD.findall(_AFTER_NAME.split(publication or "")[0][:60].lower()))


def legible_heading(heading: str) -> str | None:
    """Tidy a heading, or return None where too much of it is not words."""
    heading = " ".join(_SPECKS.sub("", BROKEN_WORD.sub("", heading)).split()).rstrip(" .,;:*_|—-")
    words = [word for word in _BETWEEN_WORDS.split(heading) if word]
    intact = [word for word in words if word.isdigit() or (word.isalpha() and _in_one_case(word))]
    long = sum(len(word) for word in intact if len(word) > 2 and word.isalpha())
    total = sum(map(len, words))
    legible = long >= max(4, 0.6 * total) and sum(map(len, intact)) > 0.97 * total
    return heading if legible and not heading[0].islower() else None


def _in_one_case(word: str) -> bool:
    word = word.removeprefix("Mc")
    return word.isupper() or word[1:] == word[1:].lower()
