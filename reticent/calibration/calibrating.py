"""Asks an archive labelled questions, and stores the threshold that they certify."""

import json
import logging
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import count
from pathlib import Path

from reticent.archive import Archive
from reticent.calibration.gold import GoldLabels
from reticent.calibration.labelling import Labelling
from reticent.corpora.giveaways import giveaway_warning
from reticent.corpora.layouts.question_files import load_questions
from reticent.corpora.questions import Question
from reticent.eval.arms.pipeline import Pipeline
from reticent.eval.judging.scores import score_trial
from reticent.eval.running.certificates import certify_scores, certifying_questions
from reticent.eval.running.plan import Plan
from reticent.eval.running.runner import Record, Runner, Task
from reticent.eval.statistics.learn_then_test import check_levels
from reticent.eval.systems.system import System
from reticent.generation.fingerprint import source_hash
from reticent.ingest.delivery import read_documents
from reticent.records.calibration import Calibration
from reticent.records.documents import Document
from reticent.runtime.errors import ArchiveError, InputError, ModelError, UsageError
from reticent.runtime.files import Journal
from reticent.runtime.hashing import key
from reticent.runtime.locks import locked
from reticent.store.outcomes import Outcome

Progress = Callable[[int, int], None]
_log = logging.getLogger(__name__)


def calibrate(
    archive: Archive,
    questions: str | Path | None = None,
    *,
    risk: float,
    confidence: float = 0.9,
    clean: str | Path | None = None,
    progress: Progress | None = None,
) -> Calibration:
    """Certify a threshold for the archive, store it in place of the last one, and return it.

    With that `confidence`, at most the share `risk` of the answers that pass the threshold are wrong. If no
    threshold can be certified, the result's `threshold` is None, and an earlier certificate stays unless the
    staff's marks contradict it.

    `questions` is a file of labelled questions, whose offsets count in the `clean` twins if those are given.
    Without a file the staff's marks are used, and one that is open again counts as wrong.

    A call that was cut short resumes, and another risk for the same questions asks nothing again. Before each
    question, `progress` is told how many this call has asked, and how many it will ask.
    """
    check_levels(risk, confidence)
    labelling = Labelling(archive)
    stamps = labelling.stamps()
    given = load_questions(questions) if questions else _marked(labelling)
    chosen = certifying_questions(given, archive.settings)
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
    with locked(archive.path / "calibrating.lock", "another calibration"):
        pipeline, state = archive.pipeline_fingerprint, archive.store.state
        scores = _scores(archive, GoldLabels(archive, chosen, twins), state, progress)
        calibration = replace(
            certify_scores(chosen, scores, risk, confidence),
            pipeline=pipeline,
            state=state,
            from_marks=all(stamps.get(question.id) for question in chosen) or not questions,
        )
        if not questions:
            outcomes = {
                question.id: Outcome(one["confidence"], one["knows"])
                for question, one in zip(chosen, scores, strict=True)
                if one["confidence"] is not None
            }
            labelling.keep_outcomes(outcomes, stamps)
        earlier = archive.store.calibration(pipeline)
        if calibration.threshold is not None or not earlier or earlier.threshold is None:
            archive.store.save_calibration(calibration)
            return archive.store.outcomes.checked(calibration)
        all_marks = not questions or (calibration.from_marks and len(chosen) >= earlier.questions)
        again = certify_scores(chosen, scores, earlier.risk, earlier.confidence)
        if all_marks and earlier.from_marks and again.threshold is None:
            archive.store.save_calibration(earlier := replace(earlier, contradicted=True))
    fate = "has lapsed, because the marks contradict it" if earlier.contradicted else "stays in force"
    _log.warning("The earlier certificate, for a risk of %g%%, %s.", 100 * earlier.risk, fate)
    return calibration


def _marked(labelling: Labelling) -> list[Question]:
    """Turn the staff's marks into questions. One that is open again has no answer, so any answer is wrong.

    Staff correct the texts that gave wrong answers, so leaving those marks out would flatter the rate.
    """
    labels = labelling.labels()
    marked = [
        label.as_question() for label in labels if label.reopened or label.verdict in ("right", "wrong")
    ]
    if not marked:
        raise UsageError("No candidate is marked yet. Give a file of questions, or run `reticent sample`.")
    if reopened := sum(label.reopened for label in labels):
        _log.warning(
            "Marks that are open again, because the words that they judged have changed: %d. "
            "Their answers count as wrong until `reticent label` has marked them again.",
            reopened,
        )
    if waiting := sum(label.never_marked for label in labels):
        _log.warning("Questions of the sample left out because nobody has marked them yet: %d.", waiting)
    return marked


def _scores(archive: Archive, labels: GoldLabels, state: str, progress: Progress | None) -> list[Record]:
    """Ask each question, and return its candidate's `confidence` and whether that is right (`knows`)."""
    tasks = [
        Task(key(json.dumps(q.to_json()), *labels.twin_texts(q)), ("judged",), q) for q in labels.questions
    ]
    run = key(archive.pipeline_fingerprint, state, source_hash())
    plan = Plan(concurrency=archive.settings.calls_at_once or 1)
    runner = Runner(Journal(archive.path / "calibrating.jsonl"), run, plan)
    errors, asked, total = [], count(), len(runner.pending(tasks))

    def judged(deployed: Pipeline, task: Task) -> dict[str, Record]:
        """Ask one question. Only numbers go into the journal, so no withdrawn words can linger there."""
        if progress:
            progress(next(asked), total)
        trial = deployed.run(task.subject, ["ocr"])["ocr"]
        if archive.store.state != state:
            raise ArchiveError(f"{archive.path} changed while calibrating. Run it again when it is idle.")
        if trial.error:
            errors.append(f'{task.subject.place}: question "{task.subject.id}": {trial.error}')
        _, scores = score_trial(labels.judge, task.subject, trial, None)
        return {
            "judged": {
                "confidence": scores["confidence"],
                "knows": scores["knows"],
                "error": bool(trial.error),
            }
        }

    runner.run("calibrating", Pipeline(System(archive.settings), {"ocr": archive}), judged, tasks)
    if errors:
        raise ModelError(
            f"Questions that failed: {len(errors):,}, so nothing was certified. The first is at {errors[0]}\n"
            "Another run asks only what is missing."
        )
    return [runner.results[task.name]["judged"] for task in tasks]
