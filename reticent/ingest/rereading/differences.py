"""Lines two readings of a region up word by word, and finds where they differ."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import regex
from rapidfuzz.distance import Levenshtein

from reticent.records.documents import Span, WordBox
from reticent.text.views import UNSPACED, readable

# Signs that print hardly has are letters that OCR failed on, so they belong to their word.
_DEBRIS = r"\^<>{}\\|~■•#_"
_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]"
_WORD = regex.compile(
    rf"(?V1)[{UNSPACED}]\p{{M}}*|[{_DEBRIS}]*+{_LETTER}(?:{_LETTER}|[{_DEBRIS}]|(?<=\d)[.,](?=\d))*"
)
HYPHENS = r"\-¬=⸗‐\u00ad"
_BROKEN = regex.compile(rf"[^\n]{{0,3}}[{HYPHENS}][^\n]{{0,3}}\n[^\n]{{0,3}}")
_SHARED = 0.4
"""The share of the shorter word's letters from which two words are readings of the same print."""


class Word(NamedTuple):
    """A word of one reading, without the punctuation around it."""

    start: int
    end: int
    text: str
    """With modern letters, so that a long s or another form of an umlaut makes no difference."""
    box: WordBox | None
    before: str = ""
    """The first part of the word, if this is what follows a hyphen at the end of a line."""
    after: str = ""
    """The rest of the word, if this is what stands before such a hyphen."""

    @property
    def whole(self) -> str:
        """The word with its parts on the lines before and after."""
        return self.before + self.text + self.after


class Difference(NamedTuple):
    """Words of the first reading, and the other words that the second has for the same print, if any."""

    first: Sequence[Word]
    second: Sequence[Word]
    span: Span
    """Where it stands in the first reading."""
    other: str
    """The second reading as the engine wrote it."""

    @property
    def similarity(self) -> float:
        """The share of letters that the two readings have in common, whatever their case."""
        return Levenshtein.normalized_similarity(joined(self.first).lower(), joined(self.second).lower())

    @property
    def is_alike(self) -> bool:
        """Whether they have at least half in common, as two readings of the same print mostly do."""
        return self.similarity >= 0.5


class Comparison(NamedTuple):
    """The two readings of one region."""

    agreed: list[Word]
    differences: list[Difference]


def joined(words: Sequence[Word]) -> str:
    """Return the words with a space between each two."""
    return " ".join(word.text for word in words)


def words_of(text: str, span: Span, boxes: Sequence[WordBox]) -> list[Word]:
    """Return the words in that span of a text, each with the box in which it begins."""
    words, at = [], 0
    for found in _WORD.finditer(text, *span):
        while at < len(boxes) and boxes[at].end <= found.start():
            at += 1
        box = boxes[at] if at < len(boxes) and boxes[at].start < found.end() else None
        words.append(Word(found.start(), found.end(), readable(found[0]), box))
    for at, (word, following) in enumerate(pairwise(words)):
        if following.text[0].islower() and _BROKEN.fullmatch(text, word.end, following.start):
            words[at] = words[at]._replace(after=following.text)
            words[at + 1] = following._replace(before=word.text)
    return words


def compare(text: str, first: Sequence[Word], other_text: str, second: Sequence[Word]) -> Comparison:
    """Compare the words of a document's `text` with those that another engine read in the same region.

    Words that only the other engine has are left out, since nearly all of them are specks.
    """
    comparison = Comparison([], [])
    for ours, theirs in (group for group in _groups(text, first, other_text, second) if group[0]):
        span = Span(ours[0].start, ours[-1].end)
        other = other_text[theirs[0].start : theirs[-1].end] if theirs else ""
        if readable(text[slice(*span)]) == readable(other):
            comparison.agreed.extend(ours)
        else:
            comparison.differences.append(Difference(ours, theirs, span, other))
    return comparison


def _groups(
    text: str, first: Sequence[Word], other_text: str, second: Sequence[Word]
) -> Iterator[tuple[Sequence[Word], Sequence[Word]]]:
    """Cover both readings with the smallest groups of words that belong together."""
    i = j = 0
    for start, end, other_start, other_end in [
        *_linked(text, first, other_text, second),
        (len(first), len(first), len(second), len(second)),
    ]:
        yield from _parted(first[i:start], second[j:other_start])
        yield from _parted(first[start:end], second[other_start:other_end], linked=True)
        i, j = end, other_end


def _linked(text: str, first: Sequence[Word], other_text: str, second: Sequence[Word]) -> list[list[int]]:
    """Find the runs of words that share letters. Each is its start and end in one reading, then the other."""
    (letters, owners), (other_letters, other_owners) = _letters(text, first), _letters(other_text, second)
    shared: Counter[tuple[int, int]] = Counter()
    for a, b, size in Levenshtein.opcodes(letters, other_letters).as_matching_blocks():
        shared.update(zip(owners[a : a + size], other_owners[b : b + size], strict=True))
    runs: list[list[int]] = []
    for (i, j), count in shared.items():
        if min(i, j) < 0 or count < _SHARED * min(len(first[i].text), len(second[j].text)):
            continue
        if runs and (i < runs[-1][1] or j < runs[-1][3]):
            runs[-1][1], runs[-1][3] = i + 1, j + 1
        else:
            runs.append([i, i + 1, j, j + 1])
    return runs


def _letters(text: str, words: Sequence[Word]) -> tuple[str, list[int]]:
    """Give the letters to align, and the word that each is in. A line's end counts for several letters."""
    pieces, owners = [], []
    for at, word in enumerate(words):
        gap = " \n\n " if at and "\n" in text[words[at - 1].end : word.start] else " "
        pieces += [gap, lower := word.text.lower()]
        owners += [-1] * len(gap) + [at] * len(lower)
    return "".join(pieces), owners


def _parted(
    first: Sequence[Word], second: Sequence[Word], *, linked: bool = False
) -> Iterator[tuple[Sequence[Word], Sequence[Word]]]:
    """Part a group where it can be: at a word that both have, and word by word if nothing links them."""
    if len(first) + len(second) > 2:
        ours, theirs = ([word.text for word in words] for words in (first, second))
        if same := next((word for word in ours if len(word) > 1 and word in theirs), None):
            i, j = ours.index(same), theirs.index(same)
            yield from _parted(first[:i], second[:j], linked=linked)
            yield first[i : i + 1], second[j : j + 1]
            yield from _parted(first[i + 1 :], second[j + 1 :], linked=linked)
            return
    if first and second and (linked or (len(first) != len(second) and len(first) + len(second) <= 4)):
        yield first, second
    else:
        yield from ((first[at : at + 1], second[at : at + 1]) for at in range(max(len(first), len(second))))
