"""Finds which way up a scan lies, by how much of it can be read each way."""

from collections.abc import Callable
from statistics import median

from PIL import Image

from reticent.ingest.pages.page_text import PageText, Word
from reticent.ingest.pages.reading_order import turn_words

_SURE = 0.75
"""The confidence from which a word counts as read."""
_SHORTEST_WORD, _FEWEST_LETTERS = 3, 12
_SAMPLE = 1400
"""The side in pixels of the square that is tried each way up. It holds a few dozen words."""


def read_upright(image: Image.Image, read: Callable[[Image.Image], PageText]) -> PageText:
    """Read a scan, and try it the other ways up if most of it is unreadable as it lies.

    `read` is the OCR engine. The boxes of the result fit the image as it was given.
    """
    page = read(image)
    if 2 * _letters_read(page) > sum(len(word[1]) for word in page.words):
        return page
    sample = _sample(image, page)
    scores = [_letters_read(read(_turned(sample, turns))) for turns in range(4)]
    turns = scores.index(max(scores))
    if scores[turns] < max(2 * scores[0], _FEWEST_LETTERS):
        return page
    upright = read(turned := _turned(image, turns))
    if _letters_read(upright) <= _letters_read(page):
        return page
    turn_words(upright, turned.size, -turns % 4)
    upright.width, upright.height = image.size
    return upright


def is_read(word: Word) -> bool:
    """Say whether the engine is sure of a word, and it is long enough not to be a speck."""
    _, text, box = word
    return bool(box and (box[4] or 0) >= _SURE and sum(map(str.isalnum, text)) >= _SHORTEST_WORD)


def _letters_read(page: PageText) -> int:
    return sum(len(word[1]) for word in page.words if is_read(word))


def _sample(image: Image.Image, page: PageText) -> Image.Image:
    """Cut out the square around the middle of what looks like print."""
    corners = [box[:2] for _, _, box in page.words if box] or [(image.width / 2, image.height / 2)]
    left, top = (
        int(max(0, min(median(along) - _SAMPLE / 2, side - _SAMPLE)))
        for along, side in zip(zip(*corners, strict=True), image.size, strict=True)
    )
    return image.crop((left, top, min(left + _SAMPLE, image.width), min(top + _SAMPLE, image.height)))


def _turned(image: Image.Image, turns: int) -> Image.Image:
    """Turn an image clockwise by this many quarter turns."""
    return image.rotate(-90 * turns, expand=True)
