"""Sets two runs against each other, question by question."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from pandas import DataFrame

from reticent.core.errors import InputError, UsageError
from reticent.eval.cases import Case
from reticent.eval.report.rendering import estimate
from reticent.eval.runs import Evaluation
from reticent.eval.statistics import Floats, Resamples, paired_p
from reticent.eval.summary.measures import Scores

_Statistic = Callable[[Scores, Floats], Floats]
_PARTS = {
    "coverage": "answering fewer questions",
    "ability": "having the right candidate more often",
    "judgement": "telling its right candidates from its wrong ones",
}


@dataclass(frozen=True, slots=True)
class Comparison:
    """Differences are the second run minus the first, each with its interval."""

    questions: int
    finding: str
    measures: dict[str, dict[str, Any]]
    """By name: `first`, `second` and `difference`."""
    risk_parts: dict[str, dict[str, Any]]
    """The difference in risk, as the sum of what `coverage`, `ability` and `judgement` contribute."""
    yield_p: float
    causes: dict[str, list[int]]
    notes: list[str]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def table(self) -> DataFrame:
        return DataFrame(
            {"measure": name, "first": row["first"], "second": row["second"]} | row["difference"]
            for name, row in self.measures.items()
        )


def compare(
    first: Evaluation | str | Path, second: Evaluation | str | Path, *, arm: str = "ocr"
) -> Comparison:
    """Compare one arm of two runs, or of their folders, on the questions that both asked."""
    runs = [run if isinstance(run, Evaluation) else Evaluation.open(run) for run in (first, second)]
    for run in runs:
        if arm not in run.summary["arms"]:
            raise UsageError(f'{run.folder} has no arm "{arm}". It has {", ".join(run.summary["arms"])}.')
    ours, theirs = _shared(runs[0], runs[1], arm)
    a, b = Scores(ours, arm), Scores(theirs, arm)
    groups = np.array([case["group"] for case in ours], dtype=object)
    resamples = Resamples(groups)

    measures, answered = _measures(a, b, resamples), a.answered | b.answered
    parts = {part: asdict(resamples.of(partial(_risk_part, part, a, b))) for part in _PARTS}
    parts = {part: figure | {"n": int(answered.sum())} for part, figure in parts.items()}
    causes = sorted({case["cause"] for case in (*ours, *theirs)} - {None})
    notes = [f"{run.folder}: {warning}" for run in runs for warning in run.summary["warnings"]]
    if any(len(run.cases) > len(ours) for run in runs):
        sizes = " and ".join(f"{len(run.cases):,}" for run in runs)
        notes.append(f"The runs have {sizes} questions, of which {len(ours):,} are compared.")
    return Comparison(
        len(ours),
        _finding(measures, parts),
        measures,
        parts,
        paired_p(a.right, b.right, groups),
        {
            cause: [sum(case["cause"] == cause for case in cases) for cases in (ours, theirs)]
            for cause in causes
        },
        notes,
    )


def _measures(a: Scores, b: Scores, resamples: Resamples) -> dict[str, dict[str, Any]]:
    """Each has its own denominator. That of risk is the questions that either run answered."""

    def share(name: str) -> dict[str, Any]:
        (ours, among), (theirs, _) = a.shares()[name], b.shares()[name]
        first, second = (resamples.mean(counts, among).value for counts in (ours, theirs))
        return {
            "first": first,
            "second": second,
            "difference": asdict(resamples.difference(ours, theirs, among)),
        }

    def weighted(statistic: _Statistic, among: ArrayLike | None = None) -> dict[str, Any]:
        first, second = (resamples.of(partial(statistic, run), among).value for run in (a, b))
        difference = resamples.of(lambda weights: statistic(b, weights) - statistic(a, weights), among)
        return {"first": first, "second": second, "difference": asdict(difference)}

    return {
        "yield": share("yield"),
        "risk": weighted(_risk, a.answered | b.answered),
        **{
            name: share(name)
            for name in ("coverage", "over_refusal", "false_answers", "errors", "yield_no_threshold")
        },
        "area": weighted(lambda run, weights: run.ranking.area(weights) * (1 if run.ranked else np.nan)),
    }


def _risk(run: Scores, weights: Floats) -> Floats:
    return weights @ (run.answered & ~run.right) / (weights @ run.answered)


def _shared(first: Evaluation, second: Evaluation, arm: str) -> tuple[Sequence[Case], Sequence[Case]]:
    theirs = {case["id"]: case for case in second.cases}
    asked = Scores(first.cases, arm).asked
    ours = [case for case, counts in zip(first.cases, asked, strict=True) if counts and case["id"] in theirs]
    if not ours:
        raise InputError(
            f"{first.folder} and {second.folder} share no question. Evaluate both on the same ones."
        )
    for case in ours:
        if any(case[field] != theirs[case["id"]][field] for field in ("question", "answers")):
            raise InputError(
                f'Question "{case["id"]}" differs between {first.folder} and {second.folder}. '
                "Evaluate both on the same questions."
            )
    return ours, [theirs[case["id"]] for case in ours]


def _risk_part(part: str, a: Scores, b: Scores, weights: Floats) -> Floats:
    """Cut both runs to the lower coverage. Then give the first the second's share of right candidates."""
    if not (a.ranked and b.ranked):
        return np.full(len(weights), np.nan)
    answers = np.minimum(weights @ a.answered, weights @ b.answered)
    cut_a, cut_b = a.ranking.risk_at(weights, answers), b.ranking.risk_at(weights, answers)
    if part == "coverage":
        return _risk(b, weights) - _risk(a, weights) - (cut_b - cut_a)
    wrong_a, wrong_b = (~run.knows & ~np.isnan(run.confidence) for run in (a, b))
    # Reweighting keeps the confidences of right and of wrong candidates as they are: only their mix changes.
    more_right, more_wrong = weights @ b.knows / (weights @ a.knows), weights @ wrong_b / (weights @ wrong_a)
    as_able = a.ranking.risk_at(
        weights * np.where(a.knows, more_right[:, None], more_wrong[:, None]), answers
    )
    return as_able - cut_a if part == "ability" else cut_b - as_able


def _finding(measures: dict[str, dict[str, Any]], parts: dict[str, dict[str, Any]]) -> str:
    risk = measures["risk"]["difference"]
    change = estimate(measures["yield"]["difference"], signed=True)
    sentence = f"From the first run to the second, yield changes by {change}"
    if risk["value"] is None:
        return f"{sentence}. One of them answered nothing, so their risks cannot be compared."
    sentence += f" and risk by {estimate(risk, signed=True)}."
    if not _sure(risk):
        return f"{sentence} These questions do not show that either has the lower risk."
    lower = "second" if risk["value"] < 0 else "first"
    shown = [name for name, part in parts.items() if _sure(part) and part["value"] * risk["value"] > 0]
    if not shown:
        return f"{sentence} The {lower} has the lower risk, but these questions do not show why."
    sentence += f" The {lower} owes its lower risk to {' and to '.join(_PARTS[name] for name in shown)}"
    return sentence + ("." if "judgement" in shown else "; no better judgement of its own answers is shown.")


def _sure(figure: dict[str, Any]) -> bool:
    """Whether the interval leaves out zero, by more than rounding."""
    return figure["low"] is not None and (figure["low"] > 1e-9 or figure["high"] < -1e-9)
