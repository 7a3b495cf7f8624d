"""Documents and their parts. Every offset counts code points in the stored text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise
from typing import Any, Literal, NamedTuple

from reticent.records.disputes import DisputedWord

SURROUNDINGS = 2000
"""The characters on each side of a passage that a reader may read.

Nine in ten newspaper items end within this distance of their first passage.
"""


class Span(NamedTuple):
    """A stretch of a text, from `start` up to but not including `end`."""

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
    """Its headline. With None it is cited under the document's title, and with "" under no title."""


def moved(stories: Sequence[Story], starts: Sequence[int], text: str) -> tuple[Story, ...]:
    """Fit stories to another text, given where each starts there. One with no text left is dropped."""
    bounds = pairwise([*accumulate([0, *starts[1:]], max), len(text)])
    placed = (Story(*span, story.headline) for story, span in zip(stories, bounds, strict=True))
    return tuple(story for story in placed if story.start < story.end)


class ImageService(NamedTuple):
    """What a delivery says of a remote image: the IIIF Image API's version and level, and its pixels."""

    version: int = 0
    """The version of the Image API, or 0 for a plain picture."""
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
    """The OCR engine's own confidence in the word, from 0 to 1."""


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
    """A text in an archive, such as a page or an article, with what is known about it.

    Only `id` and `text` are required. Every offset counts code points in `text`.
    """

    id: str
    """The name that tells it from every other document of the archive."""
    text: str
    """The text, exactly as it was delivered or corrected."""
    language: str | None = None
    """Its language as a code such as `de`."""
    date: str | None = None
    """Its date in ISO form: `1887`, `1887-03-21`, the guess `1887~`, or the range `1887/1889`."""
    publication: str | None = None
    """The name of the newspaper or other publication that it is from."""
    title: str | None = None
    """Its title or headline."""
    extra: Mapping[str, Any] = field(default_factory=dict)
    """Other fields of the source, as JSON values. Export gives them back."""
    pages: tuple[Page, ...] = ()
    """The stretches of the text that lie on each page, with the page's size and image."""
    words: tuple[WordBox, ...] = ()
    """The box of each word on its page, in the order of the text."""
    cuts: tuple[Span, ...] | None = None
    """Bounds to use for its passages instead of cutting them. They give a twin those of its OCR text."""
    version: int = 0
    """The number of this version, which the archive counts from 1. It is 0 until it is stored."""
    stories: tuple[Story, ...] | None = None
    """Stories to use instead of finding them. Like `cuts`, they give a twin the bounds of its OCR text."""
    disputes: tuple[Dispute, ...] = ()
    """The words on which the engines differed when its scan was read again, in order and not overlapping."""


@dataclass(frozen=True, slots=True)
class Passage:
    """A short stretch of a document, which search finds and a reader reads."""

    document: str
    """The id of the document."""
    version: int
    """The version of the document that it was cut from."""
    start: int
    """Where it starts in the document's text, in code points."""
    end: int
    """The offset just after it."""
    text: str
    """Its words, which are `document.text[start:end]` in that version."""
    language: str | None = None
    """The document's language as a code such as `de`, if it is known."""
    date: str | None = None
    """The document's date in ISO form, if it is known."""
    publication: str | None = None
    """The name of the document's publication, if it is known."""
    title: str | None = None
    """Its story's headline, or else its document's title."""
    quality: float | None = None
    """The estimated share of its words that OCR left intact."""
    story: Span | None = None
    """The story that it was cut from. None means the whole document."""
    before: str = field(default="", repr=False)
    """The text of its story just before it, as far back as a reader may read."""
    after: str = field(default="", repr=False)
    """The text of its story just after it, as far on as a reader may read."""
    lead: str = field(default="", repr=False)
    """The start of its story, if that is in another document. It can be read, but not quoted."""
    disputes: tuple[DisputedWord, ...] = field(default=(), repr=False)
    """The disputed names and numbers in it and in its surroundings."""

    @property
    def reach(self) -> Span:
        """The span of the document that it covers with its surroundings."""
        return Span(self.start - len(self.before), self.end + len(self.after))

    def amid(self, document: str) -> "Passage":
        """Return the passage with `before` and `after` filled in from its document's text."""
        first, last = self.story or Span(0, len(document))
        before = document[max(self.start - SURROUNDINGS, first) : self.start]
        return replace(self, before=before, after=document[self.end : min(self.end + SURROUNDINGS, last)])
