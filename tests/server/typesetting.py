"""Documents whose words have boxes on a blank page image."""

import re
from itertools import pairwise

from PIL import Image

from reticent import Document
from reticent.records.documents import Page, Story, WordBox

WIDTH, LINE = 2000, 30


def story(name, sentences):
    lines = (f"The {name.lower()} was spoken of on day {day}." for day in range(sentences))
    return f"THE {name} AFFAIR.\n\n" + "\n".join(lines)


def typeset(id, folder, stories, *, number=1, **details):
    """A page with those stories, in two columns of equal length."""
    text = "\n\n".join(stories)
    printed = list(re.finditer(r".*\n?", text))
    lines, boxes = len(printed) // 2 + 1, []
    for number_of_line, found in enumerate(printed):
        column, line = divmod(number_of_line, lines)
        left = 50 + column * WIDTH // 2
        for at, word in enumerate(re.compile(r"\S+").finditer(text, *found.span())):
            boxes.append(WordBox(*word.span(), left + at * 110, 50 + line * LINE, 100, 24))
    image, height = folder / f"{id.replace(':', '-')}.png", 100 + lines * LINE
    Image.new("L", (WIDTH // 4, height // 4), 230).save(image)
    page = Page(number, 0, len(text), WIDTH, height, image=str(image))
    bounds = pairwise([*map(text.index, stories), len(text)])
    headed = tuple(Story(*span, one.partition(".")[0]) for span, one in zip(bounds, stories, strict=True))
    return Document(id, text, "en", pages=(page,), words=tuple(boxes), stories=headed, **details)
