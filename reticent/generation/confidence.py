"""Turns the odds of each candidate into the probability that it is the answer.

A candidate's odds against "none of them is right" are the exponential of its weighted signals. Candidates
that say the same pool their odds, and the others compete with them. So a reprint raises a confidence, and two
sources that disagree cannot both pass one half.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from reticent.text.agreement import numbers_differ, same_answer

_CREDIBLE = 1.0
"""A source counts as agreeing or conflicting from these odds on: alone, it is more likely right than not."""


@dataclass(frozen=True, slots=True, eq=False)
class Claim:
    """What one candidate says, in which document and language, and with what odds."""

    answer: str
    odds: float
    document: str
    language: str | None


class Weighed(NamedTuple):
    """A claim's confidence, with the credible claims of other documents that agree and conflict with it."""

    confidence: float
    agreeing: list[Claim]
    conflicting: list[Claim]


def weigh(claim: Claim, claims: Sequence[Claim]) -> Weighed:
    """Weigh a claim against all that were found for the question, of which it is one."""
    allies = [other for other in claims if other is claim or same_answer(claim.answer, other.answer)]
    # Words in two languages differ without disagreeing, unless their numbers do.
    rivals = [
        other
        for other in claims
        if other not in allies
        and (claim.language == other.language or numbers_differ(claim.answer, other.answer))
    ]

    def credible(others: list[Claim]) -> list[Claim]:
        return [x for x in others if x.document != claim.document and min(x.odds, claim.odds) >= _CREDIBLE]

    own, conflicting = sum(ally.odds for ally in allies), credible(rivals)
    share = own / (1 + own + sum(rival.odds for rival in rivals))
    # If another document bears its own answer out, better odds cannot settle which of the two is true.
    return Weighed(min(share, 0.5) if conflicting else share, credible(allies), conflicting)
