"""Strips a word of the spelling habits of its language and century."""

import re
from functools import lru_cache

_CYRILLIC = dict(
    zip(
        "абвгдежзиклмнопрстуфхцчшщыэюяіѣ",
        "a b v g d e j s i k l m n o p r s t u f h ts ch sh sh i e u a i e".split(),  # noqa: SIM905
        strict=True,
    )
)
_LATIN = str.maketrans(_CYRILLIC | {"ь": "", "ъ": ""})
_SAME = {"ph": "f", "th": "t", "qu": "c", "sch": "sh", "ou": "u", "ae": "e", "oe": "e"}
_SAME |= {"k": "c", "z": "c", "y": "i", "w": "v"}
_HABITS = re.compile("|".join(_SAME))
_DOUBLED = re.compile(r"([^\W\d])\1")


@lru_cache(maxsize=1 << 16)
def skeleton(word: str) -> str:
    """Return what is left of a folded word: "kommission" and "commission" both give "comision"."""
    return _DOUBLED.sub(r"\1", _HABITS.sub(lambda habit: _SAME[habit[0]], word.translate(_LATIN)))
