"""`evaluate`: replays questions on OCR text and its clean twins, and writes what that shows."""

import json
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

from reticent.corpora.giveaways import giveaway_warning
from reticent.corpora.in_memory import Data
from reticent.corpora.questions import Question
from reticent.corpora.twins import Corpus
from reticent.corpora.working import digest
from reticent.eval.arms.pipeline import Pipeline, Trial
from reticent.eval.judging.cases import Scorer
from reticent.eval.judging.inventions import corrected_text
from reticent.eval.judging.own_judge import DEFAULT, judge_of
from reticent.eval.judging.scores import score_trial
from reticent.eval.probes import run_probe
from reticent.eval.running import provenance
from reticent.eval.running.certificates import certify_scores, describe, fitted_on
from reticent.eval.running.experiment import Experiment
from reticent.eval.running.plan import Plan, shuffled
from reticent.eval.running.runner import Record, Runner, Task, replay
from reticent.eval.runs.run_folder import FORMAT, Evaluation, claimed, save_run
from reticent.eval.statistics.bootstrap import SEED
from reticent.eval.summary import summarise
from reticent.eval.summary.damage import alignment
from reticent.eval.systems.request_files import Replies
from reticent.runtime.errors import ModelError, ReticentError, UsageError
from reticent.runtime.files import write_json
from reticent.runtime.hashing import key
from reticent.runtime.targets import Given
from reticent.settings import Settings

_CUT_SHORT = "The budget ran out before a question could be scored. Run the same command to go on."
_ArmsByText = dict[tuple[str, ...], tuple[str, ...]]
"""The arms that run as one task, by what that task's name must include beside the question."""


def evaluate(
    ocr: Data,
    clean: Data | None,
    questions: Data,
    out: str | Path,
    *,
    settings: Settings | str | Path | None = None,
    split: str | None = None,
    risk: float | None = None,
    confidence: float = 0.9,
    min_confidence: float | None = None,
    arms: Iterable[str] | None = None,
    sample: int | None = None,
    probes: Iterable[str] = (),
    probe_questions: int = 40,
    seed: int = 0,
    budget: float | None = None,
    token_budget: int | None = None,
    timeout: float | None = None,
    scheduler: str | None = None,
    overwrite: bool = False,
    reader: Given | None = None,
    retriever: Given | None = None,
    system: Given | None = None,
    replies: str | Path | None = None,
    concurrency: int | None = None,
    corrected: Data | Iterable[Data] = (),
    judge: Given | None = None,
    repeats: int = 1,
) -> Evaluation:
    """Run each question in each arm, name the cause of each failure, and write the results into `out`.

    A second call with the same `out` does only what is missing or ended in an error.

    Args:
        ocr: The OCR documents: a path, dictionaries, a DataFrame, or a dictionary of texts by id.
        clean: Their clean twins, in the same forms. With None, only the arms that need no twin run.
            If the documents have page images and Tesseract is installed, `reread` is then one of them.
        questions: The labelled questions: a path, dictionaries or a DataFrame.
        out: The folder for the results.
        settings: Settings, a preset's name or a TOML file.
        split: Evaluate only this split. By default, all questions that did not certify the threshold.
        risk: Certify the threshold for this risk, on the split `calibration`.
        confidence: How sure that certificate must be.
        min_confidence: Use this threshold. With neither this nor `risk`, that of the settings is used.
        arms: Run only these arms, beside `ocr`.
        sample: Take whole groups until there are this many questions.
        probes: The probes to run, or "all".
        probe_questions: The same as `sample`, for the probes.
        seed: Decides the samples, the placebo and the probes.
        budget: Stop asking after this many seconds.
        token_budget: Stop asking after this many tokens of a language model.
        timeout: The seconds that one search or reading may take.
        scheduler: The address of a Dask scheduler, to spread the work over a cluster.
        overwrite: Replace a run in `out` that had other data, settings or code.
        reader: Your own reader: a function, `file.py:name`, `package.module:name` or an HTTP address.
        retriever: Your own retriever: a function or its name, likewise.
        system: Your own whole system: a function or its name, likewise.
        replies: A file that answers what `write_requests` wrote, in place of a reader.
        concurrency: How many questions to put to a chat server, or your reader or system, at a time.
        corrected: Corrected or rescanned texts of some documents, or several such sets. Each adds an arm.
        judge: Your own judge: a function or its name, "chat" for the settings' model, or a TOML file.
        repeats: Ask everything this many times, and name a cause only if every repeat gives it.
    """
    options = {name: value for name, value in locals().items() if name not in ("out", "replies")}
    if replies:
        if reader or system or scheduler:
            raise UsageError(
                "Replies stand in for the reader. Give no reader, system or scheduler with them."
            )
        options["reader"] = Replies(Path(replies))
    experiment = Experiment.of(**options).reread()
    if replies:
        experiment = replace(experiment, files={**experiment.files, "replies": provenance.origin(replies)})
    return run_experiment(experiment, Path(out))


