"""Replays questions on OCR text and its clean twins, and writes what that shows."""

import json
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from reticent.corpora.giveaways import giveaway_warning
from reticent.corpora.in_memory import Data, as_file, several
from reticent.corpora.questions import Question
from reticent.corpora.twins import Corpus, load_corpus, with_corrected
from reticent.corpora.working import digest
from reticent.eval.alignment.twin_documents import clean_documents, corrected_documents
from reticent.eval.arms.pipeline import Pipeline, Trial
from reticent.eval.arms.table import chosen_arms, corrected_arms
from reticent.eval.judging.cases import Scorer, delivered
from reticent.eval.judging.inventions import corrected_text
from reticent.eval.judging.own_judge import DEFAULT, judge_of
from reticent.eval.report.saving import save
from reticent.eval.running import provenance
from reticent.eval.running.certificates import certified, describe, fitted_on
from reticent.eval.running.experiment import open_pipeline
from reticent.eval.running.plan import Plan, chosen_probes, listed, shuffled
from reticent.eval.running.runner import Record, Runner, Task, replay
from reticent.eval.runs.run_folder import FORMAT, Evaluation, claimed, write_json
from reticent.eval.statistics import bootstrap as statistics
from reticent.eval.summary import summarise
from reticent.eval.summary.damage import alignment
from reticent.eval.systems.batches import Replies
from reticent.eval.systems.outside import system_of
from reticent.eval.systems.system import System
from reticent.models.network import resolve
from reticent.runtime.errors import ModelError, ReticentError, UsageError
from reticent.runtime.hashing import key
from reticent.runtime.targets import ROLES, Given
from reticent.settings import Settings, given_settings

