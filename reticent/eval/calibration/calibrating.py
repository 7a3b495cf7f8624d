"""Asks an archive labelled questions, and stores the threshold that they certify."""

import json
import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from reticent.archive import Archive
from reticent.core.calibration import Calibration
from reticent.core.documents import Document
from reticent.core.errors import ArchiveError, InputError, ModelError, UsageError
from reticent.core.files import Journal
from reticent.core.hashing import key
from reticent.core.progress import progress
from reticent.corpora.layouts.lookup import load_questions
from reticent.corpora.questions import Question
from reticent.eval.calibration.labels import Labels
from reticent.eval.calibration.learn_then_test import certify, check_levels
from reticent.generation.confidence import fitted_on
from reticent.ingest.delivery import read_documents
from reticent.text.views import fold

_log = logging.getLogger(__name__)


def calibrate(
    archive: Archive,
    questions: str | Path,
    *,
    risk: float,
    confidence: float = 0.9,
    clean: str | Path | None = None,
) -> Calibration:
    """Certify a threshold on a file of labelled questions, and store it in place of the archive's last.

    Evidence offsets count in the `clean` twins, or without them in the archive's own text.
    A run that was cut short resumes, and another risk for the same questions asks nothing again.
    """
    check_levels(risk, confidence)
    chosen = certifying(load_questions(questions))
    if not chosen:
        raise InputError(
            f'{questions} has no question that can certify. Give some the split "calibration", or none a '
            "split, and use questions that did not fit the confidence."
        )
    if archive.searched().unembedded:
        raise ArchiveError(
            f"{archive.path} is not fully indexed, so its answers will change. Finish the ingest first."
        )
    twins: Mapping[str, Document] = {}
    if clean:
        twins = {twin.id: twin for twin in read_documents(Path(clean), archive.settings.ingest)}
    pipeline, state = archive.pipeline_fingerprint, archive.store.state
    labels = Labels(archive, chosen, twins)
    confidences, right = _outcomes(archive, labels, key(pipeline, state), state)
    calibration = replace(
        certify(confidences, right, risk, confidence),
        pipeline=pipeline,
        state=state,
        groups=len({question.group for question in chosen}),
    )
    archive.store.save_calibration(calibration)
    return calibration


def certifying(questions: Sequence[Question]) -> list[Question]:
    """The calibration split, or all where none has a split, less repeats and what fitted the confidence."""
    if any(question.split for question in questions):
        questions = [question for question in questions if question.split == "calibration"]
    unseen = [question for question in questions if not fitted_on(question.question)]
    if fitted := len(questions) - len(unseen):
        _log.warning("Questions left out because they fitted the confidence: %d.", fitted)
    # A question asked twice gets the same answer, and is one trial.
    distinct: dict[str, Question] = {}
    for question in unseen:
        distinct.setdefault(fold(question.question), question)
    if repeats := len(unseen) - len(distinct):
        _log.warning("Questions left out because they repeat an earlier one: %d.", repeats)
    return list(distinct.values())


def _outcomes(
    archive: Archive, labels: Labels, run: str, state: str
) -> tuple[list[float | None], list[bool]]:
    # The journal holds hashes and numbers, so that nothing of a withdrawn document lingers in it.
    journal = Journal(archive.path / "calibrating.jsonl")
    done = {record["key"]: record for record in journal.read() if record["run"] == run}
    if not done:
        journal.path.unlink(missing_ok=True)
    records = []
    with progress("Calibrating", len(labels.questions)) as advance:
        for question in labels.questions:
            name = key(json.dumps(question.to_json()), *labels.twin_texts(question))
            if name not in done:
                done[name] = {"format": 1, "run": run, "key": name} | _outcome(archive, question, labels)
                if archive.store.state != state:
                    raise ArchiveError(
                        f"{archive.path} changed while calibrating. Run it again when it is idle."
                    )
                journal.append(done[name])
            records.append(done[name])
            advance(1)
    return [record["confidence"] for record in records], [record["right"] for record in records]


def _outcome(archive: Archive, question: Question, labels: Labels) -> dict[str, float | bool | None]:
    try:
        answer = archive.ask(question.question, min_confidence=0)
    except UsageError as error:
        raise UsageError(f"{question.place}: {error}") from error
    if answer.status == "error":
        raise ModelError(
            f'Question "{question.id}" failed, so nothing was certified: {answer.message}\n'
            "The same command resumes from this question."
        )
    if answer.candidate is None:
        return {"confidence": None, "right": False}
    return {"confidence": answer.candidate.confidence, "right": labels.is_right(question, answer.candidate)}
