"""Reads back a text that a browser has edited, without the changes that the browser itself made to it."""

import re
from collections import Counter

from rapidfuzz.distance import Indel

_BREAK = re.compile(r"\r\n?|\n")
_CHARACTER = re.compile(r"\r\n|.", re.DOTALL)


def as_edited(original: str, sent: str) -> str:
    """Return the original with the edits in `sent`. A new line break takes the original's usual form.

    A browser sends every line break as CR LF, and every NUL as U+FFFD.
    """
    characters = _CHARACTER.findall(original)
    shown, typed = _BREAK.sub("\n", original).replace("\0", "\ufffd"), _BREAK.sub("\n", sent)
    ((usual, _),) = Counter(_BREAK.findall(original) or ["\n"]).most_common(1)
    return "".join(
        "".join(characters[i:last_i]) if tag == "equal" else typed[j:last_j].replace("\n", usual)
        for tag, i, last_i, j, last_j in Indel.opcodes(shown, typed).as_list()
    )
