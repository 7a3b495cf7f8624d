"""Expands a question's words to historical spellings, inflections and the parts of compounds."""

import re
from functools import cached_property

from reticent.index.index import Index
from reticent.retrieval.query import Forms
from reticent.retrieval.retriever import Retriever

# Modern spelling, and what older print has in its place. Accents and old letters are already folded away.
_OLDER = [
    (re.compile(modern), old)
    for modern, old in (
        ("t(?!h)", "th"),  # Thaler
        ("ei", "ey"),  # seyn
        ("ier(?=[etu])", "ir"),  # regiren
        ("k(?=[aoulrt])", "c"),  # Canton
        ("z(?=[ei])", "c"),  # Centner
        ("(?<=[aeiou])t(?=$|e)", "dt"),  # todt
        ("nis$", "niss"),  # Zeugniss
        ("^([aou])", r"\1e"),  # Oesterreich
        ("ai(?=s$|t$|ent$|se|bl|tr)", "oi"),  # étoit
        ("(?<=[ae]n)ts$", "s"),  # enfans
        ("i$", "y"),  # roy
        ("ic$", "ick"),  # publick
        ("or(?=s?$|ed$)", "our"),  # governour
        ("^(to|any|every|some)(?=...)", r"\1 "),  # to-day
        ("j", "x"),  # México
        ("cu(?=[ae])", "qu"),  # quando
    )
]
_STEM, _PART = 5, 4
_INFLECTED, _IN_COMPOUND, _PART_OF = 0.85, 0.7, 0.5


class Spelling(Retriever):
    """Adds each informative word's older spellings, its stem, and the two words that it may be made of."""

    @cached_property
    def forms(self) -> Forms:
        index, words = self.query.index, filter(str.isalpha, self.query.informative)
        return {word: _parts(word, index) | _stems(word) | _older(word, index) for word in words}


def _older(word: str, index: Index) -> dict[str, float]:
    """Return the spellings that the rules of `_OLDER` make of a word, if the archive holds them."""
    forms = {word}
    for modern, old in _OLDER:
        each = {word[: at.start()] + at.expand(old) + word[at.end() :] for at in modern.finditer(word)}
        if len(forms) < 32:
            each |= {modern.sub(old, form) for form in forms}
        forms |= each
    return {
        f" {form} ": 1.0 for form in sorted(forms - {word}) if all(map(index.word_frequency, form.split()))
    }


def _stems(word: str) -> dict[str, float]:
    """Return a word without its last few letters, as the start of another word or as any part of one."""
    if len(word) < _STEM:
        return {}
    stem = word[: max(_STEM, len(word) - 2 - (len(word) > 9))]
    return {stem: _IN_COMPOUND, f" {stem}": _INFLECTED}


def _parts(word: str, index: Index) -> dict[str, float]:
    """Return the two commonest words that make up a compound. A linking letter may stand between them."""
    if len(word) < 2 * _PART + 1:
        return {}
    divisions = [
        (word[: at - link], word[at:]) for at in range(_PART, len(word) - _PART + 1) for link in (0, 1)
    ]
    support = {parts: min(map(index.word_frequency, parts)) for parts in divisions if len(parts[0]) >= _PART}
    best = max(support, key=support.__getitem__)
    return dict.fromkeys(best, _PART_OF) if support[best] > 1 else {}
