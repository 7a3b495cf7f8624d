"""Documents whose words have boxes on a blank page image."""

import re

from PIL import Image

from reticent import Document
from reticent.records.documents import Page, WordBox

WIDTH, LINE, WORDS_A_LINE = 2000, 30, 8


def story(name, sentences):
    return f"THE {name} AFFAIR.\n\n" + f"The {name.lower()} was spoken of at length. " * sentences


def typeset(id, folder, stories, *, number=1, **details):
    """A page with those stories, in two columns of equal length."""
    text = "\n\n".join(stories)
    words = list(re.finditer(r"\S+", text))
    lines = len(words) // (2 * WORDS_A_LINE) + 1
    boxes = []
    for at, word in enumerate(words):
        column, line = divmod(at // WORDS_A_LINE, lines)
        x = 50 + column * WIDTH // 2 + at % WORDS_A_LINE * 110
        boxes.append(WordBox(*word.span(), x, 50 + line * LINE, 100, 24))
    image, height = folder / f"{id.replace(':', '-')}.png", 100 + lines * LINE
    Image.new("L", (WIDTH // 4, height // 4), 230).save(image)
    page = Page(number, 0, len(text), WIDTH, height, image=str(image))
    return Document(id, text, "en", pages=(page,), words=tuple(boxes), **details)
