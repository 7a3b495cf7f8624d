"""A place that looks like the start of a story, and the sign by which it was found."""

from typing import Literal, NamedTuple

from reticent.ingest.stories.lines import Line

Sign = Literal[
    "start",
    "display",
    "headed dateline",
    "block heading",
    "heading",
    "dateline",
    "run-in",
    "case",
    "dash",
    "space",
]


class Opening(NamedTuple):
    """A place where a story may begin, with the sign of it and the start of its running text."""

    start: int
    body: int
    sign: Sign
    headline: str | None = None
    dated: bool = False
    heading: Line | None = None
    """The last line of the headings, whose type shows what a heading of the same rank looks like."""
    apart: bool = False
    """Whether the headings are a block of their own or have decks, as a subheading seldom has."""
