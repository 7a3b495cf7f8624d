"""Turns passages and questions into unit vectors, with any sentence-transformers model."""

from collections.abc import Sequence
from functools import cache as once
from typing import NamedTuple

import numpy as np
from tokenizers import Encoding

from reticent.models import cache
from reticent.models.condensing import condensed
from reticent.models.network import Network, identity, load_network, run_in_parts
from reticent.runtime.hashing import key
from reticent.settings.pipeline import Models


class Embedder:
    """An embedding model with its prefixes. The model loads on first use, and its vectors are cached."""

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
        """The number of tokens that go into every passage's input beside its text."""
        return len(self._network.tokenizer.encode(self._passage_prefix))

    def token_starts(self, text: str) -> list[int]:
        """Return the offset in the text at which each of its tokens starts."""
        return [start for start, _ in self._encoded(text).offsets]

    def condensed(self, text: str, room: int) -> str:
        """Keep the most informative words of a text that fit in `room` tokens, in their order."""
        return condensed(text, self._encoded(text), room)

    def passages(self, texts: Sequence[str]) -> np.ndarray:
        """Return a matrix with a unit vector for each passage."""
        return self._embed(texts, self._passage_prefix, "embedding")

    def questions(self, texts: Sequence[str]) -> np.ndarray:
        """Return a matrix with a unit vector for each question."""
        kind = "query" if self._network.facts["routed"] else "embedding"
        return self._embed(texts, self._prefix(self._settings.query_prefix, "query"), kind)

    @property
    def _network(self) -> Network:
        return load_network("embedding", self._settings.embedder, self._settings.runtime)

    @property
    def _passage_prefix(self) -> str:
        return self._prefix(self._settings.passage_prefix, "document", "passage")

    def _encoded(self, text: str) -> Encoding:
        """Tokenise a text as a batch of one, because `encode` would hold the interpreter's lock."""
        return self._network.tokenizer.encode_batch([text], add_special_tokens=False)[0]

    def _prefix(self, given: str | None, *names: str) -> str:
        """Return the prefix from the settings, or else the model's own prompt under one of those names."""
        prompts = self._network.facts["prompts"]
        return (
            given if given is not None else next((prompts[name] for name in names if prompts.get(name)), "")
        )

    def _embed(self, texts: Sequence[str], prefix: str, kind: str) -> np.ndarray:
        network = load_network(kind, self._settings.embedder, self._settings.runtime)
        keys = [key(self._model, kind, prefix, text) for text in texts]
        vectors = cache.through(
            "embeddings", keys, lambda missing: _compute(network, prefix, [texts[at] for at in missing])
        )
        return np.frombuffer(bytearray().join(vectors), np.float32).reshape(len(texts), self.dimensions)


class _Part(NamedTuple):
    """One input to the model: a whole text, or as much of it as fits."""

    ids: list[int]
    type_ids: list[int]
    """It is 1 for each token of the prompt, which some models leave out of their mean, and else 0."""


def _compute(network: Network, prefix: str, texts: list[str]) -> list[bytes]:
    """Embed each text. One that is too long for the model gets the mean vector of its parts."""
    parts = [_parts(network, prefix, text) for text in texts]
    sums = [
        np.sum([output[0] * len(part.ids) for part, output in zip(text, outputs, strict=True)], axis=0)
        for text, outputs in zip(parts, run_in_parts(network, parts), strict=True)
    ]
    return [(total / (np.linalg.norm(total) or 1)).astype(np.float32).tobytes() for total in sums]


def _parts(network: Network, prefix: str, text: str) -> list[_Part]:
    """Tokenise a text after its prefix, and divide it into inputs that fit the model."""
    tokenizer = network.tokenizer
    encoding = tokenizer.encode(prefix + text, add_special_tokens=False)
    if network.facts["static"]:
        return [_Part(encoding.ids or [0], [0] * max(len(encoding), 1))]
    encoding.truncate(network.facts["max_tokens"] - tokenizer.num_special_tokens_to_add(False))
    whole = tokenizer.post_process(encoding)
    prompt = len(alone := tokenizer.encode(prefix)) - alone.special_tokens_mask[-1] if prefix else 0
    return [
        _Part(part.ids, [int(at < prompt and part is whole) for at in range(len(part))])
        for part in (whole, *whole.overflowing)
    ]


@once
def load_embedder(settings: Models) -> Embedder:
    """Return the embedder for these settings, which is made once in each process."""
    return Embedder(settings)
