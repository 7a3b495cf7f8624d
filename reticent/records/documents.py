"""Documents and their parts. Every offset counts code points in the stored text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise
from typing import Any, Literal, NamedTuple

from reticent.records.disputes import DisputedWord

SURROUNDINGS = 2000
"""Characters. Nine in ten newspaper items end within this of their first passage."""


class Span(NamedTuple):
    start: int
    end: int


Shares = tuple[float, float, float, float]
"""A part of an image: its left, top, right and bottom, from 0 to 1."""
WHOLE_IMAGE: Shares = 0, 0, 1, 1


class Story(NamedTuple):
    """What a reader would call one item: an article, a paragraph of news, one case in a court report."""

    start: int
    end: int
    headline: str | None = None
    """With None the story is cited under the document's title, and with an empty string under no title."""


def moved(stories: Sequence[Story], starts: Sequence[int], text: str) -> tuple[Story, ...]:
    """Fit stories to another text, given where each starts there. One with no text left is dropped."""
    bounds = pairwise([*accumulate([0, *starts[1:]], max), len(text)])
    placed = (Story(*span, story.headline) for story, span in zip(stories, bounds, strict=True))
    return tuple(story for story in placed if story.start < story.end)


class ImageService(NamedTuple):
    """What a delivery says of a remote image: the IIIF Image API's version and level, and its pixels."""

    version: int = 0
    """0 for a plain picture."""
    level: int = 0
    width: int | None = None
    height: int | None = None


@dataclass(frozen=True, slots=True)
class Page:
    """A stretch of a document's text that lies on one page. A document may return to a page."""

    number: int
    start: int
    end: int
    width: float | None = None
    height: float | None = None
    unit: Literal["pixel", "mm10", "inch1200", "point"] = "pixel"
    image: str | None = None
    """An absolute path, or the address of a IIIF or other remote image."""
    service: ImageService | None = None
    covered: tuple[Shares, ...] = ()
    """Where removed words stand on the image, which must not be shown there. The archive fills this in."""


class WordBox(NamedTuple):
    """Where a stretch of text stands, from the top left of the page that holds `start`, in its unit."""

    start: int
    end: int
    x: float
    y: float
    width: float
    height: float
    confidence: float | None = None
    """The OCR engine's own, from 0 to 1."""


class Dispute(NamedTuple):
    """A word of a text that two OCR engines read differently. The text holds the reading that was taken."""

    start: int
    end: int
    other: str
    """The reading that was not taken. It is empty if the other engine read nothing there."""
    doubt: float = 0.5
    """The estimated probability that the other reading is the better of the two."""


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    text: str
    language: str | None = None
    date: str | None = None
    """ISO form, as precise as the source: `1887`, `1887-03-21`, the guess `1887~`, the range `1887/1889`."""
    publication: str | None = None
    title: str | None = None
    extra: Mapping[str, Any] = field(default_factory=dict)
    """Other fields of the source, as JSON values. Export gives them back."""
    pages: tuple[Page, ...] = ()
    words: tuple[WordBox, ...] = ()
    cuts: tuple[Span, ...] | None = None
    """Passage bounds to use instead of cutting: how a twin gets the same passages as its OCR text."""
    version: int = 0
    """Given by the store, from 1."""
    stories: tuple[Story, ...] | None = None
    """Stories to use instead of finding them. Like `cuts`, they give a twin the bounds of its OCR text."""
    disputes: tuple[Dispute, ...] = ()
    """The words on which the engines differed when its scan was read again, in order and not overlapping."""


@dataclass(frozen=True, slots=True)
class Passage:
    """`text` is `document.text[start:end]` in that version."""

    document: str
    version: int
    start: int
    end: int
    text: str
    language: str | None = None
    date: str | None = None
    publication: str | None = None
    title: str | None = None
    """Its story's headline, or else its document's title."""
    quality: float | None = None
    """Estimated share of words that OCR left intact."""
    story: Span | None = None
    """The story that it was cut from. None means the whole document."""
    before: str = field(default="", repr=False)
    after: str = field(default="", repr=False)
    """Its story's text on either side, as far as readers read on."""
    lead: str = field(default="", repr=False)
    """Where its story began in another document: the text there. It can be read, but not quoted."""
    disputes: tuple[DisputedWord, ...] = field(default=(), repr=False)
    """The disputed names and numbers in it and in its surroundings."""

    @property
    def reach(self) -> Span:
        """The span of the document that it covers with its surroundings."""
        return Span(self.start - len(self.before), self.end + len(self.after))

    def amid(self, document: str) -> "Passage":
        """Add its surroundings from its document's text."""
        first, last = self.story or Span(0, len(document))
        before = document[max(self.start - SURROUNDINGS, first) : self.start]
        return replace(self, before=before, after=document[self.end : min(self.end + SURROUNDINGS, last)])
