"""Finds names and numbers that a corrector invented: those that neither the scan nor its clean twin has."""

from collections import Counter
from functools import lru_cache
from itertools import pairwise
from typing import Any

import regex

from reticent.corpora.twins import Corpus
from reticent.text.alignment import align
from reticent.text.views import fold, readable, words

_NAME_OR_NUMBER = regex.compile(r"\p{N}+|(?<![\p{L}\p{M}])\p{Lu}[\p{L}\p{M}]{2,}")


def invented(text: str, ocr: str, clean: str) -> list[str]:
    """List the numbers and capitalised words of `text` that stand in neither `ocr` nor `clean`."""
    scan, twin = _vocabulary(ocr), _vocabulary(clean)
    return [word for word in _names_and_numbers(text) if fold(word) not in scan and fold(word) not in twin]


def corrected_text(corpus: Corpus, arm: str) -> dict[str, Any]:
    """Measure a corrected text itself: its error rate, and the names and numbers repaired or invented.

    Only documents that have a clean twin can be measured.
    """
    counts: Counter[str] = Counter()
    errors = {"ocr": 0.0, "corrected": 0.0}
    for id in sorted(corpus.corrected[arm].keys() & corpus.clean.keys()):
        text, ocr, clean = (side[id].text for side in (corpus.corrected[arm], corpus.ocr, corpus.clean))
        counts.update(twinned=1, characters=len(clean))
        for side, read in ("ocr", ocr), ("corrected", text):
            errors[side] += align(read, clean).error_rate() * len(clean)
        for word in _names_and_numbers(text):
            if fold(word) not in _vocabulary(ocr):
                verdict = "repaired" if fold(word) in _vocabulary(clean) else "invented"
                counts[f"{'numbers' if word.isnumeric() else 'names'}_{verdict}"] += 1
    size = counts["characters"]
    return {
        "documents": len(corpus.corrected[arm]),
        "twinned": counts["twinned"],
        "error_rates": {side: count / size for side, count in errors.items()} if size else None,
        **{
            kind: {verdict: counts[f"{kind}_{verdict}"] for verdict in ("repaired", "invented")}
            for kind in ("names", "numbers")
        },
    }


def _names_and_numbers(text: str) -> list[str]:
    return list(dict.fromkeys(_NAME_OR_NUMBER.findall(readable(text))))


@lru_cache(maxsize=8)
def _vocabulary(text: str) -> frozenset[str]:
    """Return a text's folded words, with neighbours joined and numbers parted from their units.

    A corrector that joins a split word, or parts "5km", has invented nothing.
    """
    found = words(text)
    parts = (part for word in found for part in regex.findall(r"\p{N}+|\P{N}+", word))
    return frozenset([*found, *parts, *map("".join, pairwise(found))])
