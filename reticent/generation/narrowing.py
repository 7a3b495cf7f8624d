"""From the chances of where an answer starts and ends, to the shortest span that is likely to hold it."""

from collections.abc import Iterator

import numpy as np
import regex

from reticent.core.answers import MAX_QUOTED
from reticent.core.documents import Span
from reticent.generation.articles import Article, Window

WIDE, TIGHT = 0.001, 0.008
"""The chance of holding the answer that each character must bring. Tuned on `train` questions."""
_NEW_SENTENCE = 0.25
"""And each further sentence, lest an answer should run from one guess to another."""
_RUNNER_UP = 0.1
_SHORTENED = regex.compile(r"^(\d+\p{Ll}|\p{Lu})\.$")
_LOOSE_EDGES = regex.compile(r"^[\s,;:.—–«„“\"]*(.*?)(?:[\s,;:—–»”\"，。]|(?<=\p{Ll}{4}|\d{3})\.)*$", regex.S)


def joint(window: Window, chances: np.ndarray) -> np.ndarray:
    """The chance of each first and last word. Starts and ends are paired as far as they fit together."""
    starts, ends = chances + 1e-7
    lengths = _lengths(window)
    pairs = np.triu(np.outer(starts, ends) * (lengths <= MAX_QUOTED) * np.exp(-abs(lengths) / MAX_QUOTED))
    return pairs * (starts.sum() * ends.sum()) ** 0.5 / max(pairs.sum(), 1e-300)


def narrow(window: Window, pairs: np.ndarray, price: float = WIDE) -> Iterator[tuple[range, range]]:
    """The best answer and any runner-up, each with its core: the one span in it that is likeliest."""
    lengths, first = _lengths(window), window.words.start
    sentence = window.article.sentence[first : window.words.stop]
    cost = price * lengths + _NEW_SENTENCE * (sentence - sentence[:, None])
    cost[(lengths > MAX_QUOTED) | np.tri(len(cost), k=-1, dtype=bool)] = np.inf
    pairs = pairs.copy()
    for _ in range(2):
        held = pairs[::-1].cumsum(axis=0)[::-1].cumsum(axis=1) / max(pairs.sum(), 1e-300)
        # Where chances are spread thin, a lone letter would be the best buy.
        a, b = np.unravel_index(
            np.where(held >= pairs.max() / max(pairs.sum(), 1e-300) / 2, held - cost, -np.inf).argmax(),
            cost.shape,
        )
        inner = pairs[a : b + 1, a : b + 1]
        c, d = np.unravel_index(inner.argmax(), inner.shape)
        yield range(first + a, first + b + 1), range(first + a + c, first + a + d + 1)
        pairs[: b + 1, a:] = 0
        if pairs.sum() < _RUNNER_UP:
            return


def completed(article: Article, words: range, asked: np.ndarray) -> range:
    """Never half a sum or half a name. It keeps the noun that it counts or describes, if that was `asked`."""
    said, end = article.words, words.stop
    while end < min(len(said), words.stop + 3):
        last, following = said[end - 1], said[end]
        runs_on = last[-1].isalnum() or _SHORTENED.search(last)
        one_sum = any(map(str.isdigit, last)) and following[0].isdigit()
        one_name = last[0].isupper() and following[0].isupper()
        if not (runs_on and (one_sum or one_name or (len(following) > 3 and asked[end] > 0.5))):
            break
        end += 1
    return range(words.start, end)


def chance_of(window: Window, pairs: np.ndarray, words: range) -> tuple[float, float]:
    """That the answer lies within those words, and that it touches them."""
    a, b = (max(edge - window.words.start, 0) for edge in (words.start, words.stop))
    return float(pairs[a:, :b].sum()), float(pairs[:b, a:].sum())


def printed(article: Article, words: range) -> Span:
    """Where those words stand, less loose punctuation at either end."""
    start, end = int(article.places[words[0], 0]), int(article.places[words[-1], 1])
    end = min(end, start + MAX_QUOTED)
    inner = _LOOSE_EDGES.match(article.passage.text[start:end])
    return Span(start + inner.start(1), start + inner.end(1)) if inner and inner[1] else Span(start, end)


def _lengths(window: Window) -> np.ndarray:
    places = window.article.places[window.words.start : window.words.stop]
    return places[:, 1] - places[:, :1]