_CUT_SHORT = "The budget ran out before a question could be scored. Run the same command to go on."
_ArmsByText = dict[tuple[str, ...], tuple[str, ...]]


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

    The threshold is certified for `risk` on the calibration split, or is `min_confidence`, or the settings'.
    Without `clean`, only the arms that need no twin run. `sample` and `probe_questions` take whole groups
    until they have that many questions. `budget` is in seconds of asking and `token_budget` in a language
    model's tokens, both for this call; `timeout` is the seconds that one search or reading may take.
    A second call with the same `out` does only what is missing or ended in an error.

    A `reader`, `retriever` or whole `system` takes the place of Reticent's, with `concurrency` questions
    under way at a time. `replies` is a file that answers what `write_requests` wrote, in place of a reader.
    Each `corrected` path holds corrected or rescanned texts of some documents, and adds an arm.

    Documents and questions are paths, lists of dictionaries or DataFrames. `judge` is a function, a target,
    "chat" for the settings' language model, or a TOML file that names one. `repeats` asks everything that
    many times, with a seed for each, and names a cause only if every repeat gives it.
    """
    options = {name: value for name, value in locals().items() if name not in ("out", "replies")}
    if replies:
        if reader or system or scheduler:
            raise UsageError(
                "Replies stand in for the reader. Give no reader, system or scheduler with them."
            )
        options["reader"] = Replies(Path(replies))
    judged, plan, corpus, files = prepared(**options)
    files |= {"replies": provenance.origin(replies)} if replies else {}
    return evaluate_corpus(corpus, Path(out), judged, plan, files)


def prepared(
    ocr: Data,
    clean: Data | None,
    questions: Data,
    settings: Settings | str | Path | None = None,
    reader: Given | None = None,
    retriever: Given | None = None,
    system: Given | None = None,
    arms: Iterable[str] | None = None,
    probes: Iterable[str] = (),
    concurrency: int | None = None,
    corrected: Data | Iterable[Data] = (),
    **options: Any,
) -> tuple[System, Plan, Corpus, dict[str, Any]]:
    judged = system_of(given_settings(settings), reader=reader, retriever=retriever, system=system)
    named, texts = None if arms is None else listed(arms), several(corrected)
    chosen = chosen_arms(named, twins=clean is not None, whole=bool(system), corrected=len(texts))
    plan = Plan(chosen, probes=chosen_probes(probes), **options).fitting(judged, concurrency)
    given = {"ocr": ocr, "clean": clean, "questions": questions}
    given |= zip(corrected_arms(len(texts)), texts, strict=True)
    with TemporaryDirectory() as folder:
        paths = {role: as_file(data, role, Path(folder)) for role, data in given.items() if data is not None}
        corpus = load_corpus(paths["ocr"], paths.get("clean"), paths["questions"], judged.settings)
        for arm in corrected_arms(len(texts)):
            corpus = with_corrected(corpus, arm, paths[arm], judged.settings)
        return judged, plan, corpus, {role: provenance.origin(path) for role, path in paths.items()}


def evaluate_corpus(
    corpus: Corpus, out: Path, system: System, plan: Plan, files: Mapping[str, Any]
) -> Evaluation:
    calibrating, questions = (
        plan.to_calibrate(corpus.questions, system.settings),
        plan.to_evaluate(corpus.questions),
    )
    identity, settings = _identity(corpus, system, plan), system.settings
    started, began = datetime.now(UTC), time.monotonic()
    own = judge_of(plan.judge, settings)
    judge = own.name if own else DEFAULT
    with (
        claimed(out, identity, overwrite=plan.overwrite, any_judge=bool(plan.judge)) as journal,
        ExitStack() as stack,
    ):
        twins, aligned = clean_documents(corpus, settings)
        corrected = corrected_documents(corpus, settings)
        pipeline = stack.enter_context(open_pipeline(system, corpus.ocr.values(), twins, plan, corrected))
        indexing, scorer = time.monotonic() - began, Scorer(corpus, aligned, system, own)
        # Replies cost nothing to read again, and their file may have been mended.
        batch = files.get("replies")
        runner = Runner(journal, key(json.dumps([identity, batch])), plan, patient=bool(batch))
        asked = _trials(runner, "calibrating", pipeline, calibrating, {(): ("ocr",)}, [None])
        if len(asked) < len(calibrating):
            raise ReticentError(runner.gave_up or _CUT_SHORT)
        scores = [delivered(scorer.on_ocr, one, asked[one.id][0]["ocr"], None, own)[1] for one in calibrating]
        errors = [error for (arms,) in asked.values() if (error := arms["ocr"].error)]
        threshold = _threshold(system, plan, calibrating, scores, errors)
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
            "models": system.models() | {"runtime": resolve(settings.models.runtime)},
            "settings": settings.model_dump(mode="json", exclude={"server"}),
            "data": files,
            "plan": {
                name: getattr(plan, name)
                for name in ("arms", "sample", "probes", "probe_questions", "timeout", "repeats")
            },
            "seeds": {"run": plan.seed, "resampling": statistics.SEED, "language_model": settings.chat.seed},
            "started": started.isoformat(timespec="seconds"),
            "seconds": {"indexing": indexing, **runner.seconds, "this_call": time.monotonic() - began},
            "tokens": dict(runner.tokens),
        }
        # The manifest says `running` until every file is of this run.
        write_json(out / "manifest.json", manifest | {"status": "running"})
        return save(out, cases, summary, manifest)


def _trials(
    runner: Runner,
    stage: str,
    pipeline: Pipeline,
    questions: Sequence[Question],
    arms: _ArmsByText,
    rounds: Sequence[int | None],
) -> dict[str, list[dict[str, Trial]]]:
    """By question, repeat and arm. A question that the budget did not reach is absent."""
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
    """Each one's rows, or None if the budget did not reach it."""

    def probed(pipeline: Pipeline, task: Task) -> dict[str, Record]:
        from reticent.eval.probes import run_probe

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
    system: System, plan: Plan, questions: Sequence[Question], scores: Sequence[Record], errors: list[str]
) -> dict[str, Any]:
    """The one threshold of every arm, and how it came about."""
    found: dict[str, Any] = {"value": None, "source": "none", "calibration": None, "errors": errors}
    message = "There is no threshold: every answer is delivered."
    if plan.min_confidence is not None:
        message = f"The threshold was given as {plan.min_confidence:g}, and is not certified."
        found |= {"value": float(plan.min_confidence), "source": "given"}
    elif system.reader:
        found |= {"value": system.settings.reading.min_confidence, "source": "default"}
        message = f"The threshold is the settings' default, {found['value']:g}, and is not certified."
    if errors:
        message = f"Nothing was certified, as calibration questions failed: {len(errors):,}. {message}"
    elif plan.risk is not None:
        calibration = certified(questions, scores, plan.risk, plan.confidence)
        found["calibration"], message = calibration.to_json(), f"{describe(calibration)} {message}"
        if calibration.threshold is not None:
            message = describe(calibration)
            found |= {"value": calibration.threshold, "source": "certified"}
    return found | {"message": message}


def _identity(corpus: Corpus, system: System, plan: Plan) -> dict[str, Any]:
    """What must be the same for a run to go on. Arms, probes and the sample may grow."""
    parts = {part: key(*values) for part, values in system.identity().items()}
    return (
        dict.fromkeys(ROLES)
        | parts
        | {
            "OCR text": digest(corpus.ocr.values()),
            "clean text": digest(corpus.clean.values()),
            "questions": key(json.dumps([question.to_json() for question in corpus.questions])),
            "split": plan.split,
            "threshold": [
                plan.min_confidence,
                plan.risk,
                plan.risk and plan.confidence,
                system.settings.reading.min_confidence,
            ],
            "seed": plan.seed,
        }
    )
