"""Finds the answer's span in a text with an extractive model: the trained reader, or any other."""

import json
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import expit, log_softmax, logsumexp
from tokenizers import Encoding

from reticent.models import cache
from reticent.models.network import Outputs, identity, load_network, run_in_parts
from reticent.models.pairs import text_tokens, windows
from reticent.models.revisions import adapter_revision
from reticent.runtime.hashing import key

_NEGLIGIBLE = 1e-4


class Extraction(NamedTuple):
    """What an extractive model makes of one text."""

    answerable: float
    """The logit that the text answers."""
    tokens: list[tuple[int, float, float]]
    """For each likely token: where it ends, and the probabilities that an answer starts and ends with it."""


def extract(
    question: str,
    texts: Sequence[str],
    kind: Literal["reading", "spans"],
    model: str,
    runtime: str,
) -> list[Extraction]:
    """Read each text for the question. One that is too long is read in parts, and its best part counts."""

    def compute(missing: list[int]) -> list[bytes]:
        network = load_network(kind, model, runtime)
        parts = [windows(network, question, texts[at]) for at in missing]
        read = zip(parts, run_in_parts(network, parts), strict=True)
        return [json.dumps(max(map(_read, text, outputs))).encode() for text, outputs in read]

    source = key(kind, identity(model, runtime), adapter_revision(kind), question)
    stored = cache.through("extractions", [key(source, text) for text in texts], compute)
    return [Extraction(*json.loads(one)) for one in stored]


def name_probabilities(question: str, model: str, runtime: str) -> list[tuple[int, float]]:
    """Return, for each token of a question, where it ends and the probability that it belongs to a name."""

    def compute(_: list[int]) -> list[bytes]:
        network = load_network("reading", model, runtime)
        [alone] = windows(network, question, "")
        logits = network.run([alone])[0][2]
        asked = [at for at, sequence in enumerate(alone.sequence_ids) if sequence == 0]
        offsets = alone.offsets
        return [json.dumps([(offsets[at][1], float(expit(logits[at]))) for at in asked]).encode()]

    name = key("names", identity(model, runtime), adapter_revision("reading"), question)
    return json.loads(cache.through("extractions", [name], compute)[0])


def _read(part: Encoding, outputs: Outputs) -> Extraction:
    """Turn the model's logits for one input into an `Extraction`."""
    if not (places := text_tokens(part)):
        return Extraction(-20, [])
    offsets = part.offsets
    logits = np.array(outputs[:2], float)
    # Position 0 stands for no answer.
    margins = logsumexp(logits[:, places], axis=1) - logits[:, 0]
    starts, ends = np.exp(log_softmax(logits[:, places], axis=1)).round(5).tolist()
    tokens = zip((offsets[at][1] for at in places), starts, ends, strict=True)
    return Extraction(float(margins.mean()), [token for token in tokens if max(token[1:]) > _NEGLIGIBLE])
