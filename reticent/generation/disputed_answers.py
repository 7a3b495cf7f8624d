"""Lowers the confidence of an answer that holds a disputed name or number, whichever reader proposed it."""

from collections.abc import Sequence
from dataclasses import replace

from reticent.generation.candidates import Score
from reticent.records.disputes import DisputedWord

# Both as `python -m benchmarks.scans DATA --fit` prints them, from the `train` pages and questions.
_CONSTANT, _PER_DOUBT, _IF_NUMBER = 0.1, 0.6, 0.3
_SHARE = 0.5
"""The share of that probability that an answer bears. The default reader sees some damage by itself."""
_SERIOUS = 0.25


def misreading_probability(words: Sequence[DisputedWord]) -> float:
    """Estimate the probability that the most doubtful of these words is misread past recognition."""
    return max(
        min(_CONSTANT + _PER_DOUBT * word.doubt + _IF_NUMBER * any(map(str.isdigit, word.text)), 1)
        for word in words
    )


def risk(words: Sequence[DisputedWord]) -> float:
    """Give the share of its confidence that an answer loses for its disputed words."""
    return _SHARE * misreading_probability(words)


def with_disputes(score: Score, words: Sequence[DisputedWord]) -> Score:
    """Lower a score for the disputed words of its answer.

    They become the reason for a refusal if a misreading is fairly likely, or likelier than a wrong answer.
    """
    if not words:
        return score
    decisive = score.doubt == "low_confidence" and misreading_probability(words) >= min(
        _SERIOUS, 1 - score.confidence
    )
    reason = "unreadable_evidence" if decisive else score.doubt
    return replace(score, confidence=score.confidence * (1 - risk(words)), doubt=reason)
