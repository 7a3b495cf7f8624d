"""Unit vectors for passages and questions, from any sentence-transformers model."""

from collections.abc import Sequence
from functools import cache as once

import numpy as np
from tokenizers import Encoding

from reticent.core.hashing import key
from reticent.core.settings.pipeline import Models
from reticent.models import cache
from reticent.models.network import Network, identity, load_network


class Embedder:
    def __init__(self, settings: Models) -> None:
        self._settings = settings
        self._model = identity(settings.embedder, settings.runtime)
        self.identity = self._model + (
            f"/{settings.passage_prefix!r}" if settings.passage_prefix is not None else ""
        )

    @property
    def dimensions(self) -> int:
        return self._network.facts["dimensions"]

    @property
    def max_tokens(self) -> int:
        return self._network.facts["max_tokens"]

    @property
    def overhead(self) -> int:
        """Tokens that go into every passage's input beside its text."""
        return len(self._network.tokenizer.encode(self._passage_prefix))

    def token_starts(self, text: str) -> list[int]:
        return [start for start, _ in self._network.tokenizer.encode(text, add_special_tokens=False).offsets]

    def passages(self, texts: Sequence[str]) -> np.ndarray:
        return self._embed([self._passage_prefix + text for text in texts])

    def questions(self, texts: Sequence[str]) -> np.ndarray:
        prefix = self._prefix(self._settings.query_prefix, "query")
        return self._embed([prefix + text for text in texts])

    @property
    def _network(self) -> Network:
        return load_network("embedding", self._settings.embedder, self._settings.runtime)

    @property
    def _passage_prefix(self) -> str:
        return self._prefix(self._settings.passage_prefix, "document", "passage")

    def _prefix(self, given: str | None, *names: str) -> str:
        prompts = self._network.facts["prompts"]
        return (
            given if given is not None else next((prompts[name] for name in names if prompts.get(name)), "")
        )

    def _embed(self, texts: list[str]) -> np.ndarray:
        keys = [key(self._model, text) for text in texts]
        vectors = cache.through(
            "embeddings", keys, lambda missing: self._compute([texts[at] for at in missing])
        )
        return np.frombuffer(bytearray().join(vectors), np.float32).reshape(len(texts), self.dimensions)

    def _compute(self, texts: list[str]) -> list[bytes]:
        """A text too long for the model gets the mean of its parts."""
        parts = [self._parts(text) for text in texts]
        outputs = iter(self._network.run([part for text in parts for part in text]))
        sums = [np.sum([next(outputs)[0] * len(part) for part in text], axis=0) for text in parts]
        return [(total / np.linalg.norm(total)).astype(np.float32).tobytes() for total in sums]

    def _parts(self, text: str) -> list[Encoding]:
        tokenizer = self._network.tokenizer
        encoding = tokenizer.encode(text, add_special_tokens=False)
        encoding.truncate(self.max_tokens - tokenizer.num_special_tokens_to_add(False))
        whole = tokenizer.post_process(encoding)
        return [whole, *whole.overflowing]


@once
def load_embedder(settings: Models) -> Embedder:
    return Embedder(settings)
