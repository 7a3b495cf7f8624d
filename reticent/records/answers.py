"""The result of a question: an answer, a refusal or an error."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal

from reticent.records.citations import Citation, Marked, Nearest
from reticent.records.disputes import DisputedWord, overlapping
from reticent.records.evidence import Searched
from reticent.records.mentions import Mentions

MAX_QUOTED = 400
"""The most characters that the quotes of one answer may total."""
MAX_NEAREST = 600
"""The most characters in each passage that a refusal shows."""

Reason = Literal[
    "no_evidence",
    "unreadable_evidence",
    "insufficient_evidence",
    "conflicting_evidence",
    "ungrounded",
    "reader_declined",
    "low_confidence",
]
DENYING: tuple[Reason, ...] = ("no_evidence", "insufficient_evidence")
"""The reasons that say that what was found does not hold the answer."""


@dataclass(frozen=True, slots=True)
class Finding:
    """A candidate answer that passed the gate, with its confidence and its quotes."""

    answer: str
    """The words that answer, as they are printed in the document."""
    start: int
    """Where those words start in the cited version of the document, in code points."""
    end: int
    """The offset just after those words."""
    confidence: float
    """The reader's estimate of the probability that the answer is right."""
    citations: tuple[Citation, ...]
    """The one or two quotes that hold the answer. They come from one document."""
    gloss: str | None = None
    """A language model's own phrasing of the answer. It is not verified."""

    @property
    def disputes(self) -> tuple[DisputedWord, ...]:
        """The disputed names and numbers in the answer itself."""
        quoted = dict.fromkeys(word for citation in self.citations for word in citation.disputes)
        return overlapping(quoted, self.start, self.end)


@dataclass(frozen=True, slots=True)
class Answer:
    """The result of a question: an answer, a refusal with its reason, or an error. `status` says which."""

    question: str
    """The question as it was asked."""
    status: Literal["answered", "refused", "error"]
    """`answered`, `refused`, or `error` if a model failed."""
    id: str | None = None
    """The id that the caller gave the question."""
    answer: str | None = None
    """The words that answer, as they are printed in the document. None unless it is answered."""
    start: int | None = None
    """Where those words start in the cited version of the document, in code points."""
    end: int | None = None
    """The offset just after those words."""
    confidence: float | None = None
    """The reader's estimate of the probability that the answer is right."""
    reason: Reason | None = None
    """The code for what was observed, if the question was refused."""
    message: str | None = None
    """An explanation for people, if the question was refused or ended in an error."""
    calibrated: bool = False
    """Whether the threshold that was applied is a certified one."""
    citations: tuple[Citation, ...] = ()
    """The one or two quotes that hold the answer. They come from one document."""
    gloss: str | None = None
    """A language model's own phrasing of the answer. It is not verified."""
    agreeing: tuple[Citation, ...] = ()
    """Quotes from other documents that give the same answer."""
    nearest: tuple[Nearest, ...] = ()
    """The likeliest passages of a refusal, best first. One that may answer has its words `marked`."""
    searched: Searched | None = None
    """The part of the archive that was searched."""
    candidate: Finding | None = None
    """What passed the gate, whether it was delivered or not. It is for evaluators and staff, not readers."""
    missing_names: tuple[str, ...] = ()
    """The names in a refused question that the likeliest source does not have."""
    inferred_date: str | None = None
    """The day that an answer such as "on Saturday" probably means, given the issue's date."""
    read_as: str | None = None
    """The part of a long question that was answered, if not all of it."""
    subject: str | None = None
    """The person or thing that the question names, if it only asks what the archive has on that."""
    mentions: Mentions | None = None
    """The mentions of the `subject`, or in a refusal of a name in the question, in order of date."""
    further: tuple[Finding, ...] = ()
    """More answers from the same story, to a question that asks for several people or things."""
    translation: str | None = None
    """A language model's translation of the quotes into the question's language. It is not verified."""

    @property
    def possible(self) -> Nearest | None:
        """The passage that may answer, if this is a refusal that has one."""
        return self.nearest[0] if self.nearest and self.nearest[0].marked else None

    def to_json(self, *, candidate: bool = False) -> dict[str, Any]:
        """Return what `reticent ask --json` prints, and the `candidate` too if asked."""
        fields = {"id": self.id} | asdict(self)
        fields["mentions"] = self.mentions and self.mentions.to_json()
        if not candidate:
            del fields["candidate"]
        return fields

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Answer":
        """Rebuild an answer from what `to_json` gave."""

        def cited(citations: Any) -> tuple[Citation, ...]:
            return tuple(map(Citation.from_json, citations))

        def found(finding: Any) -> Finding:
            return Finding(**finding | {"citations": cited(finding["citations"])})

        parts = dict(fields)
        for name in ("citations", "agreeing"):
            parts[name] = cited(fields.get(name, ()))
        parts["nearest"] = tuple(
            Nearest.from_json(one | {"marked": one.get("marked") and Marked(**one["marked"])})
            for one in fields.get("nearest", ())
        )
        parts["missing_names"] = tuple(fields.get("missing_names", ()))
        if searched := fields.get("searched"):
            parts["searched"] = Searched(**searched | {"languages": tuple(searched["languages"])})
        if candidate := fields.get("candidate"):
            parts["candidate"] = found(candidate)
        if mentions := fields.get("mentions"):
            parts["mentions"] = Mentions.from_json(mentions)
        parts["further"] = tuple(map(found, fields.get("further", ())))
        return cls(**parts)
