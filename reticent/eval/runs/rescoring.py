"""`rescore`: scores a stored run with another judge or with people's verdicts, without asking the system."""

from collections import Counter
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import Any

from reticent.corpora.layouts.question_rows import text_of
from reticent.eval.judging.causes import with_cause
from reticent.eval.judging.judge import is_span
from reticent.eval.judging.own_judge import DEFAULT, judge_of, verdict_in
from reticent.eval.judging.scores import apply_verdict, judged_replies, judgement_of
from reticent.eval.runs.run_folder import Evaluation, save_run
from reticent.eval.summary import FACTS, summarise
from reticent.generation.answering import Reading, refusal
from reticent.ingest.tables import read_rows
from reticent.records.answers import Answer
from reticent.runtime.errors import InputError, ModelError, UsageError
from reticent.runtime.locks import locked
from reticent.runtime.targets import Given
from reticent.settings import Settings, given_settings
from reticent.text.prose.verdicts import Judgement, Verdict
from reticent.text.views import fold

_UNCERTIFIED = "The threshold was certified on an earlier judge's verdicts, so its certificate does not hold."


def rescore(
    run: Evaluation | str | Path,
    *,
    judge: Given | None = None,
    verdicts: str | Path | None = None,
    settings: Settings | str | Path | None = None,
    out: str | Path | None = None,
) -> Evaluation:
    """Judge a run's replies again, and rewrite its outcomes, causes, curves and report.

    `run` is an `Evaluation` or its folder. It is rewritten in place, unless `out` names a new folder. `judge`
    is as in `evaluate`, and `settings` name the model of the judge "chat".

    `verdicts` is a table with the columns `id` and `verdict`, and perhaps `arm` and `repeat`. It overrules
    `judge`. Given alone, it leaves other replies as they were judged. With neither, the default judge scores.
    """
    run = run if isinstance(run, Evaluation) else Evaluation.open(run)
    own, folder = judge_of(judge, given_settings(settings)), Path(out or run.folder)
    if folder.resolve() != run.folder.resolve() and any(folder.glob("*")):
        raise UsageError(f"{folder} is not empty. Give a new folder, or none to rescore the run in place.")
    marked, cases = _read_verdicts(Path(verdicts), run) if verdicts else {}, deepcopy(run.cases)
    facts = {name: deepcopy(run.summary[name]) for name in FACTS}
    threshold, earlier = facts["threshold"], facts["judge"]["name"]
    pairs = {}
    for reply in judged_replies(cases):
        if reply.key not in marked and verdicts and not judge:
            continue
        case, arms, row = reply.case, reply.trial["arms"], reply.scores
        stored = Answer.from_json(arms[reply.arm])
        assert stored.candidate
        by_place = row.setdefault("by_place", row["knows"] and is_span(stored.candidate))
        said = marked.get(reply.key)
        new = Judgement(said) if said else judgement_of(stored, case["answers"], by_place, own)
        old = row["verdict"]
        pairs[reply.key] = old, new.verdict
        withheld = replace(
            refusal(stored.question, "low_confidence"), id=stored.id, candidate=stored.candidate
        )
        answer, scores = apply_verdict(
            Reading(withheld), new, case["answers"], threshold["value"], case["answerable"]
        )
        row |= scores
        if (old == "refused") != (new.verdict == "refused"):
            arms[reply.arm] = answer.to_json(candidate=True)
    name = own.name if own else earlier if verdicts and not judge else DEFAULT
    name += f", overruled by {Path(verdicts).name}" if verdicts else ""
    facts["judge"] = {"name": name, "agreement": _agreement(earlier, list(pairs.values()))}
    if threshold["source"] == "certified" and any(old != new for old, new in pairs.values()):
        threshold |= {"source": "given", "message": _UNCERTIFIED}
        for case in cases:
            case["arms"]["ocr"]["calibrated"] = False
    cases = [with_cause(case, whole="system" in facts["outside"]) for case in cases]
    summary = {"format": run.summary["format"]} | summarise(cases, facts)
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder / ".lock", f"another evaluation into {folder}"):
        return save_run(folder, cases, summary, run.manifest | {"judge": name})


def _read_verdicts(path: Path, run: Evaluation) -> dict[tuple[str, ...], Verdict]:
    """Read people's verdicts, by the reply's key. Each holds for the same reply in every arm."""
    if path.resolve() == (run.folder / "tables" / "replies.csv").resolve():
        raise UsageError(f"{path} is written anew by rescoring. Save your verdicts under another name.")
    known = {(reply.case["id"], reply.arm, str(reply.repeat)): reply for reply in judged_replies(run.cases)}
    marked: dict[tuple[str, ...], Verdict] = {}
    for place, row in read_rows(path, ("id", "verdict")):
        try:
            id, arm, repeat, text, said = (
                text_of(row.get(name), name) for name in ("id", "arm", "repeat", "reply", "verdict")
            )
            if not said:
                continue
            verdict = verdict_in(said)
        except (ModelError, ValueError) as error:
            raise InputError(f"{place}: {error}") from error
        where = arm or "ocr", repeat or "1"
        # An id that a spreadsheet would take for a formula was written after an apostrophe.
        reply = known.get((id, *where)) or known.get((id.removeprefix("'"), *where))
        if reply is None or (text and fold(text) != fold(reply.text)):
            raise InputError(
                f'{place}: the run has no such reply to "{id}" in the arm {where[0]}. '
                "Take the rows from its tables/replies.csv."
            )
        if marked.setdefault(reply.key, verdict) != verdict:
            raise InputError(f'{place} is a second, different verdict on a reply to "{id}". Keep only one.')
    if not marked:
        raise InputError(f'{path} holds no verdict. Fill in "verdict" with right, wrong or refused.')
    return marked


def _agreement(earlier: str, pairs: list[tuple[str, str]]) -> dict[str, Any] | None:
    """Measure how far two judges agree, from their pairs of verdicts.

    Cohen's kappa is None where chance alone would make them agree on all.
    """
    if not pairs:
        return None
    (before, after), n = map(Counter, zip(*pairs, strict=True)), len(pairs)
    share, chance = sum(a == b for a, b in pairs) / n, sum(before[one] * after[one] for one in before) / n**2
    changes = [
        {"from": a, "to": b, "count": count} for (a, b), count in sorted(Counter(pairs).items()) if a != b
    ]
    kappa = (share - chance) / (1 - chance) if chance < 1 else None
    return {"with": earlier, "n": n, "share": share, "kappa": kappa, "changes": changes}
