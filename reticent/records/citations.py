"""Citations: quotes with the exact places at which they stand."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self
from urllib.parse import urlencode

from reticent.records.disputes import DisputedWord, overlapping
from reticent.records.documents import Document, Passage, Span


@dataclass(frozen=True, slots=True)
class Citation:
    """A quote with its source. `quote` is always `text[start:end]` in that version of the document."""

    document: str
    """The id of the document."""
    version: int
    """The version of the document that is quoted. A version never changes."""
    start: int
    """Where the quote starts in the document's text, in code points."""
    end: int
    """The offset just after the quote."""
    quote: str
    """The quoted words, exactly as they are stored."""
    language: str | None = None
    """The document's language as a code such as `de`, if it is known."""
    date: str | None = None
    """The document's date in ISO form, if it is known."""
    publication: str | None = None
    """The name of the document's publication, if it is known."""
    title: str | None = None
    """The headline of the quote's story, or else the title of its document."""
    page: int | None = None
    """The number of the page on which the quote starts, if the document has pages."""
    last_page: int | None = None
    """The number of the page on which the quote ends, if that is another page."""
    disputes: tuple[DisputedWord, ...] = field(default=(), kw_only=True)
    """The names and numbers in the quote that two OCR engines read differently."""

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        """Rebuild a citation from its fields as JSON values."""
        return cls(**{**fields, "disputes": tuple(DisputedWord(**one) for one in fields.get("disputes", ()))})

    @classmethod
    def of(cls, passage: Passage, start: int = 0, end: int | None = None) -> Self:
        """Cite a passage, or `passage.text[start:end]`."""
        quote = passage.text[start:end]
        first = passage.start + start
        return cls(
            passage.document,
            passage.version,
            first,
            first + len(quote),
            quote,
            passage.language,
            passage.date,
            passage.publication,
            passage.title,
            disputes=overlapping(passage.disputes, first, first + len(quote)),
        )

    @classmethod
    def within(cls, document: Document, span: Span) -> Self:
        """Cite a span of a document."""
        source = document.language, document.date, document.publication, document.title
        return cls(document.id, document.version, *span, document.text[slice(*span)], *source).paged(document)

    def paged(self, document: Document) -> Self:
        """Return the citation with the numbers of the document's pages on which the quote stands."""
        pages = [page.number for page in document.pages if page.start < self.end and self.start < page.end]
        return (
            replace(self, page=pages[0], last_page=pages[-1] if pages[-1] != pages[0] else None)
            if pages
            else self
        )

    def link(self, home: str = "") -> str:
        """Give the stable link to the quote, in the reading room whose address is `home`."""
        return stable_link(home, self.document, self.version, self.start, self.end)

    @property
    def pages(self) -> str:
        """The page or pages as people write them, such as `3` or `3–4`. It is empty if they are unknown."""
        return "–".join(str(page) for page in (self.page, self.last_page) if page is not None)


def stable_link(home: str, document: str, version: int, start: int, end: int) -> str:
    """Give the address of some words in the reading room at `home`. It names a version, and so it lasts."""
    return f"{home}/quote?{urlencode({'document': document, 'version': version, 'start': start, 'end': end})}"


@dataclass(frozen=True, slots=True)
class Marked:
    """A stretch of a document's text that is highlighted, given by its offsets."""

    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Nearest(Citation):
    """A passage that a refusal shows, with all the fields of a `Citation`."""

    marked: Marked | None = None
    """The `start` and `end` in the document of the words that may answer, if there are any."""

    def marking(self, marked: Marked) -> Self:
        """Return the passage with those words marked."""
        return replace(self, marked=marked)

    def parts(self) -> tuple[str, str, str]:
        """Split the quote into the text before the marked words, those words, and the text after them."""
        start, end = (self.marked.start, self.marked.end) if self.marked else (self.end, self.end)
        start, end = start - self.start, end - self.start
        return self.quote[:start], self.quote[start:end], self.quote[end:]
