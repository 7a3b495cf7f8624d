"""Combines a document with what a second engine read in its regions, and keeps unsafe changes out."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from reticent.ingest.rereading.choosing import Choice, Chooser, Vocabulary, zipf
from reticent.ingest.rereading.differences import Comparison, Difference, compare, words_of
from reticent.ingest.rereading.regions import Region
from reticent.models.ocr_engines import Reading
from reticent.records.boxes import Box, overlap, words_in
from reticent.records.documents import Document, Span
from reticent.runtime.errors import InputError

_CONTEXT = 30
"""Characters on each side that stay as they are, since corrections and removals are placed by them."""
_SAME_PRINT = 0.25
"""The least share of an image's letters in words that both engines read much alike.

On the `train` pages it is 0.78 or more with the right image, and 0.08 or less with that of another page.
"""
_FEW_LETTERS = 100
"""So short a part of a longer document is too little to judge its image by."""
_EVERYDAY = 4.0
"""The Zipf frequency from which a word in lower case gives away nothing that was redacted."""


class Protected(NamedTuple):
    """What a rereading must leave alone."""

    corrected: Sequence[Span] = ()
    removed: Sequence[Span] = ()
    is_redacted: bool = False
    """Whether words were redacted. They are not kept, so any new name, number or rare word may be one."""


def comparisons(document: Document, read: Sequence[tuple[Region, Reading]]) -> list[Comparison]:
    """Compare each region's text with its second reading, whose boxes are in the page's unit."""
    found, has_long_s = [], "ſ" in document.text
    for region, reading in read:
        text = reading.text if has_long_s else reading.text.replace("ſ", "s")
        first = words_of(document.text, region.span, words_in(document, region.span))
        found.append(compare(document.text, first, text, words_of(text, Span(0, len(text)), reading.words)))
    return found


def choose(
    document: Document, read: Sequence[tuple[Region, Reading]], archive: Vocabulary, protected: Protected
) -> list[Choice]:
    """Decide every difference between the readings. Raises `InputError` if an image shows something else."""
    compared = comparisons(document, read)
    _check_images([region for region, _ in read], compared)
    removed, corrected = _around(protected.removed), _around(protected.corrected)
    choices = []
    for difference, probability, wins in Chooser(compared, document.language, archive).choices():
        place = range(difference.span.start, difference.span.end + 1)
        if removed.isdisjoint(place) and (not protected.is_redacted or _is_everyday(document, difference)):
            takes_second = wins and corrected.isdisjoint(place) and _fits(document, difference)
            choices.append(Choice(difference, probability, takes_second))
    return choices


def _around(spans: Sequence[Span]) -> set[int]:
    return {at for start, end in spans for at in range(start - _CONTEXT, end + _CONTEXT)}


def _is_everyday(document: Document, difference: Difference) -> bool:
    words = [word.text for word in difference.second]
    return all(one.isalpha() and one.islower() and zipf(one, document.language) >= _EVERYDAY for one in words)


def _fits(document: Document, difference: Difference) -> bool:
    """Say whether the second reading is of the same print, and takes away no word or line break."""
    first, second, (start, end), other = difference
    if not second or "\n" in other + document.text[start:end]:
        return False
    old, new = ([Box(*word.box[2:6]) for word in side if word.box] for side in (first, second))
    # Words may have been lined up wrongly. Their boxes show that, or else their letters.
    return any(overlap(one, box) for one in old for box in new) if old and new else difference.is_alike


def _check_images(regions: Sequence[Region], compared: Sequence[Comparison]) -> None:
    """Refuse an image that is illegible or of another page, whose words would replace the right ones."""
    alike: Counter[str | None] = Counter()
    letters: Counter[str | None] = Counter()
    for region, (agreed, differences) in zip(regions, compared, strict=True):
        same = [*agreed, *(word for one in differences if one.is_alike for word in one.first)]
        unlike = [word for one in differences if not one.is_alike for word in one.first]
        alike[region.page.image] += sum(len(word.text) for word in same)
        letters[region.page.image] += sum(len(word.text) for word in same + unlike)
    for image, count in letters.items():
        if alike[image] < _SAME_PRINT * count and count >= min(_FEW_LETTERS, letters.total()):
            raise InputError(
                f"The engine found next to nothing of this text on {image}. Check that the image is upright "
                "and shows this page, or name its languages with --ocr-languages."
            )
