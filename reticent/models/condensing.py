"""Shortens a passage for the embedder, whose cost is by the token. Lexical search still has every word."""

import math

from tokenizers import Encoding

_LONGEST_WORD = 8
"""Tokens. Text without spaces is taken in pieces of this many."""
_WHOLENESS, _WHOLE = 0.6, 6
"""Set on `train` questions: a word of long tokens is likelier real than one that OCR broke up."""


def condensed(text: str, encoding: Encoding, room: int) -> str:
    """Rare words first. A vocabulary lists its commonest tokens first, so an id tells how rare one is."""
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

    def worth(at: int) -> float:
        rarity = sum(math.log(id + 1) for id, _, _ in words[at]) / len(words[at])
        return rarity + _WHOLENESS * min(len(written[at]) / len(words[at]), _WHOLE)

    kept: dict[str, int] = {}
    for at in sorted(range(len(words)), key=worth, reverse=True):
        if len(words[at]) <= room and written[at] not in kept:
            kept[written[at]], room = at, room - len(words[at])
    return " ".join(sorted(kept, key=kept.__getitem__))
