"""A quote, and where it stands."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self
from urllib.parse import urlencode

from reticent.records.disputes import DisputedWord, overlapping
from reticent.records.documents import Document, Passage, Span


@dataclass(frozen=True, slots=True)
class Citation:
    """`quote` is `text[start:end]` in that version of the document."""

    document: str
    version: int
    start: int
    end: int
    quote: str
    language: str | None = None
    date: str | None = None
    publication: str | None = None
    title: str | None = None
    page: int | None = None
    last_page: int | None = None
    """If the quote runs on to another page."""
    disputes: tuple[DisputedWord, ...] = field(default=(), kw_only=True)
    """The names and numbers in the quote that two OCR engines read differently."""

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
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
        source = document.language, document.date, document.publication, document.title
        return cls(document.id, document.version, *span, document.text[slice(*span)], *source).paged(document)

    def paged(self, document: Document) -> Self:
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
        return "–".join(str(page) for page in (self.page, self.last_page) if page is not None)


def stable_link(home: str, document: str, version: int, start: int, end: int) -> str:
    """Give the address of some words in the reading room at `home`. It names a version, and so it lasts."""
    return f"{home}/quote?{urlencode({'document': document, 'version': version, 'start': start, 'end': end})}"


@dataclass(frozen=True, slots=True)
class Marked:
    """A place in a document's text."""

    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Nearest(Citation):
    """A passage that a refusal shows. If it may answer, `marked` says with which words."""

    marked: Marked | None = None

    def marking(self, marked: Marked) -> Self:
        return replace(self, marked=marked)

    def parts(self) -> tuple[str, str, str]:
        """The quote before the marked words, those words, and the rest."""
        start, end = (self.marked.start, self.marked.end) if self.marked else (self.end, self.end)
        start, end = start - self.start, end - self.start
        return self.quote[:start], self.quote[start:end], self.quote[end:]
