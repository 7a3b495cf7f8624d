"""Documents and their parts. Every offset counts code points in the stored text."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

_SURROUNDINGS = 2000
"""Characters. Nine in ten newspaper items end within this of their first passage."""


class Span(NamedTuple):
    start: int
    end: int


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


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    text: str
    language: str | None = None
    date: str | None = None
    """ISO form, as precise as the source: `1887`, `1887-03` or `1887-03-21`."""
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
    quality: float | None = None
    """Estimated share of words that OCR left intact."""
    before: str = field(default="", repr=False)
    after: str = field(default="", repr=False)
    """The text on either side, as far as the default reader reads on."""

    def amid(self, document: str) -> "Passage":
        """With its surroundings from its document's text."""
        before = document[max(self.start - _SURROUNDINGS, 0) : self.start]
        return replace(self, before=before, after=document[self.end : self.end + _SURROUNDINGS])
