"""Finds named entities with any token-classification model."""

import itertools

from reticent.models.network import load_network
from reticent.runtime.errors import ModelError


def entities(text: str, model: str, runtime: str) -> list[str]:
    """Return the words of a short text that the model takes for part of a name."""
    network = load_network("tags", model, runtime)
    encoding = network.tokenizer.encode(text)
    if len(encoding) > network.facts["max_tokens"]:
        raise ModelError(f'The question takes {len(encoding)} tokens, too many for "{model}". Shorten it.')
    [(logits,)] = network.run([encoding])
    found = []
    for word, group in itertools.groupby(range(len(encoding)), key=encoding.word_ids.__getitem__):
        tokens = list(group)
        if word is not None and network.facts["labels"][logits[tokens[0]].argmax()] != "O":
            found.append(text[encoding.offsets[tokens[0]][0] : encoding.offsets[tokens[-1]][1]])
    return found
