"""Why an answer is withheld, and what a refusal says. It reports what was observed, and no more."""

from collections.abc import Sequence
from dataclasses import dataclass

from reticent.records.answers import DENYING, Reason

# Set on `train` questions, so that each denial is true at least four times in five.
_HOPELESS, _DOUBTFUL = 0.13, 0.35
_OFF_TOPIC, _ON_TOPIC = 0.1, 0.3
_FEW_WORDS = 0.25

_MESSAGES: dict[Reason, str] = {
    "no_evidence": "No passage that was found bears on this question.",
    "unreadable_evidence": "This passage may answer, but the marked words are too damaged to rely on.",
    "insufficient_evidence": "The passages that come closest do not seem to state what is asked.",
    "conflicting_evidence": "The sources that were found seem to disagree. Both are shown.",
    "ungrounded": "The reader proposed an answer that could not be found in the evidence.",
    "reader_declined": "The reader saw no answer in the passages that were found.",
    "low_confidence": "This passage may answer. Read it to be sure.",
}


@dataclass(frozen=True, slots=True)
class Observed:
    """All that decides the reason for withholding the best candidate."""

    confidence: float
    """That any of the candidates would be right, if it were legible."""
    topic: float
    """How well the closest story fits the question: its share of the words, plus a tenth of its relevance."""
    shared: float
    """The largest share of the question's words that any story holds."""
    unreadable: bool
    """Whether the candidate's numbers or names are garbled."""
    disputed: bool
    """Whether another document credibly says otherwise."""


def reason(observed: Observed) -> Reason:
    if observed.confidence < _DOUBTFUL and observed.topic < _OFF_TOPIC and observed.shared < _FEW_WORDS:
        return "no_evidence"
    if observed.confidence < _HOPELESS and observed.topic >= _ON_TOPIC:
        return "insufficient_evidence"
    if observed.disputed:
        return "conflicting_evidence"
    return "unreadable_evidence" if observed.unreadable else "low_confidence"


def message(reason: Reason, missing_names: Sequence[str] = ()) -> str:
    names = " or ".join(f"“{name}”" for name in missing_names)
    if reason not in (*DENYING, "reader_declined"):
        return f"{_MESSAGES[reason]} Its story does not name {names}." if names else _MESSAGES[reason]
    said = f"The source that comes closest does not name {names}." if names else _MESSAGES[reason]
    return f"{said} The archive's silence proves nothing about what happened."
