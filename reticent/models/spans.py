"""Where an extractive model sees the answer: the trained reader, or any question-answering model."""

import json
from collections.abc import Sequence
from functools import cache as once
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import expit, log_softmax, logsumexp, softmax
from tokenizers import Encoding

from reticent.core.hashing import key
from reticent.models import cache
from reticent.models.network import Outputs, identity, load_network
from reticent.models.pairs import text_tokens, windows
from reticent.models.revisions import PROBE, adapter_revision, probe_revision

_NEGLIGIBLE = 1e-4


class Extraction(NamedTuple):
    answerable: float
    """The logit that the text answers."""
    tokens: list[tuple[int, float, float]]
    """Where a token ends in the text, and the chances that an answer starts and ends with it."""


def extract(
    question: str,
    texts: Sequence[str],
    kind: Literal["reading", "spans", "relevance"],
    model: str,
    runtime: str,
) -> list[Extraction]:
    """A text too long for the model is read in parts, and the best part speaks for it.

    To judge `relevance`, a cross-encoder has to find the answer. A linear probe reads off where it looked.
    """

    def compute(missing: list[int]) -> list[bytes]:
        network = load_network(kind, model, runtime)
        parts = [windows(network, question, texts[at]) for at in missing]
        outputs = iter(network.run([part for text in parts for part in text]))
        return [json.dumps(max(_read(part, next(outputs), kind) for part in text)).encode() for text in parts]

    weights = {"reading": adapter_revision(), "relevance": probe_revision()}.get(kind, "")
    source = key(kind, identity(model, runtime), weights, question)
    stored = cache.through("extractions", [key(source, text) for text in texts], compute)
    return [Extraction(*json.loads(one)) for one in stored]


def name_chances(question: str, model: str, runtime: str) -> list[tuple[int, float]]:
    """Where each token of a question ends, and the chance that it belongs to a name."""

    def compute(_: list[int]) -> list[bytes]:
        network = load_network("reading", model, runtime)
        [alone] = windows(network, question, "")
        logits = network.run([alone])[0][2]
        asked = [at for at, sequence in enumerate(alone.sequence_ids) if sequence == 0]
        offsets = alone.offsets
        return [json.dumps([(offsets[at][1], float(expit(logits[at]))) for at in asked]).encode()]

    name = key("names", identity(model, runtime), adapter_revision(), question)
    return json.loads(cache.through("extractions", [name], compute)[0])


def _read(part: Encoding, outputs: Outputs, kind: str) -> Extraction:
    if not (places := text_tokens(part)):
        return Extraction(float(outputs[0]) if kind == "relevance" else -20, [])
    offsets = part.offsets
    if kind == "relevance":
        shares = softmax(outputs[1][places] @ _probe()).round(5).tolist()
        pointed = zip((offsets[at][1] for at in places), shares, shares, strict=True)
        return Extraction(float(outputs[0]), [token for token in pointed if token[1] > _NEGLIGIBLE])
    logits = np.array(outputs[:2], float)
    # At position 0 the adapter gives one logit twice, and other models two halves of one.
    margins = logsumexp(logits[:, places], axis=1) - logits[:, 0]
    starts, ends = np.exp(log_softmax(logits[:, places], axis=1)).round(5).tolist()
    tokens = zip((offsets[at][1] for at in places), starts, ends, strict=True)
    answerable = margins.mean() if kind == "reading" else margins.sum()
    return Extraction(float(answerable), [token for token in tokens if max(token[1:]) > _NEGLIGIBLE])


@once
def _probe() -> np.ndarray:
    return np.array(json.loads(PROBE.read_bytes()))
