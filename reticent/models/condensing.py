"""Shortens a passage for the embedder, whose cost is by the token. Lexical search still has every word."""

import math

from tokenizers import Encoding

_LONGEST_WORD = 8
"""The most tokens in a word. Text without spaces is taken in pieces of this many."""
_LENGTH_WEIGHT, _FULL_LENGTH = 0.6, 6
"""How much long tokens count, and up to what length: OCR breaks words into short ones. Tuned on `train`."""


def condensed(text: str, encoding: Encoding, room: int) -> str:
    """Keep the rarest words of a text that fit in `room` tokens, in their order.

    A vocabulary lists its commonest tokens first, so a token's id tells how rare it is.
    """
    if len(encoding) <= room:
        return text
    words: list[list[tuple[int, int, int]]] = []
    for id, (start, end) in zip(encoding.ids, encoding.offsets, strict=True):
        if any(map(str.isalnum, text[start:end])):
            goes_on = words and words[-1][-1][2] >= start and not text[start].isspace()
            if not goes_on or len(words[-1]) == _LONGEST_WORD:
                words.append([])
            words[-1].append((id, start, end))
    written = [text[word[0][1] : word[-1][2]].strip() for word in words]

    def informativeness(at: int) -> float:
        rarity = sum(math.log(id + 1) for id, _, _ in words[at]) / len(words[at])
        return rarity + _LENGTH_WEIGHT * min(len(written[at]) / len(words[at]), _FULL_LENGTH)

    kept: dict[str, int] = {}
    for at in sorted(range(len(words)), key=informativeness, reverse=True):
        if len(words[at]) <= room and written[at] not in kept:
            kept[written[at]], room = at, room - len(words[at])
    return " ".join(sorted(kept, key=kept.__getitem__))
