"""What a search is given and what it finds."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from reticent.records.documents import Passage
from reticent.runtime.errors import UsageError

MAX_HITS = 1000
MAX_QUESTION = 1000
"""The most characters in a question."""


def question_length(question: str) -> int:
    """Count a question's characters as models see them: a ligature may stand for eighteen letters."""
    return max(len(question), len(unicodedata.normalize("NFKC", question[:MAX_QUESTION])))


def checked_question(question: str) -> str:
    """Return a question with single spaces. Raise `UsageError` if it is empty, too long or not text."""
    if (length := question_length(question)) > MAX_QUESTION:
        raise UsageError(f"The question has {length:,} characters. Shorten it to {MAX_QUESTION:,}.")
    if not question.strip():
        raise UsageError("The question is empty. Give one.")
    if any("\ud800" <= character <= "\udfff" for character in question):
        raise UsageError("The question holds bytes that are not text. Give it in UTF-8.")
    return " ".join(question.split())


@dataclass(frozen=True, slots=True)
class Filters:
    """Limits a search to some dates, publications or languages. An empty field limits nothing.

    Dates are inclusive, in ISO form, and of any precision. A document passes if its date overlaps them.
    """

    date_from: str | None = None
    """The earliest date, such as `1887` or `1887-03-21`."""
    date_to: str | None = None
    """The latest date."""
    publications: tuple[str, ...] = ()
    """The names of the publications to search."""
    languages: tuple[str, ...] = ()
    """The languages to search, as codes such as `de`."""


@dataclass(frozen=True, slots=True)
class Searched:
    """The part of the archive that a question was put to: its number of documents, years and languages."""

    documents: int
    """The number of documents that were searched."""
    first_year: int | None = None
    """The earliest year among them, or None if none has a date."""
    last_year: int | None = None
    """The latest year among them, or None if none has a date."""
    languages: tuple[str, ...] = ()
    """The codes of their languages."""
    unembedded: int = 0
    """The number of passages that have no vector yet, and so can be found only by their words."""
    undated: int = 0
    """The number of documents that a filter by date left out because they have no date."""


@dataclass(frozen=True, slots=True)
class Hit:
    """A passage that search found, with its score. A higher score is better."""

    passage: Passage
    """The passage that was found."""
    score: float
    """How well it fits the question. It ranks the hits of one search, and is not a probability."""
    found_by: tuple[str, ...] = ()
    """The retrievers and expansions that brought it up."""

    def to_json(self) -> dict[str, Any]:
        """Return the hit as `reticent search --json` prints it."""
        passage = self.passage
        return {
            "document": passage.document,
            "version": passage.version,
            "start": passage.start,
            "end": passage.end,
            "score": self.score,
            "text": passage.text,
            "language": passage.language,
            "date": passage.date,
            "publication": passage.publication,
            "title": passage.title,
            "quality": passage.quality,
        }


@dataclass(frozen=True, slots=True)
class Evidence:
    """The hits of one search, best first."""

    hits: tuple[Hit, ...]
    """The passages that were found with their scores, best first."""
    stopped: str = "exhausted"
    """Why the search widened no further: `decisive`, `no_improvement`, `last_round` or `exhausted`."""
    rounds: int = 1
    """The number of rounds of reranking that the search took."""
    terms: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """What each expansion added to the question."""
    undated: int = 0
    """The number of documents that a filter by date left out because they have no date."""

    @property
    def passages(self) -> tuple[Passage, ...]:
        """The passages of the hits, best first."""
        return tuple(hit.passage for hit in self.hits)
