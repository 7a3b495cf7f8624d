"""The `Reader` interface, and the candidates that readers propose. None is trusted before the gate."""

from collections.abc import Sequence
from dataclasses import dataclass

from reticent.query.question import ParsedQuestion
from reticent.records.answers import Reason
from reticent.records.citations import Citation, Nearest
from reticent.records.documents import Passage
from reticent.settings import Settings


@dataclass(frozen=True, slots=True)
class Quote:
    """Words that a reader claims to have copied from the evidence."""

    text: str
    passage: int | None = None
    """The position of its passage in the evidence, from 0, if the reader names one."""
    start: int | None = None
    """Its offset in that passage, if the reader knows it: the same words may stand there twice."""


@dataclass(frozen=True, slots=True)
class Score:
    """A candidate's confidence, and what to say and show beside it."""

    confidence: float
    doubt: Reason = "low_confidence"
    """The reason for the refusal, if the confidence falls below the threshold."""
    nearest: tuple[Nearest, ...] = ()
    """The passages that the refusal shows. If there are none, it shows the candidate's and the first hits."""
    agreeing: tuple[Citation, ...] = ()
    """Quotes from other documents that give the same answer."""
    missing_names: tuple[str, ...] = ()
    """The names in the question that the likeliest story lacks."""
    names: tuple[str, ...] = ()
    """All the names in the question."""


@dataclass(frozen=True, slots=True)
class Candidate:
    """An answer that a reader proposes, with the quotes that it rests on."""

    answer: str
    quotes: tuple[Quote, ...]
    start: int | None = None
    """The answer's offset in the first quote, if the reader knows it."""
    gloss: str | None = None
    """The answer in a language model's own words."""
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
    """The steps of a profile whose fitted weights its confidence uses."""
    seconds = 0.5
    """About how long one reading takes on two cores."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def models(self) -> list[str]:
        """Name the models that it loads, beyond those of search."""
        return []

    def weights(self) -> str:
        """Give a string that changes whenever the weights of its confidence do."""
        return ""

    def sources(self, evidence: Sequence[Passage]) -> Sequence[Passage]:
        """Give the texts in which the gate looks for its quotes. `Quote.passage` is a position among them."""
        return evidence

    def read(
        self, question: ParsedQuestion, evidence: Sequence[Passage], *, may_decline: bool = True
    ) -> list[Candidate]:
        """Propose candidates, best first. An empty list declines; a failure raises `ModelError`."""
        raise NotImplementedError
