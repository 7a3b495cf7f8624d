"""Replays questions on OCR text and its clean twins, and writes what that shows."""

import json
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from reticent.core.errors import ReticentError
from reticent.core.hashing import key
from reticent.core.settings import Settings, given_settings
from reticent.corpora.questions import Question
from reticent.corpora.twins import Corpus, load_corpus
from reticent.corpora.working import digest
from reticent.eval import provenance, statistics
from reticent.eval.arms.bench import open_bench
from reticent.eval.arms.names import chosen_arms
from reticent.eval.asking import Asker
from reticent.eval.calibration import certify, describe
from reticent.eval.cases import Scorer
from reticent.eval.plan import Plan, chosen_probes, listed, sampled
from reticent.eval.runs import FORMAT, Evaluation, claimed, save
from reticent.eval.scoring import Judge
from reticent.eval.summary import summarise
from reticent.eval.summary.damage import alignment
from reticent.models.network import resolve
from reticent.models.revisions import revision, revisions


def evaluate(
    ocr: str | Path,
    clean: str | Path | None,
    questions: str | Path,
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
) -> Evaluation:
    """Run each question in each arm, name the cause of each failure, and write the results into `out`.

    The threshold is certified for `risk` on the calibration split, or is `min_confidence`, or the settings'.
    Without `clean`, only the arms that need no twin run. `sample` and `probe_questions` take whole groups
    until they have that many questions. `budget` is in seconds of asking and `token_budget` in a language
    model's tokens, both for this call; `timeout` is the seconds that one search or reading may take.
    A second call with the same `out` does only what is missing or ended in an error.
    """
    plan = Plan(
        chosen_arms(None if arms is None else listed(arms), twins=clean is not None),
        *(split, risk, confidence, min_confidence, sample, chosen_probes(probes), probe_questions, seed),
        *(budget, token_budget, timeout, scheduler, overwrite),
    )
    settings = given_settings(settings)
    corpus = load_corpus(ocr, clean, questions, settings)
    paths = {"ocr": ocr, "clean": clean, "questions": questions}
    files = {role: provenance.origin(path) for role, path in paths.items() if path is not None}
    return evaluate_corpus(corpus, Path(out), settings, plan, files)


def evaluate_corpus(
    corpus: Corpus, out: Path, settings: Settings, plan: Plan, files: Mapping[str, Any]
) -> Evaluation:
    calibrating, questions = plan.to_calibrate(corpus.questions), plan.to_evaluate(corpus.questions)
    identity = _identity(corpus, settings, plan)
    started, began = datetime.now(UTC), time.monotonic()
    with (
        claimed(out, identity, overwrite=plan.overwrite) as journal,
        open_bench(
            corpus, settings, plan.arms, seed=plan.seed, timeout=plan.timeout, scheduler=plan.scheduler
        ) as bench,
    ):
        indexing = time.monotonic() - began
        asker, scorer = (
            Asker(bench, plan, journal),
            Scorer(corpus, bench.aligned, settings.passages.characters),
        )
        threshold = _threshold(asker, scorer.on_ocr, calibrating, settings, plan)
        trials = asker.trials("asking", questions, plan.arms, threshold["value"])
        if not trials:
            raise ReticentError("The budget ran out while calibrating. Run the same command to go on.")
        probed = sampled([q for q in questions if q.answerable], plan.probe_questions, plan.seed)
        probes = {probe: asker.probe(probe, probed, threshold["value"]) for probe in plan.probes}
        cases = [
            scorer.case(question, trials[question.id]) for question in questions if question.id in trials
        ]
        for case in cases:
            case["arms"]["ocr"]["calibrated"] = threshold["source"] == "certified"
        facts = {"planned": len(questions), "threshold": threshold, "probes": probes}
        facts |= {"alignment": alignment(corpus, bench.aligned), "problems": corpus.problems}
        summary: dict[str, Any] = {"format": FORMAT} | summarise(cases, facts)
        whole = len(cases) == len(questions) and None not in probes.values()
        manifest = {
            "format": FORMAT,
            "status": "stopped" if not whole else "with_errors" if summary["errors"]["total"] else "complete",
            "identity": identity,
            "versions": provenance.versions(),
            "models": _models(settings),
            "settings": settings.model_dump(mode="json", exclude={"server"}),
            "data": files,
            "plan": {
                name: getattr(plan, name)
                for name in ("arms", "sample", "probes", "probe_questions", "timeout")
            },
            "seeds": {"run": plan.seed, "resampling": statistics.SEED, "language_model": settings.chat.seed},
            "started": started.isoformat(timespec="seconds"),
            "seconds": {"indexing": indexing, **asker.seconds, "this_call": time.monotonic() - began},
            "tokens": dict(asker.tokens),
        }
        evaluation = Evaluation(out, *json.loads(json.dumps([cases, summary, manifest])))
        save(evaluation)
    return evaluation


def _threshold(
    asker: Asker, judge: Judge, questions: Sequence[Question], settings: Settings, plan: Plan
) -> dict[str, Any]:
    """The one threshold of every arm, and how it came about."""
    default = settings.reading.min_confidence
    found: dict[str, Any] = {"value": default, "source": "default", "calibration": None, "errors": []}
    message = f"The threshold is the settings' default, {default:g}, and is not certified."
    if plan.min_confidence is not None:
        message = f"The threshold was given as {plan.min_confidence:g}, and is not certified."
        found |= {"value": float(plan.min_confidence), "source": "given"}
    elif plan.risk is not None:
        trials = asker.trials("calibrating", questions, ("ocr",), 0.0)
        if len(trials) < len(questions):
            raise ReticentError("The budget ran out while calibrating. Run the same command to go on.")
        answers = [(question, trials[question.id]["ocr"].answer) for question in questions]
        calibration = certify(
            [answer.candidate.confidence if answer.candidate else None for _, answer in answers],
            [
                bool(answer.candidate and judge.is_right(question, answer.candidate))
                for question, answer in answers
            ],
            plan.risk,
            plan.confidence,
        )
        calibration = replace(calibration, groups=len({question.group for question in questions}))
        errors = [answer.message for _, answer in answers if answer.status == "error"]
        found |= {"calibration": calibration.to_json(), "errors": errors}
        if calibration.threshold is None:
            message = f"{describe(calibration)} {message}"
        else:
            message = describe(calibration)
            found |= {"value": calibration.threshold, "source": "certified"}
    return found | {"message": message}


def _identity(corpus: Corpus, settings: Settings, plan: Plan) -> dict[str, Any]:
    """What must be the same for a run to go on. Arms, probes and the sample may grow."""
    sections = settings.fingerprint("models", "passages", "retrieval", "expansion", "reading", "index")
    return {
        "OCR text": digest(corpus.ocr.values()),
        "clean text": digest(corpus.clean.values()),
        "questions": key(json.dumps([question.to_json() for question in corpus.questions])),
        "split": plan.split,
        "threshold": [plan.min_confidence, plan.risk, plan.risk and plan.confidence],
        "settings": key(sections, json.dumps(settings.chat.identity)),
        "models": key(json.dumps(_models(settings))),
        "seed": plan.seed,
        "code": provenance.answering_code(),
    }


def _models(settings: Settings) -> dict[str, str]:
    models, chat = revisions(settings), settings.chat
    if settings.reading.reader == "local":
        models[chat.local_model] = revision(chat.local_model)
    elif settings.reading.reader == "chat":
        models[chat.model or "chat"] = "as served"
    return models | {"runtime": resolve(settings.models.runtime)}
