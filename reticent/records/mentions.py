"""What `find` gives: every occurrence of some words, by document, with counts."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from reticent.records.citations import Citation
from reticent.records.documents import Span


@dataclass(frozen=True, slots=True)
class Occurrence:
    """One place at which a query matches, with its context: a line of a concordance.

    `text` is `document.text[start:end]`. `before` and `after` are the words on either side of it, as
    printed, and never reach into another story.
    """

    start: int
    """Where the match starts in the document's text, in code points."""
    end: int
    """The offset just after the match."""
    before: str
    """The words just before the match."""
    text: str
    """The matched words, as they are printed."""
    after: str
    """The words just after the match."""
    page: int | None = None
    """The number of its page, if the document has pages."""
    title: str | None = None
    """The headline of its story, or else the title of its document."""
    link: str = ""
    """The stable link to the matched words. It starts with `server.public_url`, where that is set."""
    other_reading: str | None = None
    """Another OCR engine's reading of `text`, if it is disputed and only that reading matches."""


@dataclass(frozen=True, slots=True)
class Mention:
    """A document that matches a query, and each place at which it does."""

    document: str
    """The id of the document."""
    matches: tuple[Span, ...]
    """Where each occurrence stands, in the order of the text."""
    citation: Citation
    """The sentences around the place where most of the query's words stand together."""
    occurrences: tuple[Occurrence, ...] = ()
    """The matches with their contexts: all of them, unless `find` was asked for fewer `contexts`."""

    def cite(self, occurrence: Occurrence) -> Citation:
        """Return the citation of one of its occurrences together with its context."""
        return replace(
            self.citation,
            start=occurrence.start - len(occurrence.before),
            end=occurrence.end + len(occurrence.after),
            quote=occurrence.before + occurrence.text + occurrence.after,
            title=occurrence.title,
            page=occurrence.page,
            last_page=None,
        )

    def to_json(self) -> dict[str, Any]:
        """Return its fields as JSON values."""
        return asdict(self) | {"matches": [span._asdict() for span in self.matches]}


@dataclass(frozen=True, slots=True)
class Spelling:
    """One way in which the archive spells a word of the query, and how often."""

    word: str
    """The word of the query, in lower case and without accents."""
    spelling: str
    """The archive's spelling, in the same form. Spaces show where the print or the OCR divides it."""
    documents: int
    """The number of documents that have this spelling."""
    taken: bool = True
    """Whether the result includes it. If not, the counts say what taking it would match."""
    occurrences: int | None = None
    """The number of times that it occurs, or None if there is too much text to count them."""


@dataclass(frozen=True, slots=True)
class Mentions:
    """The result of `find`. `documents` is one page of it, and the counts are of the whole."""

    query: str
    """The query that was looked for."""
    total: int
    """The number of documents that match."""
    documents: tuple[Mention, ...] = ()
    """The matching documents that `limit` and `offset` select."""
    spellings: tuple[Spelling, ...] = ()
    """The words as typed, and the spellings that are taken for them unless `without` names them."""
    years: Mapping[str, int] = field(default_factory=dict)
    """The number of matching documents of each year."""
    publications: Mapping[str, int] = field(default_factory=dict)
    """The number of matching documents of each publication."""
    languages: Mapping[str, int] = field(default_factory=dict)
    """The number of matching documents in each language."""
    undated: int = 0
    """Matching documents that have no date. A filter on dates leaves them out, also of `total`."""
    occurrences: int | None = None
    """The number of matches in all documents. None for a very large result, unless `count_all` was set."""
    offered: tuple[Spelling, ...] = ()
    """Similar spellings that may be other words, and so are taken only if `also` names them."""
    read_as: str | None = None
    """The query as it was understood, if it could have been read in another way."""

    def to_json(self) -> dict[str, Any]:
        """Return what `reticent find --json` prints."""
        return asdict(replace(self, documents=())) | {"documents": [one.to_json() for one in self.documents]}

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Mentions":
        """Rebuild a result from what `to_json` gave."""
        documents = tuple(
            Mention(
                one["document"],
                tuple(Span(**span) for span in one["matches"]),
                Citation.from_json(one["citation"]),
                tuple(Occurrence(**occurrence) for occurrence in one.get("occurrences", ())),
            )
            for one in fields["documents"]
        )
        lists = {
            name: tuple(Spelling(**one) for one in fields.get(name, ())) for name in ("spellings", "offered")
        }
        return cls(**{**fields, **lists, "documents": documents})
