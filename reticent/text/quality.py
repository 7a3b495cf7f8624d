"""An estimate of how well OCR read a text, from the shapes of its words. It needs no dictionary."""

from functools import lru_cache

import regex

from reticent.text.views import readable

_EDGE = r"""[\p{Ps}\p{Pe}\p{Pi}\p{Pf}\p{Pd}\p{Sc}"'.,;:!?…¿¡%°&/،؛؟。，、]"""
_PART = (
    r"(?:(?:Ma?c)?\p{Lu}?[\p{Ll}\p{M}]+|\p{Lu}[\p{Lu}\p{M}]*|[\p{Lo}\p{Lm}\p{M}]+"
    r"|\p{N}+(?:st|nd|rd|th|[sdehm]|er|re|me|te[nr]?)?)"
)
_SOUND = regex.compile(
    rf"{_EDGE}{{0,4}}(?:{_PART}(?:(?:[-–—'’./]|\.[-—]|(?<=\d)[,:](?=\d)){_PART}){{0,6}})?{_EDGE}{{0,4}}"
)
_UNSAYABLE = regex.compile(
    r"(\p{Ll})\1\1(?<!iii|xxx)|\b[b-df-hj-np-tv-xz]{4,}\b|\p{Latin}\p{Cyrillic}|\p{Cyrillic}\p{Latin}"
)


@lru_cache(maxsize=1 << 17)
def is_garbled(word: str) -> bool:
    """Whether what stands between two spaces has a shape that print does not: `184Ü`, `DlSPArt`, `t^e`."""
    return not _SOUND.fullmatch(word) or bool(_UNSAYABLE.search(word))


def quality(text: str) -> float:
    """The share of words with a sound shape. It misses errors that leave one, such as `tbe`."""
    words = readable(text).split()
    return round(1 - sum(map(is_garbled, words)) / len(words), 3) if words else 1.0
