"""Recognises the questions that a profile was fitted on, which can neither certify nor test it."""

from reticent.runtime.hashing import key
from reticent.settings import Settings
from reticent.settings.fitted import profile_of
from reticent.text.views import fold


def mark(question: str) -> str:
    """It does not give the question's words away."""
    return key(fold(question))[:10]


def fitted_on(question: str, settings: Settings) -> bool:
    return mark(question) in profile_of(settings).questions
