"""What readers propose. Nothing here is trusted until it has passed the gate."""

from collections.abc import Sequence
from dataclasses import dataclass

from reticent.records.answers import Reason
from reticent.records.citations import Citation, Nearest
from reticent.records.documents import Passage
from reticent.settings import Settings


@dataclass(frozen=True, slots=True)
class Quote:
    text: str
    passage: int | None = None
    """Its place in the evidence, from 0, if the reader names one."""
    start: int | None = None
    """Its offset in that passage, if the reader knows it: the same words may stand there twice."""


@dataclass(frozen=True, slots=True)
class Score:
    """A candidate's confidence, and what to say and show beside it."""

    confidence: float
    doubt: Reason = "low_confidence"
    """What to say if the confidence does not suffice."""
    nearest: tuple[Nearest, ...] = ()
    """What to show then, if not the first passages."""
    agreeing: tuple[Citation, ...] = ()
    missing_names: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    """All that the question names."""


@dataclass(frozen=True, slots=True)
class Candidate:
    answer: str
    quotes: tuple[Quote, ...]
    start: int | None = None
    """The answer's offset in the first quote, if the reader knows it."""
    gloss: str | None = None
    score: Score = Score(0)
    stated: float | None = None
    """The confidence that a language model gave for it, from 0 to 1, if it gave one."""


class Reader:
    """Proposes answers to a question from passages. Its models load on first use."""

    prompted = False
    """Whether it follows a prompt. Such a reader may decline, or be told not to."""
    remote = False
    """Whether questions and passages leave this machine."""
    steps: tuple[str, ...] = ()
    """Those of a profile that its confidence rests on."""
    seconds = 0.5
    """About what a reading takes on two cores."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def models(self) -> list[str]:
        """Those that it loads, beyond the models of search."""
        return []

    def weights(self) -> str:
        """Changes with whatever was fitted for its confidence."""
        return ""

    def sources(self, evidence: Sequence[Passage]) -> Sequence[Passage]:
        """The texts that its quotes must stand in, and that they are numbered by."""
        return evidence

    def read(
        self, question: str, evidence: Sequence[Passage], *, may_decline: bool = True
    ) -> list[Candidate]:
        """Propose candidates, best first. An empty list declines; a failure raises `ModelError`."""
        raise NotImplementedError
