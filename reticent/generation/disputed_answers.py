"""Lowers the confidence of an answer that holds a disputed name or number, whichever reader proposed it."""

from collections.abc import Sequence
from dataclasses import replace

from reticent.generation.candidates import Score
from reticent.records.disputes import DisputedWord

_CONSTANT, _PER_DOUBT, _IF_NUMBER = 0.1, 0.55, 0.3
"""Fitted on the words of the `train` scans, by `python -m benchmarks.scans DATA --fit`."""
_NAME_SHARE = 0.25
"""A misread number makes an answer wrong, but a misread name or noun seldom does, so it counts for less.

The `train` answers fit a share of 0 best, and this one hardly worse. They are too few to tell the two apart.
"""
_SERIOUS = 0.25
"""From this probability on, a misreading is the reason for a refusal however unsure the reader was."""


def misreading_probability(word: DisputedWord) -> float:
    """Estimate the probability that a word is misread past recognition."""
    return _CONSTANT + _PER_DOUBT * min(max(word.doubt, 0), 1) + _IF_NUMBER * word.has_digits


def risk(words: Sequence[DisputedWord]) -> float:
    """Give the share of its confidence that an answer loses for the worst of its disputed words."""
    return max(misreading_probability(word) * (1 if word.has_digits else _NAME_SHARE) for word in words)


def with_disputes(score: Score, words: Sequence[DisputedWord]) -> Score:
    """Lower a score for the disputed words of its answer.

    They become the reason for a refusal if a misreading is fairly likely, or likelier than a wrong answer.
    """
    if not words:
        return score
    misread = max(map(misreading_probability, words))
    decisive = score.doubt == "low_confidence" and misread >= min(_SERIOUS, 1 - score.confidence)
    reason = "unreadable_evidence" if decisive else score.doubt
    return replace(score, confidence=score.confidence * (1 - risk(words)), doubt=reason)
