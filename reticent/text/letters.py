"""A text's letters and figures, apart from its layout, its punctuation and its letter case."""

import unicodedata
from typing import NamedTuple

import numpy as np
import regex

from reticent.records.documents import Span
from reticent.text.views import UNSPACED

BLANK = "█"
"""Stands in the place of each removed character."""
BLANKED = 1
"""The code of a blank among the letters."""

_FIGURE = regex.compile(
    rf"(?<![\p{{L}}\d])[-+−±]?\p{{Sc}}? ?\d+(?:[.,:/]\d+)*(?![\p{{L}}\d])|(?![{BLANK}■•])[\p{{So}}\p{{Sc}}]"
)
_SPACED = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]"
_INSIDE_A_WORD = regex.compile(rf"(?V1)(?<={_SPACED}){_SPACED}")
_UNKNOWN = -1
_codes = np.full(0x110000, _UNKNOWN, np.int32)


class Letters(NamedTuple):
    """The code points of a text's letters and digits, folded, and the offset of each in the text."""

    codes: np.ndarray
    places: np.ndarray

    def span(self, first: int, last: int) -> Span:
        """Return the stretch of the text that holds the letters from `first` up to `last`."""
        return Span(int(self.places[first]), int(self.places[last - 1]) + 1)

    def among(self, span: tuple[int, int]) -> Span:
        """Return the letters that a stretch of the text holds."""
        return Span(*map(int, np.searchsorted(self.places, span)))

    @property
    def string(self) -> str:
        return self.codes.astype("<u4").tobytes().decode("utf-32-le")


def letters(text: str) -> Letters:
    """Return a text's letters and digits in lower case and without accents.

    A blank counts as the code `BLANKED`.
    """
    points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    codes = _codes[points]
    if len(new := points[codes == _UNKNOWN]):
        for point in np.unique(new).tolist():
            _codes[point] = _code(chr(point))
        codes = _codes[points]
    places = np.flatnonzero(codes)
    return Letters(codes[places], places)


def count_letters(text: str) -> int:
    """Return the number of letters and digits in a text, without its blanks."""
    return int(np.count_nonzero(letters(text).codes != BLANKED))


def figures(text: str) -> list[str]:
    """Return a text's numbers with their signs, and symbols such as a ticked box.

    A digit within a word is none.
    """
    return [found.replace(" ", "") for found in _FIGURE.findall(text)]


def whole_words(text: str, span: Span) -> Span | None:
    """Fit a span to the whole words that it touches. None if it holds no letter."""
    if not (inner := _to_letters(text, *span)):
        return None
    return Span(_word_around(text, inner.start).start, _word_around(text, inner.end).end)


def nearest_words(text: str, span: Span) -> Span | None:
    """Like `whole_words` for a span that may be off by a letter or two: each end goes to the nearer bound."""
    if not (inner := _to_letters(text, *span)):
        return None
    (start, end), head, tail = inner, _word_around(text, inner.start), _word_around(text, inner.end)
    start = head.start if start - head.start <= head.end - start else head.end
    end = tail.end if tail.end - end <= end - tail.start else tail.start
    return _to_letters(text, start, end) or Span(head.start, tail.end)


def _to_letters(text: str, start: int, end: int) -> Span | None:
    places = letters(text[start:end]).places
    return Span(start + int(places[0]), start + int(places[-1]) + 1) if len(places) else None


def _word_around(text: str, offset: int) -> Span:
    """Return the word that an offset falls within. The span is empty between two words."""
    start = end = offset
    while _INSIDE_A_WORD.match(text, start):
        start -= 1
    while _INSIDE_A_WORD.match(text, end):
        end += 1
    return Span(start, end)


def _code(character: str) -> int:
    """Return a character's code among the letters, or 0 if it is none."""
    if character == BLANK:
        return BLANKED
    if unicodedata.category(character)[0] not in "LNM" or "\u0300" <= character <= "\u036f":
        return 0
    accented = character < "\u0530" or "\u1e00" <= character <= "\u1fff"
    return ord((unicodedata.normalize("NFD", character) if accented else character).casefold()[0])
