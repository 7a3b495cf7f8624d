"""What a cross-encoder has made of each token, once it has read a question beside a text."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reticent.models.network import load_network
from reticent.models.pairs import text_tokens, windows


class States(NamedTuple):
    relevance: float
    question: np.ndarray
    """The mean state of the question's tokens."""
    ends: np.ndarray
    """Where each token of the text ends."""
    tokens: np.ndarray


def read_states(question: str, texts: Sequence[str], model: str, runtime: str) -> list[States]:
    """A text too long for the model is read in parts, and is as relevant as the best."""
    network = load_network("relevance", model, runtime)
    parts = [windows(network, question, text) for text in texts]
    outputs = iter(network.run([part for text in parts for part in text]))
    read = []
    for text in parts:
        results = [(part, next(outputs)) for part in text]
        seen = sorted(
            ((part, float(score), states) for part, (score, states) in results), key=lambda one: one[1]
        )
        by_place = {
            (part.offsets[at], part.ids[at]): states[at]
            for part, _, states in seen
            for at in text_tokens(part)
        }
        places = sorted(by_place)
        best, relevance, states = seen[-1]
        asked = [at for at, sequence in enumerate(best.sequence_ids) if sequence == 0] or [0]
        read.append(
            States(
                relevance,
                states[asked].mean(axis=0),
                np.array([end for (_, end), _ in places], int),
                np.array([by_place[place] for place in places]).reshape(len(places), states.shape[1]),
            )
        )
    return read
