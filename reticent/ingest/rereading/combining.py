"""Combines a document with what a second engine read in its regions."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reticent.ingest.rereading.choosing import Choice, Chooser
from reticent.ingest.rereading.differences import Comparison, Difference, compare, words_of
from reticent.ingest.rereading.lexicon import Lexicon, Vocabulary
from reticent.ingest.rereading.regions import Region
from reticent.models.ocr_engines import Reading
from reticent.records.boxes import Box, overlap, words_in
from reticent.records.documents import Document, Span
from reticent.runtime.errors import InputError
from reticent.text.views import WORD

_CONTEXT = 30
"""Characters on each side that stay as they are, since corrections and removals are placed by them."""
_LEGIBLE = 0.15
"""The least share of the words that the second engine must confirm, or read as words of the language."""
_EVERYDAY = 4.0


class Protected(NamedTuple):
    """What a rereading must leave alone."""

    corrected: Sequence[Span] = ()
    removed: Sequence[Span] = ()
    is_redacted: bool = False
    """Whether words were redacted. They are not kept, so any new name, number or rare word may be one."""


def comparisons(document: Document, read: Sequence[tuple[Region, Reading]]) -> list[Comparison]:
    """Compare each region's text with its second reading, whose boxes are in the page's unit."""
    found, old_s = [], "ſ" in document.text
    for region, reading in read:
        text = reading.text if old_s else reading.text.replace("ſ", "s")
        first = words_of(document.text, region.span, words_in(document, region.span))
        second = words_of(text, Span(0, len(text)), reading.words)
        found.append(compare(document.text, first, text, second) if first else Comparison([], []))
    return found


def choose(
    document: Document, read: Sequence[tuple[Region, Reading]], archive: Vocabulary, protected: Protected
) -> list[Choice]:
    """Decide every difference between the readings. Raises `InputError` if the engine could read nothing."""
    compared = comparisons(document, read)
    chooser = Chooser(compared, document.language, archive)
    _check_legible(compared, chooser.lexicon)
    removed, corrected = set(_around(protected.removed)), set(_around(protected.corrected))
    choices = []
    for choice in chooser.choices():
        difference = choice.difference
        place = range(difference.span.start, difference.span.end + 1)
        if not removed.isdisjoint(place) or (
            protected.is_redacted and not _is_everyday(difference, chooser.lexicon)
        ):
            continue
        edit = choice.takes_second and corrected.isdisjoint(place) and _fitted(document, difference)
        choices.append(Choice(edit or difference, choice.probability, bool(edit)))
    return choices


def _around(spans: Sequence[Span]) -> Iterator[int]:
    return (at for start, end in spans for at in range(start - _CONTEXT, end + _CONTEXT))


def _is_everyday(difference: Difference, lexicon: Lexicon) -> bool:
    words = [word.text for word in difference.second]
    return all(word.isalpha() and word.islower() and lexicon.zipf(word) >= _EVERYDAY for word in words)


def _fitted(document: Document, difference: Difference) -> Difference | None:
    """The difference as an edit, unless that would lose a word or a line break, or put words out of place."""
    first, second, (start, end), other = difference
    if not second or "\n" in other + document.text[start:end]:
        return None
    own, boxes = ([Box(*word.box[2:6]) for word in side if word.box] for side in (first, second))
    if not first:
        return _addition(document, difference, boxes[0]) if boxes else None
    # Where both readings have boxes they must meet, or the words were lined up wrongly.
    meet = not (own and boxes) or any(overlap(one, box) for one in own for box in boxes)
    return difference if meet else None


def _addition(document: Document, difference: Difference, box: Box) -> Difference | None:
    """Put a word that the first engine lacks beside its neighbour on the line, if its place is empty."""
    at, level = difference.span.start, box.y + box.height / 2
    near = words_in(document, Span(at - 1000, at + 1000))
    middle = Box(box.x + box.width / 3, box.y + box.height / 3, box.width / 3, box.height / 3)
    if any(overlap(middle, Box(*word[2:6])) for word in near):
        return None
    before, after = (
        [word for word in near if word.start < at][-1:],
        [word for word in near if word.start > at][:1],
    )
    places = [word.end for word in before if word.x < box.x and word.y < level < word.y + word.height]
    places += [
        word.start for word in after if before and box.x < word.x and word.y < level < word.y + word.height
    ]
    if not places or WORD.search(document.text, at, places[0]):
        return None
    return difference._replace(span=Span(places[0], places[0]))


def _check_legible(compared: Sequence[Comparison], lexicon: Lexicon) -> None:
    differences = [one for comparison in compared for one in comparison.differences]
    agreed = sum(len(comparison.agreed) for comparison in compared)
    sound = sum(
        len(word.text) > 3 and lexicon.zipf(word.text) > 0 for one in differences for word in one.second
    )
    if agreed + sound < _LEGIBLE * (agreed + sum(len(one.first) for one in differences)):
        raise InputError(
            "The engine could read next to nothing on its image. Check that the image is upright and shows "
            "this text, or name its languages with --ocr-languages."
        )
