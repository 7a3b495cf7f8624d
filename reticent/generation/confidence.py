"""From the odds of each candidate to the probability that it is the answer.

A candidate's odds against "none of them is right" are the exponential of its weighted signals. Candidates
that say the same pool their odds, and the others compete with them. So a reprint raises a confidence, and two
sources that disagree cannot both pass one half.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from reticent.text.agreement import numbers_differ, same_answer

_CREDIBLE = 1.0
"""Odds. A source counts as agreeing or disagreeing if, taken alone, it is more likely right than not."""


@dataclass(frozen=True, slots=True, eq=False)
class Claim:
    """What one candidate says, where, and how strongly."""

    answer: str
    odds: float
    document: str
    language: str | None

    def agrees(self, other: "Claim") -> bool:
        return other is self or same_answer(self.answer, other.answer)

    def competes(self, other: "Claim") -> bool:
        # Words in two languages differ without disagreeing.
        comparable = self.language == other.language or numbers_differ(self.answer, other.answer)
        return comparable and not self.agrees(other)

    def is_credible_beside(self, other: "Claim") -> bool:
        return self.document != other.document and min(self.odds, other.odds) >= _CREDIBLE


def confidence(claim: Claim, claims: Sequence[Claim]) -> float:
    """`claims` are all that were found for the question, with `claim` among them."""
    own = sum(other.odds for other in claims if claim.agrees(other))
    rivals = [other for other in claims if claim.competes(other)]
    # If another document bears its own answer out, better odds cannot settle which of the two is true.
    disputed = any(other.is_credible_beside(claim) for other in rivals)
    return min(own / (1 + own + sum(other.odds for other in rivals)), 0.5 if disputed else 1)
