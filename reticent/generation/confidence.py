"""The probability that a grounded candidate is right."""

import numpy as np
from scipy.special import expit

from reticent.core.documents import Span
from reticent.generation.coefficients import fitted, mark, weighted
from reticent.generation.spans import AnswerSpan


def probability(span: AnswerSpan, *, alone: bool = False) -> float:
    """That the span's own answer is right. If `alone`, as though there were no other passage."""
    features = {**span.features, "constant": 1.0} | ({"rank": 0.0, "chance": 1.0} if alone else {})
    return float(
        expit(weighted("confidence", features) + span.scores.question_state @ fitted()["sufficiency"])
    )


def agreement(span: AnswerSpan, answer: Span) -> float:
    """How far another reader's answer holds the words that the span points at, from 0 to 1."""
    if answer == span.answer:
        return 1.0
    given, best = (span.scores.shares[span.scores.touching(s)].sum() for s in (answer, span.core))
    return float(np.sqrt(min(given / best, 1)))


def fitted_on(question: str) -> bool:
    return mark(question) in fitted()["questions"]
