"""The probability that a grounded candidate is right."""

from reticent.core.settings import Settings


def fitted_on(question: str) -> bool:
    return False


def identity(settings: Settings) -> str:
    return "relevance"
