"""Decides whether a heading may name a story. No headline is better than another story's."""

import re
from collections.abc import Iterable

from reticent.ingest.stories.heading_text import dateline, legible_heading, name_similarity, names_paper
from reticent.ingest.stories.lines import Line
from reticent.ingest.stories.openings import Opening
from reticent.text.running_text import shared

_LONGEST_STORY = 8000
"""A longer story too often hides the start of another."""
_LEAST_SHARED = 0.15
"""Text after a break must share this many of its words with the story so far to count as the same matter."""
_RUN_ON = re.compile(r"[.,] ?(?:[—–]|--?)")
_YEAR = re.compile(r"\b(?:1[5-9]|20)\d\d\b")
_LONG_WORD = re.compile(r"[^\W\d_]{4,}")


def is_masthead(title: str, publication: str | None) -> bool:
    """Say whether a title is only the paper's name, allowing for OCR errors."""
    return name_similarity(title, publication) > 0.7


def breaks(lines: list[Line], openings: Iterable[Opening]) -> list[int]:
    """Return the places where a story might begin unnoticed: every opening, heading and blank space."""
    marked = {line.start for line in lines if line.kind == "heading" or (line.spaced and line.above > 0.5)}
    return sorted(marked | {opening.start for opening in openings})


def headline(opening: Opening, end: int, inner: list[int], text: str, publication: str | None) -> str | None:
    """Return the opening's heading if it is legible and very likely belongs to all the text up to `end`.

    `inner` holds the breaks within that text. A credit that names the paper and a date are no headlines.
    """
    heading = opening.headline and legible_heading(_RUN_ON.split(opening.headline)[0])
    if not heading or end - opening.start > _LONGEST_STORY:
        return None
    is_date = dateline(f"{heading}.") or (_YEAR.search(heading) and len(_LONG_WORD.findall(heading)) < 3)
    if is_date or names_paper(heading, publication):
        return None
    # Under display type and decks, a break is most often a subheading.
    least = _LEAST_SHARED / 2 if opening.sign == "display" else _LEAST_SHARED
    for at in inner:
        after = text[at : min(at + 600, end)]
        if len(after) > 80 and shared(text[opening.start : at], after) < least:
            return None
    return heading
