"""Chooses the reason and the message of a refusal. They report what was observed, and no more."""

from collections.abc import Sequence

from reticent.records.answers import DENYING, Reason
from reticent.records.disputes import DisputedWord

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
_DISPUTED = "This passage may answer, but the reading of the marked words is disputed."


def reason(*, probability: float, fit: float, shared: float, unreadable: bool, conflicting: bool) -> Reason:
    """Choose the reason for withholding the best candidate.

    `probability` is that of any candidate being right, were it legible. `fit` is how well the closest story
    fits the question, and `shared` the largest share of the question's terms in any story. `unreadable` says
    that a name or number in the candidate is garbled, and `conflicting` that another document says otherwise.
    """
    if probability < _DOUBTFUL and fit < _OFF_TOPIC and shared < _FEW_WORDS:
        return "no_evidence"
    if probability < _HOPELESS and fit >= _ON_TOPIC:
        return "insufficient_evidence"
    if conflicting:
        return "conflicting_evidence"
    return "unreadable_evidence" if unreadable else "low_confidence"


def message(reason: Reason, missing_names: Sequence[str] = (), disputes: Sequence[DisputedWord] = ()) -> str:
    """Word a refusal for people.

    It names any of the question's names that the likeliest story lacks, and both readings of each disputed
    word in a possible answer.
    """
    names = " or ".join(f"“{name}”" for name in missing_names)
    if reason in (*DENYING, "reader_declined"):
        said = f"The source that comes closest does not name {names}." if names else _MESSAGES[reason]
        return f"{said} The archive's silence proves nothing about what happened."
    said = _DISPUTED if disputes and reason == "unreadable_evidence" else _MESSAGES[reason]
    lacking = [f"Its story does not name {names}."] if names else []
    return " ".join([said, *(word.both_readings() for word in disputes), *lacking])
