"""Small pages whose images show their words as black bars."""

import re

from PIL import Image, ImageDraw

from reticent.records.documents import Document, Page, WordBox

LETTER, LINE = 10, 30


def boxes(text, confidence=None):
    """Every word's box, as if each character were equally wide."""
    words = []
    for word in re.finditer(r"\S+", text):
        column = word.start() - text.rfind("\n", 0, word.start())
        place = LETTER * column, LINE * (1 + text.count("\n", 0, word.start())), LETTER * len(word[0]), 20
        words.append(WordBox(*word.span(), *place, confidence))
    return tuple(words)


def page(id, text, folder=None, **details):
    """A document with word boxes. Given a folder, it has an image there."""
    size = 1000, LINE * (text.count("\n") + 3)
    if folder:
        image = Image.new("L", size, "white")
        for _, _, x, y, width, height, _ in boxes(text):
            ImageDraw.Draw(image).rectangle((x, y, x + width, y + height), "black")
        image.save(folder / f"{id}.png")
    pages = (Page(1, 0, len(text), *size, image=str(folder / f"{id}.png") if folder else "none.png"),)
    return Document(id, text, "en", pages=pages, words=boxes(text), **details)