def run_experiment(experiment: Experiment, out: Path) -> Evaluation:
    """Calibrate, ask and probe, as far as the journal in `out` lacks it, and write the run's files there."""
    system, corpus, plan, files = experiment.system, experiment.corpus, experiment.plan, experiment.files
    identity, settings = experiment.identity(), system.settings
    calibrating, questions = plan.to_calibrate(corpus.questions, settings), plan.to_evaluate(corpus.questions)
    started, began = datetime.now(UTC), time.monotonic()
    own = judge_of(plan.judge, settings)
    judge = own.name if own else DEFAULT
    with (
        claimed(out, identity, overwrite=plan.overwrite, any_judge=bool(plan.judge)) as journal,
        experiment.pipeline() as pipeline,
    ):
        aligned, corrected = experiment.twins[1], corpus.corrected
        indexing, scorer = time.monotonic() - began, Scorer(corpus, aligned, system, own)
        # Replies cost nothing to read again, and their file may have been mended.
        batch = files.get("replies")
        runner = Runner(journal, key(json.dumps([identity, batch])), plan, patient=bool(batch))
        threshold = _threshold(
            runner, pipeline, plan, calibrating, partial(score_trial, scorer.on_ocr, own=own)
        )
        # A corrected text may be added to a finished run, or changed, and nothing else is asked again.
        arms: _ArmsByText = {(): tuple(arm for arm in plan.arms if arm not in corrected)}
        arms |= {(arm, digest(texts.values())): (arm,) for arm, texts in corpus.corrected.items()}
        if not (trials := _trials(runner, "asking", pipeline, questions, arms, plan.rounds)):
            raise ReticentError(runner.gave_up or _CUT_SHORT)
        probes = _probes(runner, pipeline, corpus, plan, threshold["value"])
        cases = [
            scorer.case(question, tried[0], threshold["value"], *tried[1:])
            for question in questions
            if (tried := trials.get(question.id))
        ]
        for case in cases:
            case["arms"]["ocr"]["calibrated"] = threshold["source"] == "certified"
        facts = {
            "planned": len(questions),
            "threshold": threshold,
            "probes": probes,
            "gave_up": runner.gave_up,
            "judge": {"name": judge, "agreement": None},
            "simulated": bool(files.get("ocr", {}).get("simulated")),
            "alignment": alignment(corpus, aligned),
            "problems": corpus.problems,
            "outside": system.outside,
            "giveaways": giveaway_warning(corpus.questions),
            "model_written": sum(bool(question.written_by) for question in questions),
            "corrected": {arm: corrected_text(corpus, arm) for arm in corrected},
            "fitted_on": sum(fitted_on(case["question"], settings) for case in cases) if system.reader else 0,
        }
        summary: dict[str, Any] = {"format": FORMAT} | summarise(cases, facts)
        whole = len(cases) == len(questions) and None not in probes.values()
        manifest = {
            "format": FORMAT,
            "status": "stopped" if not whole else "with_errors" if summary["errors"]["total"] else "complete",
            "identity": identity,
            "judge": judge,
            "versions": provenance.versions(),
            "models": system.models() | {"runtime": settings.models.runtime},
            "settings": settings.model_dump(mode="json", exclude={"server"}),
            "data": files,
            "plan": {
                name: getattr(plan, name)
                for name in ("arms", "sample", "probes", "probe_questions", "timeout", "repeats")
            },
            "seeds": {"run": plan.seed, "resampling": SEED, "language_model": settings.chat.seed},
            "started": started.isoformat(timespec="seconds"),
            "seconds": {"indexing": indexing, **runner.seconds, "this_call": time.monotonic() - began},
            "tokens": dict(runner.tokens),
        }
        # The manifest says `running` until every file is of this run.
        write_json(out / "manifest.json", manifest | {"status": "running"})
        return save_run(out, cases, summary, manifest)


