"""Answers and refusals."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal

from reticent.core.documents import Passage
from reticent.core.evidence import Searched

MAX_QUOTED = 400
"""Characters that the quotes of one answer may total."""

Reason = Literal[
    "no_evidence",
    "unreadable_evidence",
    "insufficient_evidence",
    "conflicting_evidence",
    "ungrounded",
    "reader_declined",
    "low_confidence",
]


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

    @classmethod
    def of(cls, passage: Passage, start: int = 0, end: int | None = None) -> "Citation":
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
        )


@dataclass(frozen=True, slots=True)
class Finding:
    """A candidate that passed the gate, with its confidence. `start` and `end` place it in the document."""

    answer: str
    start: int
    end: int
    confidence: float
    citations: tuple[Citation, ...]
    gloss: str | None = None


@dataclass(frozen=True, slots=True)
class Answer:
    """An answer, a refusal with its reason, or an error."""

    question: str
    status: Literal["answered", "refused", "error"]
    id: str | None = None
    answer: str | None = None
    start: int | None = None
    end: int | None = None
    confidence: float | None = None
    reason: Reason | None = None
    message: str | None = None
    calibrated: bool = False
    citations: tuple[Citation, ...] = ()
    gloss: str | None = None
    """A language model's own phrasing. Unverified."""
    agreeing: tuple[Citation, ...] = ()
    nearest: tuple[Citation, ...] = ()
    """In a refusal. Sources that conflict, or that contradict a premise, come first."""
    searched: Searched | None = None
    candidate: Finding | None = None
    """What passed the gate, delivered or not. For evaluators and staff, not for readers."""
    missing_names: tuple[str, ...] = ()
    """In a refusal: names in the question that the likeliest source does not have."""
    inferred_date: str | None = None
    """The day that an answer such as "on Saturday" must mean, given the issue's date."""
    read_as: str | None = None
    """The part of a long question that was answered, if not all of it."""

    def to_json(self, *, candidate: bool = False) -> dict[str, Any]:
        fields = {"id": self.id} | asdict(self)
        if not candidate:
            del fields["candidate"]
        return fields

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Answer":
        def cited(citations: Any) -> tuple[Citation, ...]:
            return tuple(Citation(**citation) for citation in citations)

        parts = dict(fields)
        for name in ("citations", "agreeing", "nearest"):
            parts[name] = cited(fields.get(name, ()))
        parts["missing_names"] = tuple(fields.get("missing_names", ()))
        if searched := fields.get("searched"):
            parts["searched"] = Searched(**searched | {"languages": tuple(searched["languages"])})
        if candidate := fields.get("candidate"):
            parts["candidate"] = Finding(**candidate | {"citations": cited(candidate["citations"])})
        return cls(**parts)
