"""Finds a reader's words in a source, forgiving the slips of copying and nothing that alters a fact.

Case, accents, punctuation and word breaks may differ, and a few plain words may be spelt otherwise.
No word may be added or left out, which protects negations in languages that are not listed here.
"""

from collections.abc import Sequence
from typing import NamedTuple

import regex
from rapidfuzz.distance import Levenshtein

from reticent.core.documents import Span
from reticent.text.negations import NEGATIONS
from reticent.text.views import UNSPACED, fold, reading_view

_TOKEN = regex.compile(
    rf"\p{{N}}+(?:[.,]\p{{N}}+)*|[\p{{Sc}}%]|[{UNSPACED}]|[[\p{{L}}\p{{M}}]--[{UNSPACED}]]+", regex.V1
)
_WORDS_PER_RESPELLING = 4


class Token(NamedTuple):
    """A word, a whole number, a currency sign, or one character of a script without spaces."""

    text: str
    folded: str
    span: Span


def tokens(source: str) -> list[Token]:
    view = reading_view(source)
    return [
        Token(found[0], fold(found[0]) or found[0], view.to_source(*found.span()))
        for found in _TOKEN.finditer(view.text)
    ]


def find_verbatim(words: str, source: str) -> Span | None:
    """The first place where `words` stand in `source` without beginning or ending inside a token."""
    start = source.find(words)
    spans = [token.span for token in tokens(source)] if start >= 0 else []
    while start >= 0:
        end = start + len(words)
        if not any(first < start < last or first < end < last for first, last in spans):
            return Span(start, end)
        start = source.find(words, start + 1)
    return None


def align(copy: Sequence[Token], source: Sequence[Token], *, respell: bool = True) -> list[Span] | None:
    """Where each token of `copy` stands in the source, at the place that needs the fewest respellings."""
    allowed = len(copy) // _WORDS_PER_RESPELLING if respell else 0
    best = None
    for start in range(len(source) if copy else 0):
        if followed := _follow(copy, source, start, allowed):
            best, respellings = followed
            if not respellings:
                break
            allowed = respellings - 1
    return best


def _follow(
    copy: Sequence[Token], source: Sequence[Token], at: int, allowed: int
) -> tuple[list[Span], int] | None:
    spans: list[Span] = []
    respellings = 0
    while len(spans) < len(copy):
        ours, theirs = copy[len(spans) : len(spans) + 2], source[at : at + 2]
        if not theirs:
            return None
        if ours[0].folded == theirs[0].folded:
            spans.append(theirs[0].span)
        elif _is_split(ours[0], theirs):
            spans.append(Span(theirs[0].span.start, theirs[1].span.end))
            at += 1
        elif _is_split(theirs[0], ours):
            spans += [theirs[0].span] * 2
        elif respellings < allowed and _is_respelt(ours[0], theirs[0]):
            spans.append(theirs[0].span)
            respellings += 1
        else:
            return None
        at += 1
    return spans, respellings


def _is_split(whole: Token, halves: Sequence[Token]) -> bool:
    return whole.folded.isalpha() and whole.folded == "".join(half.folded for half in halves)


def _is_respelt(one: Token, other: Token) -> bool:
    # Whatever is not in lower case may be a name or a number.
    if not (one.text.islower() and other.text.islower()) or {one.folded, other.folded} & NEGATIONS:
        return False
    short, long = sorted((one.folded, other.folded), key=len)
    if long.endswith(short) or len(long) < 3:  # "legal" and "illegal"
        return False
    return Levenshtein.distance(short, long) <= (2 if len(long) > 3 and short[0] == long[0] else 1)