def _trials(
    runner: Runner,
    stage: str,
    pipeline: Pipeline,
    questions: Sequence[Question],
    arms: _ArmsByText,
    rounds: Sequence[int | None],
) -> dict[str, list[dict[str, Trial]]]:
    """Ask the questions, and return their trials by question, repeat and arm.

    A question that the budget did not reach is absent.
    """
    tasks = {
        question.id: [
            Task(key(question.id, *text, *[f"repeat {n}"] * (n is not None)), steps, question, n)
            for n in rounds
            for text, steps in arms.items()
        ]
        for question in shuffled(questions, pipeline.seed)
    }
    runner.run(stage, pipeline, replay, [task for own in tasks.values() for task in own])
    return {
        id: [
            {
                arm: Trial.from_json(runner.results[one.name][arm])
                for one in own
                if one.repeat == n
                for arm in one.steps
            }
            for n in rounds
        ]
        for id, own in tasks.items()
        if all(map(runner.tried, own))
    }


def _probes(
    runner: Runner, pipeline: Pipeline, corpus: Corpus, plan: Plan, threshold: float | None
) -> dict[str, list[Record] | None]:
    """Run the plan's probes, and return each one's rows, or None if the budget did not reach it."""

    def probed(pipeline: Pipeline, task: Task) -> dict[str, Record]:
        try:
            rows = run_probe(task.subject, pipeline.system, corpus, questions, threshold, plan.seed)
        except ModelError as error:
            rows = [{"variant": "all", "errors": 1, "note": f"It failed: {error}"}]
        return {"probe": {"rows": rows, "error": any(row.get("errors") for row in rows)}}

    questions = plan.to_probe(corpus.questions)
    given = json.dumps([[question.id for question in questions], threshold])
    tasks = [Task(key(probe, given), ("probe",), probe) for probe in plan.probes]
    runner.run("probing", pipeline, probed, tasks, here=True)
    return {task.subject: runner.results[task.name].get("probe", {}).get("rows") for task in tasks}


def _threshold(
    runner: Runner, pipeline: Pipeline, plan: Plan, questions: Sequence[Question], score: Callable[..., Any]
) -> dict[str, Any]:
    """Settle the threshold of every arm, and say how it came about. `questions` may certify it."""
    asked = _trials(runner, "calibrating", pipeline, questions, {(): ("ocr",)}, [None])
    if len(asked) < len(questions):
        raise ReticentError(runner.gave_up or _CUT_SHORT)
    errors = [error for (arms,) in asked.values() if (error := arms["ocr"].error)]
    found: dict[str, Any] = {"value": None, "source": "none", "calibration": None, "errors": errors}
    message = "There is no threshold: every answer is delivered."
    if plan.min_confidence is not None:
        message = f"The threshold was given as {plan.min_confidence:g}, and is not certified."
        found |= {"value": float(plan.min_confidence), "source": "given"}
    elif pipeline.system.threshold is not None:
        found |= {"value": pipeline.system.threshold, "source": "default"}
        message = f"The threshold is the settings' default, {found['value']:g}, and is not certified."
    if errors:
        message = f"Nothing was certified, as calibration questions failed: {len(errors):,}. {message}"
    elif plan.risk is not None:
        scores = [score(question, asked[question.id][0]["ocr"], None)[1] for question in questions]
        calibration = certify_scores(questions, scores, plan.risk, plan.confidence)
        found["calibration"], message = calibration.to_json(), f"{describe(calibration)} {message}"
        if calibration.threshold is not None:
            message = describe(calibration)
            found |= {"value": calibration.threshold, "source": "certified"}
    return found | {"message": message}
