"""What a refusal says. It reports what was observed, and never that the event did not happen."""

from collections.abc import Sequence

from reticent.core.answers import Reason

_OBSERVED: dict[Reason, str] = {
    "no_evidence": "No passage that was found bears on this question.",
    "unreadable_evidence": "A passage seems to bear on this question, but its text is too damaged to quote.",
    "insufficient_evidence": "The topic was found, but not the fact asked for, or not as it was put.",
    "conflicting_evidence": "The sources that were found disagree. Both are shown.",
    "ungrounded": "The reader proposed an answer that could not be found in the evidence.",
    "reader_declined": "The reader saw no answer in the passages that were found.",
    "low_confidence": "A possible answer was found, but it is too uncertain to give.",
}


def message(reason: Reason, missing_names: Sequence[str] = ()) -> str:
    names = " or ".join(f"“{name}”" for name in missing_names)
    observed = f"The source that comes closest does not name {names}." if names else _OBSERVED[reason]
    return f"{observed} The archive's silence proves nothing about what happened."
