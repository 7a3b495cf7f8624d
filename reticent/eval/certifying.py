"""Chooses the questions that may certify a threshold, and certifies one from their scores."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from reticent.corpora.questions import Question
from reticent.eval.cases import ANSWERED
from reticent.eval.fitted_questions import fitted_on
from reticent.eval.learn_then_test import certify
from reticent.records.calibration import ANSWERING_VERSION, Calibration
from reticent.runtime.errors import UsageError
from reticent.settings import Settings
from reticent.text.views import fold

_log = logging.getLogger(__name__)


def certifying(questions: Sequence[Question], settings: Settings) -> list[Question]:
    """The calibration split, or all where none has a split, less repeats and what fitted the confidence."""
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


def certified(
    questions: Sequence[Question], scores: Sequence[Mapping[str, Any]], risk: float, confidence: float
) -> Calibration:
    if any(one["confidence"] is None and one.get("outcome") in ANSWERED for one in scores):
        raise UsageError("A risk is certified on confidences, and a reply has none. Give one, or no risk.")
    calibration = certify(
        [one["confidence"] for one in scores], [one["knows"] for one in scores], risk, confidence
    )
    return replace(
        calibration, answering=ANSWERING_VERSION, groups=len({question.group for question in questions})
    )
