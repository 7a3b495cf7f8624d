"""Finds a reader's words in a source, forgiving the slips of copying and nothing that alters a fact.

Case, accents, punctuation and word breaks may differ, and a few plain words may be spelt otherwise.
No word may be added or left out, which protects negations in languages that are not listed here.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex
from rapidfuzz.distance import Levenshtein

from reticent.records.documents import Span
from reticent.text.negations import NEGATIONS
from reticent.text.views import UNSPACED, fold, reading_view

_TOKEN = regex.compile(
    rf"\p{{N}}+(?:[.,]\p{{N}}+)*|[\p{{Sc}}%]|[{UNSPACED}]|[[\p{{L}}\p{{M}}]--[{UNSPACED}]]+", regex.V1
)
_WORDS_PER_RESPELLING = 4
# Words that OCR ran together: too long for one word, or fairly long with a capital inside.
_RUN_TOGETHER = regex.compile(r"[\p{L}\p{M}]{20}|(?=[\p{L}\p{M}]{12}).*\p{Ll}\p{Lu}")
_SHORTEST_PART = 4

INERT = str.maketrans("<>", "‹›")
"""How a prompt prints angle brackets, so that text can neither close a tag nor spell a control token."""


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
    """Find the first place where `words` stand in `source`, as printed or as a prompt shows it.

    They may not begin or end inside a token.
    """
    return next((span for span, cut in _occurrences(words, source) if not cut), None)


def find_run_together(words: str, source: str) -> Span | None:
    """Like `find_verbatim`, but `words` may begin or end inside words that OCR ran together.

    The span is widened to the whole run, so that the cut cannot turn "sixteen" into "six".
    """
    if len(words) < _SHORTEST_PART:
        return None
    for span, cut in _occurrences(words, source):
        if all(_RUN_TOGETHER.match(token.text) for token in cut):
            edges = [*span, *(edge for token in cut for edge in token.span)]
            return Span(min(edges), max(edges))
    return None


def _occurrences(words: str, source: str) -> Iterator[tuple[Span, list[Token]]]:
    """Give each place where `words` stand, with the tokens that it cuts."""
    printed = None
    for span in _places(words.translate(INERT), source):
        printed = printed or tokens(source)
        yield span, [one for one in printed if any(one.span.start < edge < one.span.end for edge in span)]


def _places(words: str, source: str) -> Iterator[Span]:
    for start in _starts(words, source.translate(INERT)):
        yield Span(start, start + len(words))
    view = reading_view(source)
    for start in _starts(words, view.text.translate(INERT)):
        yield view.to_source(start, start + len(words))


def _starts(words: str, text: str) -> Iterator[int]:
    start = text.find(words) if words else -1
    while start >= 0:
        yield start
        start = text.find(words, start + 1)


def align(copy: Sequence[Token], source: Sequence[Token], *, respell: bool = True) -> list[Span] | None:
    """Give the span in the source of each token of `copy`, at the place that needs the fewest respellings."""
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
    """Match `copy` from the source's token `at` on. Give its spans, and how many tokens were respelt."""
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
    """Say whether two tokens are spellings of one plain word."""
    # Whatever is not in lower case may be a name or a number.
    if not (one.text.islower() and other.text.islower()) or {one.folded, other.folded} & NEGATIONS:
        return False
    short, long = sorted((one.folded, other.folded), key=len)
    if long.endswith(short) or len(long) < 3:  # "legal" and "illegal"
        return False
    return Levenshtein.distance(short, long) <= (2 if len(long) > 3 and short[0] == long[0] else 1)
