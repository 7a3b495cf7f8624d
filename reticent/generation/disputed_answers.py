"""Lowers the confidence of an answer that holds a disputed name or number, whichever reader proposed it."""

from collections.abc import Sequence
from dataclasses import replace

from reticent.generation.candidates import Score
from reticent.records.disputes import DisputedWord

_LEAST, _PER_DOUBT = 0.05, 0.7
"""The risk that any disputed word brings, and what its doubt adds."""
_SERIOUS = 0.25


def risk(words: Sequence[DisputedWord]) -> float:
    """Estimate the probability that an answer is spoilt by a misreading, given its disputed words."""
    return max((_LEAST + _PER_DOUBT * word.doubt for word in words), default=0)


def with_disputes(score: Score, words: Sequence[DisputedWord]) -> Score:
    """Lower a score for the disputed words of its answer.

    They become the reason for a refusal if their risk is serious, or is greater than the reader's own doubt.
    """
    if not words:
        return score
    decisive = score.doubt == "low_confidence" and risk(words) >= min(_SERIOUS, 1 - score.confidence)
    reason = "unreadable_evidence" if decisive else score.doubt
    return replace(score, confidence=score.confidence * (1 - risk(words)), doubt=reason)
