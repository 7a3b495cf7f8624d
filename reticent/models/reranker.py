"""Scores how relevant a text is to a question, with a cross-encoder."""

from collections.abc import Sequence
from functools import cache as once

import numpy as np

from reticent.models import cache
from reticent.models.network import identity, load_network, run_in_parts
from reticent.models.pairs import windows
from reticent.runtime.hashing import key
from reticent.settings.pipeline import Models


class Reranker:
    """A cross-encoder. It loads on first use, and its scores are cached."""

    def __init__(self, settings: Models) -> None:
        self._settings = settings
        self.identity = identity(settings.reranker, settings.runtime)

    def score(self, question: str, texts: Sequence[str]) -> list[float]:
        """Return a logit for each text. One that is too long for the model scores as its best part."""
        keys = [key(self.identity, question, text) for text in texts]
        scores = cache.through(
            "relevance", keys, lambda missing: self._compute(question, [texts[at] for at in missing])
        )
        return np.frombuffer(b"".join(scores), np.float32).tolist()

    def _compute(self, question: str, texts: list[str]) -> list[bytes]:
        network = load_network("relevance", self._settings.reranker, self._settings.runtime)
        parts = [windows(network, question, text) for text in texts]
        outputs = run_in_parts(network, parts)
        return [np.float32(max(float(output[0]) for output in text)).tobytes() for text in outputs]


@once
def load_reranker(settings: Models) -> Reranker:
    """Return the reranker for these settings, which is made once in each process."""
    return Reranker(settings)
