"""Chooses the questions that may certify a threshold, certifies one from their scores, and describes it."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from reticent.corpora.questions import Question
from reticent.eval.judging.scores import ANSWERED
from reticent.eval.statistics.learn_then_test import certify, fewest_answers
from reticent.records.calibration import ANSWERING_VERSION, Calibration
from reticent.runtime.errors import UsageError
from reticent.runtime.hashing import key
from reticent.settings import Settings
from reticent.settings.fitted import profile_of
from reticent.text.views import fold

_log = logging.getLogger(__name__)


def certifying_questions(questions: Sequence[Question], settings: Settings) -> list[Question]:
    """Return the split `calibration`, or all questions if none has a split.

    Questions that fitted the confidence, and repeats of an earlier question, are left out with a warning.
    """
    if any(question.split for question in questions):
        questions = [question for question in questions if question.split == "calibration"]
    unseen = [question for question in questions if not fitted_on(question.question, settings)]
    if fitted := len(questions) - len(unseen):
        _log.warning("Questions left out because they fitted the confidence: %d.", fitted)
    # A question asked twice gets the same answer, and is one trial.
    distinct: dict[str, Question] = {}
    for question in unseen:
        distinct.setdefault(fold(question.question), question)
    if repeats := len(unseen) - len(distinct):
        _log.warning("Questions left out because they repeat an earlier one: %d.", repeats)
    return list(distinct.values())


def certify_scores(
    questions: Sequence[Question], scores: Sequence[Mapping[str, Any]], risk: float, confidence: float
) -> Calibration:
    """Certify a threshold from each question's scores, of which `confidence` and `knows` are used."""
    if any(one["confidence"] is None and one.get("outcome") in ANSWERED for one in scores):
        raise UsageError("A risk is certified on confidences, and a reply has none. Give one, or no risk.")
    calibration = certify(
        [one["confidence"] for one in scores], [one["knows"] for one in scores], risk, confidence
    )
    return replace(
        calibration, answering=ANSWERING_VERSION, groups=len({question.group for question in questions})
    )


def question_hash(question: str) -> str:
    """Return the short hash by which a profile remembers a question, without giving away its words."""
    return key(fold(question))[:10]


def fitted_on(question: str, settings: Settings) -> bool:
    """Say whether the settings' profile was fitted on this question, which then cannot test it."""
    return question_hash(question) in profile_of(settings).questions


def describe(calibration: Calibration, *, earlier_stays: bool = False) -> str:
    """Say in plain words what was certified, or why nothing was, though an earlier certificate may stay."""
    risk, confidence = _percent(calibration.risk), _percent(calibration.confidence)
    if calibration.threshold is None:
        result = "" if earlier_stays else ", so answers are not calibrated"
        return (
            f"No threshold can be certified for a risk of {risk} with {confidence} confidence on these "
            f"{calibration.questions:,} questions{result}. {_remedy(calibration)}"
        )
    if calibration.contradicted:
        return (
            f"These questions would certify a risk of {risk}, but the staff's marks contradict that, "
            "so answers are not calibrated. Check the marks, or calibrate on them by leaving out --questions."
        )
    sentences = (
        f"Certified: with {confidence} confidence, at most {risk} of the answers at a threshold of "
        f"{calibration.threshold:.3f} are wrong, if future questions resemble these. It answers "
        f"{calibration.answered:,} of the {calibration.questions:,} questions, {calibration.wrong:,} wrongly."
    )
    if calibration.groups and calibration.groups < calibration.questions:
        groups = "1 group" if calibration.groups == 1 else f"{calibration.groups:,} groups"
        sentences += (
            f" The questions fall into {groups}; the confidence is lower if those of one group fail together."
        )
    return sentences


def _remedy(calibration: Calibration) -> str:
    fewest = fewest_answers(calibration.risk, calibration.confidence)
    more = f"That risk takes at least {fewest:,} answers without a mistake, and many more with some."
    if calibration.certifiable_risk is None:
        return f"{more} No higher risk can be certified either: check the labels, and add questions."
    possible = _percent(calibration.certifiable_risk)
    return f"{more} A risk of {possible} could be certified: ask for that, or label more questions."


def _percent(share: float) -> str:
    return f"{100 * share:g}%"
