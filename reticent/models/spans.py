"""An extractive question-answering model's view of where the answer stands."""

import json
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from reticent.core.hashing import key
from reticent.models import cache
from reticent.models.network import identity, load_network
from reticent.models.pairs import text_tokens, windows

_LONGEST = 30
"""Tokens in an answer."""


class Extraction(NamedTuple):
    ends: list[int]
    """Where each token of the text ends."""
    shares: list[float]
    """Each token's expected share of the answer, if there is one."""
    score: float
    """Of the best span."""
    margin: float
    """By how much that beats giving no answer."""


def extract(question: str, text: str, model: str, runtime: str) -> Extraction:
    name = key(identity(model, runtime), question, text)
    [stored] = cache.through(
        "spans", [name], lambda _: [json.dumps(_extract(question, text, model, runtime)).encode()]
    )
    return Extraction(*json.loads(stored))


def _extract(question: str, text: str, model: str, runtime: str) -> Extraction:
    """From the best part of a text that is too long for the model."""
    network = load_network("spans", model, runtime)
    parts = windows(network, question, text)
    found = [Extraction([], [], 0, -np.inf)]
    for part, (starts, ends) in zip(parts, network.run(parts), strict=True):
        if not (places := text_tokens(part)):
            continue
        lengths = np.arange(len(places)) - np.arange(len(places))[:, None] + 1
        scores = np.where((lengths > 0) & (lengths <= _LONGEST), starts[places, None] + ends[places], -np.inf)
        each = softmax(scores.astype(float)) / np.maximum(lengths, 1)
        begun, ended = np.cumsum(each.sum(axis=1)), np.cumsum(each.sum(axis=0))
        shares = np.maximum(begun - np.append(0, ended[:-1]), 0).round(6)
        best = float(scores.max())
        margin = best - float(starts[0] + ends[0])
        found.append(Extraction([part.offsets[at][1] for at in places], shares.tolist(), best, margin))
    return max(found, key=lambda extraction: extraction.margin)
