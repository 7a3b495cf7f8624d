"""Says whether one text is the same as another, an edit of it, or another scan of the same page.

The thresholds were set on newspapers' OCR against its corrected twins.
"""

import hashlib
import unicodedata
from enum import IntEnum

import numpy as np
import regex
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from reticent.text.alignment import align
from reticent.text.letters import BLANKED, figures, letters
from reticent.text.views import UNSPACED, readable

_LAYOUT = regex.compile(r"\s+|(?<=[\p{L}\p{M}])-\s*(?=\p{L})")
_WORD = regex.compile(rf"(?V1)[{UNSPACED}]{{1,3}}|[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]+")
_MARKS = regex.compile(r"\p{M}")
LONGEST_ALIGNED = 200_000
"""Texts of more characters are too costly to align whole."""
_KEPT = 0.7
"""The share of the old text's letters that a new version must still hold."""
_NAME = regex.compile(r"\b\p{Lu}(?:\p{Ll}{3,}|\p{Lu}{3,})\b")
_LONGEST_FORM = 1500
"""Up to this many letters, one name is enough to tell two texts apart."""


class Resemblance(IntEnum):
    """How a new text stands to an old one. Only `NONE` is false."""

    NONE = 0
    EDITED = 1
    """Most of the old text is in the new, but words or figures have given way to others."""
    RESCANNED = 2
    """It differs as two readings of one page do: in misread letters, and in lines that only one has."""


def wording(text: str) -> bytes:
    """Return a hash of a text that ignores its spaces, line breaks and hyphenation, and nothing else."""
    return hashlib.sha256(_LAYOUT.sub("", readable(text)).encode()).digest()[:16]


def overlap(one: str, other: str) -> float:
    """Return the share of the shorter text's runs of letters that the longer one has too."""
    codes = [side[side != BLANKED] for side in (letters(one).codes, letters(other).codes)]
    # Long texts share short runs by chance.
    width = 3 + len(str(max(map(len, codes)))) * 3 // 2
    if min(map(len, codes)) < width:
        return float(codes[0].tobytes() in codes[1].tobytes() or codes[1].tobytes() in codes[0].tobytes())
    runs = [np.unique(_runs(side, width)) for side in codes]
    return len(np.intersect1d(runs[0], runs[1], assume_unique=True)) / min(map(len, runs))


def resemblance(old: str, new: str) -> Resemblance:
    """Align two texts, and weigh the words that are misread against those that have given way to others."""
    if (shared := overlap(old, new)) < 0.1:
        return Resemblance.NONE
    if max(len(old), len(new)) > LONGEST_ALIGNED:
        return Resemblance.RESCANNED if shared > 0.5 and len(new) > _KEPT * len(old) else Resemblance.NONE
    old, new = readable(old), readable(new)
    alignment = align(old, new)
    partners = alignment.partners.tolist()
    kept = total = misread = other = dropped = 0
    for word in _WORD.finditer(old):
        total += len(word[0])
        places = [place for place in partners[word.start() : word.end()] if place >= 0]
        there = new[places[0] : places[-1] + 1] if places else ""
        if not there:
            dropped += 1
        elif Levenshtein.normalized_similarity(word[0].lower(), there.lower()) < 0.5:
            other += len(word[0]) > 2
        else:
            kept += len(word[0])
            other += _differs_in_marks(word[0], there)
            misread += there != word[0] and not (word[0].isdigit() or _differs_in_marks(word[0], there))
    if kept < _KEPT * total:
        return Resemblance.NONE
    added = sum(alignment.reverse[slice(*word.span())].max() < 0 for word in _WORD.finditer(new))
    ours, theirs = figures(old), figures(new)
    other += min(dropped, added) + Levenshtein.distance(ours, theirs) - abs(len(ours) - len(theirs))
    if 2 * other > misread or (
        total <= _LONGEST_FORM and _names_another(old, new) and _names_another(new, old)
    ):
        return Resemblance.EDITED
    return Resemblance.RESCANNED


def _names_another(text: str, other: str) -> bool:
    """Say whether a text has a name of which the other has no reading, as two copies of one form do."""
    words = {word.lower() for word in _WORD.findall(other)}
    string = letters(other).string
    return any(
        not process.extractOne(
            name.lower(), words, scorer=Levenshtein.normalized_similarity, score_cutoff=0.55
        )
        and fuzz.partial_ratio(letters(name).string, string) < 75
        for name in set(_NAME.findall(text))
    )


def _differs_in_marks(word: str, other: str) -> bool:
    """Say whether two words differ only in their marks. In Indic scripts those are the vowels."""
    one, two = (unicodedata.normalize("NFC", side) for side in (word, other))
    return one != two and _MARKS.sub("", one) == _MARKS.sub("", two)


def _runs(codes: np.ndarray, width: int) -> np.ndarray:
    """Return a hash of each run of `width` letters."""
    hashed = np.zeros(len(codes) - width + 1, np.int64)
    for offset in range(width):
        hashed = hashed * 1_000_003 + codes[offset : offset + len(hashed)]
    return hashed
