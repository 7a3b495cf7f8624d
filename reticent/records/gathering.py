"""What `gather` reads, and what it gives: rows of checked quotes, with an account of how much was read."""

from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from reticent.records.citations import Citation, Marked
from reticent.records.documents import Passage, Span
from reticent.records.evidence import Hit, Searched

BUDGET, LEAST_BUDGET, MAX_BUDGET = 30_000, 1000, 1_000_000
"""The characters of the archive that one gathering reads by default, and the limits of that budget."""
Stop = Literal["budget", "nothing_new", "exhausted"]
StoryKey = tuple[str, Span | None]
"""A story, by its document and its bounds."""


class Lead(NamedTuple):
    """An unbroken stretch of one story that is worth reading."""

    text: Passage
    pieces: tuple[Hit, ...]
    """The same text in pieces that are short enough for a row, each with its search score."""
    mentions: tuple[Span, ...] = ()
    """Where it names the subject of the request."""


class ReadingPlan(NamedTuple):
    """The leads that fit the budget, best first, and what was found beyond them."""

    topic: str
    """The request without the words that only say where to look."""
    subject: str | None
    leads: list[Lead]
    stories_beyond: set[StoryKey]
    documents_beyond: int
    """Further documents that name the subject, whose stories were not even looked up."""
    mentions_beyond: int
    offered: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Item:
    """One row of a gathering. Its quotes stand in one story, and have passed the gate."""

    answer: str | None
    """An item of the list, or a statement on the subject, as printed. It is None for a mere passage."""
    confidence: float
    """The estimated probability that the row belongs here. No calibration covers it."""
    citations: tuple[Citation, ...]
    """The quotes that bear the row out."""
    marked: tuple[Marked, ...]
    """The places in the document of the answer, of words that may answer, or of the subject's name."""
    story: Span | None = None
    """The bounds of its story in the document."""
    reprints: tuple[Citation, ...] = ()
    """Where other stories print the same words."""
    group: int | None = None
    """A number that it shares with the rows that seem to tell of the same thing in other words."""

    def parts(self, citation: Citation) -> list[tuple[str, bool]]:
        """Divide a quote into runs of text, and say of each whether it is marked."""
        marks = self.marked if citation in self.citations else ()
        inside = (
            edge for one in marks for edge in (one.start, one.end) if citation.start < edge < citation.end
        )
        edges = pairwise(sorted({citation.start, *inside, citation.end}))
        return [
            (
                citation.quote[a - citation.start : b - citation.start],
                any(m.start <= a < m.end for m in marks),
            )
            for a, b in edges
        ]


@dataclass(frozen=True, slots=True)
class Gathering:
    """The rows for a request in order of date, and how much was read. They may not be all there is."""

    question: str
    """The request as it was made."""
    items: tuple[Item, ...]
    """The rows, in order of date."""
    read: int
    """The stories that were read, in whole or part."""
    left: int
    """The stories in which something was found that was not read. Search may have missed others."""
    stopped: Stop
    """Whether the budget was spent, further stories added nothing, or all that was found was read."""
    searched: Searched
    """The part of the archive that was searched."""
    id: str | None = None
    """The id that the caller gave the request."""
    subject: str | None = None
    """The person or thing that the request names, if it asks what there is on that."""
    mentions: int = 0
    """The mentions of the subject that were read."""
    mentions_left: int = 0
    """A lower bound on the number of mentions that were not read."""
    offered: tuple[str, ...] = ()
    """Spellings like the subject's that may be other words, and so were not taken for mentions."""
    omitted: int = 0
    """The rows that `limit` left out."""
    rejected: int = 0
    """The rows that a reader proposed and that had no answer or failed the gate."""
    home: str = ""
    """The address of the reading room, with which stable links begin."""

    def link(self, citation: Citation) -> str:
        """Give the stable link to a quote."""
        return citation.link(self.home)

    def side_by_side(self) -> list[list[Item]]:
        """Give the rows in their order, except that each joins the earliest row of its group."""
        together: dict[object, list[Item]] = {}
        for item in self.items:
            together.setdefault(item.group or item, []).append(item)
        return list(together.values())

    def to_json(self) -> dict[str, Any]:
        """Give it as the command line and the API do, with a `link` in each item and each reprint."""
        fields: dict[str, Any] = {"id": self.id, "status": "gathered"} | asdict(self)
        del fields["home"]
        for item, row in zip(self.items, fields["items"], strict=True):
            row |= {"link": self.link(item.citations[0]), "story": item.story and item.story._asdict()}
            row["reprints"] = [asdict(one) | {"link": self.link(one)} for one in item.reprints]
        return fields
