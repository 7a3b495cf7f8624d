"""Tokenises a question and a text as one input, or as several if the text is too long for the model."""

from tokenizers import Encoding

from reticent.models.network import Network
from reticent.runtime.errors import TooLong

_LEAST_ROOM = 32


def windows(network: Network, question: str, text: str) -> list[Encoding]:
    """Return overlapping inputs that together hold all of `text`. Their offsets count in the whole text."""
    tokenizer = network.tokenizer
    asked = tokenizer.encode(question, add_special_tokens=False)
    room = network.facts["max_tokens"] - len(asked) - tokenizer.num_special_tokens_to_add(True)
    if room < _LEAST_ROOM:
        raise TooLong(f"The question takes {len(asked)} tokens, which leaves the model no room. Shorten it.")
    whole = tokenizer.encode(question, text)
    if len(whole) <= network.facts["max_tokens"]:
        return [whole]
    read = tokenizer.encode(text, add_special_tokens=False)
    read.truncate(room, stride=room // 4)
    # Each is joined by itself, since tokenizers sets the segment ids of a first part alone.
    return [tokenizer.post_process(asked, part) for part in (read, *read.overflowing)]


def text_tokens(window: Encoding) -> list[int]:
    """Return the positions in an input that hold the text, and not the question."""
    return [at for at, sequence in enumerate(window.sequence_ids) if sequence == 1]
