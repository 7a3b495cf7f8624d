"""From each word's share of the answer to the shortest span that the reader can stand behind."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import regex

from reticent.core.answers import MAX_QUOTED
from reticent.core.documents import Span
from reticent.text.sentences import clauses, sentences


class Price(NamedTuple):
    """The share of the answer that a character must bring to be included. Tuned on `train` questions."""

    character: float
    surcharge: float = 0
    """Added for each character past `long`."""
    long: int = 0
    blur: float = 0
    """The share that is spread over a word's clause, and again over its sentence: bounds are uncertain."""
    bound: float = 0
    """What it is worth to begin or end where a clause does."""


CORE = Price(0.005)
EXTRACTED = Price(0.0015, surcharge=0.0015, long=40)
POINTED = Price(0.0007, surcharge=0.00055, long=135, blur=0.05, bound=0.01)

_USUAL = 300
"""In a shorter passage each character holds more of what is spread evenly, so it must cost more."""
_LOOSE_EDGES = regex.compile(r"^[\s,;:.—–«„“\"]*(.*?)(?:[\s,;:—–»”\"，。]|(?<=\p{Ll}{4}|\d{3})\.)*$", regex.S)


def narrow(text: str, places: np.ndarray, shares: np.ndarray, price: Price) -> slice:
    """The run of words whose share most exceeds its price."""
    blurred = sum(_spread(text, places, shares, split) for split in (clauses, sentences))
    held = np.append(0, np.cumsum((1 - 2 * price.blur) * shares + price.blur * blurred))
    starts, ends = zip(*clauses(text), strict=True)
    opening = price.bound * np.isin(places[:, 0], starts) - held[:-1]
    closing = price.bound * np.isin(places[:, 1], ends) + held[1:]
    first = np.arange(len(places))[:, None]
    last = np.minimum(first + np.arange(min(len(places), MAX_QUOTED)), len(places) - 1)
    lengths = places[last, 1] - places[first, 0]
    gains = opening[first] + closing[last] - price.character * max(_USUAL / len(text), 1) ** 0.75 * lengths
    gains -= price.surcharge * np.maximum(lengths - price.long, 0) + (lengths > MAX_QUOTED) * 2
    row, column = np.unravel_index(gains.argmax(), gains.shape)
    return slice(int(row), int(last[row, column]) + 1)


def printed(text: str, places: np.ndarray, words: slice) -> Span:
    """Where those words stand, less loose punctuation at either end."""
    start, end = int(places[words][0, 0]), int(places[words][-1, 1])
    inner = _LOOSE_EDGES.match(text[start:end])
    return Span(start + inner.start(1), start + inner.end(1)) if inner and inner[1] else Span(start, end)


def _spread(
    text: str, places: np.ndarray, shares: np.ndarray, split: Callable[[str], list[Span]]
) -> np.ndarray:
    units = np.searchsorted([unit.end for unit in split(text)], places[:, 0], "right")
    return (np.bincount(units, shares) / np.maximum(np.bincount(units), 1))[units]
