"""Which words of a passage answer a question, in any language that the cross-encoder knows.

To judge relevance, the cross-encoder has to find the answer. One linear probe on the last state of each
token reads off where it looked.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache as once

import numpy as np
import regex
from scipy.special import logsumexp, softmax

from reticent.core.documents import Span
from reticent.core.errors import ModelError
from reticent.core.hashing import key
from reticent.core.settings import Settings
from reticent.generation.coefficients import fitted
from reticent.models import cache
from reticent.models.network import identity
from reticent.models.states import States, read_states
from reticent.text.views import UNSPACED, View

_ALONE = UNSPACED + "，。、；：！？"
_WORD = regex.compile(rf"[{_ALONE}]\p{{M}}{{0,4}}|[^\s{_ALONE}]{{1,80}}")
_WITNESS = "Who built the bridge?", "The iron bridge was built in 1874 by a firm from the next valley."


@dataclass(frozen=True, slots=True)
class WordScores:
    words: list[str]
    """As the models read them."""
    places: np.ndarray
    """Each word's start and end in the text as printed."""
    shares: np.ndarray
    """Each word's expected share of the answer, if there is one."""
    strength: float
    """How much like an answer anything in the passage is."""
    relevance: float
    question_state: np.ndarray

    def touching(self, span: Span) -> np.ndarray:
        """For each word, whether any of it lies in a span of the text as printed."""
        return (self.places[:, 0] < span.end) & (self.places[:, 1] > span.start)


def score_words(question: str, views: Sequence[View], settings: Settings) -> list[WordScores]:
    """Each view holds a word at least."""
    model, runtime = settings.reading.encoder, settings.models.runtime
    probe = np.array(fitted()["pointing"])

    def compute(missing: list[int]) -> list[bytes]:
        _check_encoder(model, runtime)
        texts = [views[at].text for at in missing]
        read = read_states(question, texts, model, runtime)
        return [_packed(text, states, probe) for text, states in zip(texts, read, strict=True)]

    source = key(identity(model, runtime), json.dumps(probe.tolist()), _WORD.pattern)
    stored = cache.through("pointing", [key(source, question, view.text) for view in views], compute)
    return [_unpacked(view, packed) for view, packed in zip(views, stored, strict=True)]


def by_word(text: str, ends: Sequence[int] | np.ndarray, shares: Sequence[float] | np.ndarray) -> np.ndarray:
    """Sums the shares of tokens that end at `ends` into the words of `text`."""
    starts = [word.start() for word in _WORD.finditer(text)]
    owners = np.maximum(np.searchsorted(starts, ends) - 1, 0)
    return np.bincount(owners, shares, len(starts)).astype(float)


def witness(model: str, runtime: str) -> np.ndarray:
    """The token states of a fixed text, by which the probe recognises the encoder that it was fitted to."""
    return read_states(_WITNESS[0], _WITNESS[1:], model, runtime)[0].tokens


@once
def _check_encoder(model: str, runtime: str) -> None:
    states, probe, expected = witness(model, runtime), fitted()["pointing"], fitted()["witness"]
    if states.shape != (len(expected), len(probe)) or np.corrcoef(states @ probe, expected)[0, 1] < 0.9:
        raise ModelError(
            f'reading.encoder = "{model}" is not the model that the reader was fitted to. '
            f'Name "{fitted()["encoder"]}", or a folder that holds it.'
        )


def _packed(text: str, states: States, probe: np.ndarray) -> bytes:
    # A tokenizer may drop every character of a text.
    scores, ends = (states.tokens @ probe, states.ends) if len(states.ends) else (np.zeros(1), np.ones(1))
    shares = by_word(text, ends, softmax(scores))
    return np.hstack([states.relevance, logsumexp(scores), shares, states.question]).astype("f4").tobytes()


def _unpacked(view: View, packed: bytes) -> WordScores:
    words = list(_WORD.finditer(view.text))
    (relevance, strength), shares, state = np.split(
        np.frombuffer(packed, "f4").astype(float), [2, 2 + len(words)]
    )
    places = np.array([view.to_source(*word.span()) for word in words])
    return WordScores([word[0] for word in words], places, shares, strength, relevance, state)
