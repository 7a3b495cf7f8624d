"""What `find` gives: every document that holds some words, counted."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from reticent.records.citations import Citation
from reticent.records.documents import Span


@dataclass(frozen=True, slots=True)
class Mention:
    """A document, and each place at which it matches."""

    document: str
    matches: tuple[Span, ...]
    citation: Citation
    """The words around its fullest match."""

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"matches": [span._asdict() for span in self.matches]}


@dataclass(frozen=True, slots=True)
class Spelling:
    word: str
    spelling: str
    """Folded. Spaces show where OCR split the word."""
    documents: int
    taken: bool = True


@dataclass(frozen=True, slots=True)
class Mentions:
    """`documents` is one page of the result. All counts are of documents, over the whole of it."""

    query: str
    total: int
    documents: tuple[Mention, ...] = ()
    spellings: tuple[Spelling, ...] = ()
    years: Mapping[str, int] = field(default_factory=dict)
    publications: Mapping[str, int] = field(default_factory=dict)
    languages: Mapping[str, int] = field(default_factory=dict)
    undated: int = 0
    """Those that have no date. Under a filter on dates they are left out, and are not in `total`."""

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"documents": [one.to_json() for one in self.documents]}

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Mentions":
        documents = tuple(
            Mention(
                one["document"], tuple(Span(**span) for span in one["matches"]), Citation(**one["citation"])
            )
            for one in fields["documents"]
        )
        spellings = tuple(Spelling(**one) for one in fields["spellings"])
        return cls(**{**fields, "documents": documents, "spellings": spellings})
