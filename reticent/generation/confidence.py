"""The probability that a grounded candidate is right."""

import json

import numpy as np
from scipy.special import expit

from reticent.core.documents import Span
from reticent.core.hashing import key
from reticent.core.settings import Settings
from reticent.generation.coefficients import fitted, mark, weighted
from reticent.generation.leads import Lead


def probability(lead: Lead, *, alone: bool = False) -> float:
    """That the lead's own answer is right. If `alone`, as though there were no other passage."""
    signals = {**lead.signals, "constant": 1.0} | ({"rank": 0.0, "chance": 1.0} if alone else {})
    return float(
        expit(weighted("confidence", signals) + lead.pointing.question_state @ fitted()["sufficiency"])
    )


def agreement(lead: Lead, answer: Span) -> float:
    """How far another reader's answer holds the words that the lead points at, from 0 to 1."""
    if answer == lead.answer:
        return 1.0
    given, best = (lead.pointing.shares[lead.pointing.touching(s)].sum() for s in (answer, lead.core))
    return float(np.sqrt(min(given / best, 1)))


def fitted_on(question: str) -> bool:
    return mark(question) in fitted()["questions"]


def identity(settings: Settings) -> str:
    return "relevance" if settings.reading.reader == "sentence" else key(json.dumps(fitted()))
