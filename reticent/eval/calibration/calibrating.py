"""Asks an archive labelled questions, and stores the threshold that they certify."""

import json
import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from reticent.archive import Archive
from reticent.core.calibration import ANSWERING_VERSION, Calibration
from reticent.core.documents import Document
from reticent.core.errors import ArchiveError, InputError, ModelError, UsageError
from reticent.core.files import Journal
from reticent.core.hashing import key
from reticent.corpora.giveaways import giveaway_warning
from reticent.corpora.layouts.lookup import load_questions
from reticent.corpora.questions import Question
from reticent.eval.arms.pipeline import Pipeline
from reticent.eval.calibration.labels import Labels, certifying
from reticent.eval.calibration.learn_then_test import certify, check_levels
from reticent.eval.cases import ANSWERED, score
from reticent.eval.labelling import Labelling
from reticent.eval.plan import Plan
from reticent.eval.runner import Record, Runner, Task
from reticent.eval.systems.system import Reticent
from reticent.ingest.delivery import read_documents

_log = logging.getLogger(__name__)


def calibrate(
    archive: Archive,
    questions: str | Path | None = None,
    *,
    risk: float,
    confidence: float = 0.9,
    clean: str | Path | None = None,
) -> Calibration:
    """Certify a threshold on a file of labelled questions, and store it in place of the archive's last.

    If none can be certified, an earlier certificate stays. Without a file, the marks that staff gave serve.
    Evidence offsets count in the `clean` twins, or without them in the archive's own text.
    A run that was cut short resumes, and another risk for the same questions asks nothing again.
    """
    check_levels(risk, confidence)
    given = load_questions(questions) if questions else Labelling(archive).questions()
    if not given and not questions:
        raise UsageError("No candidate is marked yet. Give a file of questions, or run `reticent sample`.")
    chosen = certifying(given, archive.settings)
    if not chosen:
        raise InputError(
            f"{questions or 'The sample'} has no question that can certify. Give some the split "
            '"calibration", or none a split, and use questions that did not fit the confidence.'
        )
    if giveaways := giveaway_warning([question for question in given if question.labelled]):
        _log.warning("%s", giveaways)
    if archive.searched().unembedded:
        raise ArchiveError(
            f"{archive.path} is not fully indexed, so its answers will change. Finish the ingest first."
        )
    twins: Mapping[str, Document] = {}
    if clean:
        twins = {twin.id: twin for twin in read_documents(Path(clean), archive.settings.ingest)}
    pipeline, state = archive.pipeline_fingerprint, archive.store.state
    labels = Labels(archive, chosen, twins)
    tasks = [
        Task(key(json.dumps(q.to_json()), *labels.twin_texts(q)), ("judged",), q) for q in labels.questions
    ]
    errors = []

    def judged(deployed: Pipeline, task: Task) -> dict[str, Record]:
        """The journal holds hashes and numbers, so that nothing of a withdrawn document lingers in it."""
        trial = deployed.run(task.subject, ["ocr"])["ocr"]
        if archive.store.state != state:
            raise ArchiveError(f"{archive.path} changed while calibrating. Run it again when it is idle.")
        if trial.error:
            errors.append(f'{task.subject.place}: question "{task.subject.id}": {trial.error}')
        scored = score(labels.judge, task.subject, trial, None)
        return {
            "judged": {
                "confidence": scored["confidence"],
                "knows": scored["knows"],
                "error": bool(trial.error),
            }
        }

    runner = Runner(Journal(archive.path / "calibrating.jsonl"), key(pipeline, state, "judged"), Plan())
    runner.run("calibrating", Pipeline(Reticent(archive.settings), archive), judged, tasks)
    if errors:
        raise ModelError(
            f"Questions that failed: {len(errors):,}, so nothing was certified. The first is at {errors[0]}\n"
            "The same command asks only what is missing."
        )
    scores = [runner.results[task.name]["judged"] for task in tasks]
    calibration = replace(certified(chosen, scores, risk, confidence), pipeline=pipeline, state=state)
    earlier = archive.calibration
    if calibration.threshold is None and earlier and earlier.threshold is not None:
        _log.warning("The earlier certificate, for a risk of %g%%, stays in force.", 100 * earlier.risk)
    else:
        archive.store.save_calibration(calibration)
    return calibration


def certified(
    questions: Sequence[Question], scores: Sequence[Record], risk: float, confidence: float
) -> Calibration:
    if any(one["confidence"] is None and one.get("outcome") in ANSWERED for one in scores):
        raise UsageError("A risk is certified on confidences, and a reply has none. Give one, or no risk.")
    calibration = certify(
        [one["confidence"] for one in scores], [one["knows"] for one in scores], risk, confidence
    )
    return replace(
        calibration, answering=ANSWERING_VERSION, groups=len({question.group for question in questions})
    )
