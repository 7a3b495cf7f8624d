"""What readers propose. Nothing here is trusted until it has passed the gate."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from reticent.core.documents import Passage


@dataclass(frozen=True, slots=True)
class Quote:
    text: str
    passage: int | None = None
    """Its place in the evidence, from 0, if the reader names one."""
    start: int | None = None
    """Its offset in that passage, if the reader knows it: the same words may stand there twice."""


@dataclass(frozen=True, slots=True)
class Candidate:
    answer: str
    quotes: tuple[Quote, ...]
    start: int | None = None
    """The answer's offset in the first quote, if the reader knows it."""
    gloss: str | None = None


class Reader(Protocol):
    def read(
        self, question: str, evidence: Sequence[Passage], *, may_decline: bool = True
    ) -> list[Candidate]:
        """Propose candidates, best first. An empty list declines; a failure raises `ModelError`."""
