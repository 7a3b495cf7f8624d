"""`compare`: sets runs, or arms of runs, against each other on the questions that all of them asked."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from pandas import DataFrame

from reticent.eval.judging.scores import Case
from reticent.eval.report.drawing import save_figure
from reticent.eval.report.html_pages import notebook_html
from reticent.eval.report.plots import overlaid
from reticent.eval.report.sheets import comparison_sheet
from reticent.eval.report.typesetting import Table, latex, markdown, save_tables
from reticent.eval.runs.run_folder import Evaluation
from reticent.eval.statistics.bootstrap import Floats
from reticent.eval.summary.differences import best, differences
from reticent.eval.summary.formatting import estimate
from reticent.eval.summary.measures import Scores
from reticent.eval.summary.wording import few_groups
from reticent.runtime.errors import InputError, UsageError

Entrant = Evaluation | str | Path | tuple[Evaluation | str | Path, str]
_MEASURES = "yield risk coverage net_score over_refusal false_answers errors yield_no_threshold".split()  # noqa: SIM905
_PARTS = {
    "coverage": "answering fewer questions",
    "ability": "having the right candidate more often",
    "judgement": "telling its right candidates from its wrong ones",
}


@dataclass(frozen=True, slots=True)
class Comparison:
    """The result of `compare`. Every difference is a system's figure minus that of the first system."""

    questions: int
    """The number of questions that all the runs asked."""
    finding: str
    """A paragraph that names the best system, and says whether its lead is clear."""
    measures: dict[str, dict[str, Any]]
    """Each measure's values for the first two systems, as `first` and `second`, and their `difference`."""
    risk_parts: dict[str, dict[str, Any]]
    """Their difference in risk, as the sum of what `coverage`, `ability` and `judgement` contribute."""
    yield_p: float
    """The p-value of their difference in yield."""
    causes: dict[str, list[int]]
    """The number of failures of each cause in each run's arm `ocr`."""
    notes: list[str]
    """The runs' warnings, and whatever makes them hard to compare."""
    systems: dict[str, dict[str, Any]]
    """Every figure, by system and measure."""
    differences: dict[str, dict[str, Any]]
    """Every difference, by system and measure, corrected for the number of systems."""
    scores: dict[str, Scores] = field(repr=False, compare=False)
    """Each system's scores on the questions, from which the figure is drawn."""

    def to_json(self) -> dict[str, Any]:
        """Return what `reticent compare --json` prints."""
        return {name: getattr(self, name) for name in self.__slots__ if name != "scores"}

    @property
    def table(self) -> DataFrame:
        """`measures` as a table, with a row for each."""
        return DataFrame(
            {"measure": name, "first": row["first"], "second": row["second"]} | row["difference"]
            for name, row in self.measures.items()
        )

    def figure(self) -> Figure:
        """Draw every system's risk against its coverage, for you to change."""
        return overlaid(self.scores, self.systems)

    def markdown(self) -> str:
        """Return the table of all systems as Markdown."""
        return markdown(self._sheet())

    def latex(self) -> str:
        """Return the table of all systems for LaTeX, with the package booktabs."""
        return latex(self._sheet())

    def save(self, folder: str | Path) -> None:
        """Write `comparison.md`, `.tex`, `.svg` and `.pdf` into the folder."""
        Path(folder).mkdir(parents=True, exist_ok=True)
        save_tables(Path(folder) / "comparison", [self._sheet()])
        save_figure(self.figure(), Path(folder) / "comparison")

    def _sheet(self) -> Table:
        return comparison_sheet("System", self.systems, self.differences, next(iter(self.systems)))

    def _repr_html_(self) -> str:
        return notebook_html(self.finding, self.notes, [self._sheet()])


def compare(
    first: Entrant, second: Entrant, *more: Entrant, arm: str = "ocr", names: Sequence[str] = ()
) -> Comparison:
    """Compare each run with the first, on the questions that all of them asked.

    A run is an `Evaluation` or its folder, and its arm `arm` is compared. To take another arm of one run,
    give `(run, arm)` or `"FOLDER:ARM"`. `names` are labels for the runs, which otherwise go by their folders.
    """
    entrants = [_opened(one, arm) for one in (first, second, *more)]
    names, shared = _named(entrants, names), _shared(entrants)
    scores = {name: Scores(cases, arm) for name, cases, (_, arm) in zip(names, shared, entrants, strict=True)}
    a, b, *_ = scores.values()
    systems = {name: one.figures() for name, one in scores.items()}
    changes = differences({name: (a, scores[name]) for name in names[1:]}, _MEASURES)
    area = a.resamples.of(
        lambda w: b.ranking.area(w) - a.ranking.area(w) if a.ranked and b.ranked else _nan(w)
    )
    before, after = systems[names[0]], systems[names[1]]
    measures = {
        of: {"first": before[of]["value"], "second": after[of]["value"], "difference": found}
        for of, found in (changes[names[1]] | {"area": asdict(area)}).items()
    }
    answered = {"n": int((a.answered | b.answered).sum())}
    parts = {part: asdict(a.resamples.of(partial(_risk_part, part, a, b))) | answered for part in _PARTS}
    finding = best(scores, "net_score") + ("" if more else f" {_finding(measures, parts)}")
    causes = {
        cause: [sum(case["cause"] == cause for case in cases) for cases in shared]
        for cause in sorted({case["cause"] for cases in shared for case in cases} - {None})
    }
    notes, p = _notes([run for run, _ in entrants], shared[0]), measures["yield"]["difference"]["p"]
    return Comparison(len(shared[0]), finding, measures, parts, p, causes, notes, systems, changes, scores)


def _opened(given: Entrant, arm: str) -> tuple[Evaluation, str]:
    if isinstance(given, str | Path) and not Path(given).exists() and ":" in Path(given).name:
        given = tuple(str(given).rsplit(":", 1))  # type: ignore[assignment]
    run, arm = given if isinstance(given, tuple) else (given, arm)
    run = run if isinstance(run, Evaluation) else Evaluation.open(run)
    if arm not in run.summary["arms"]:
        raise UsageError(f'{run.folder} has no arm "{arm}". It has {", ".join(run.summary["arms"])}.')
    return run, arm


def _named(entrants: Sequence[tuple[Evaluation, str]], given: Sequence[str]) -> list[str]:
    if given and not len(given) == len(set(given)) == len(entrants):
        raise UsageError(f"There are {len(entrants)} systems. Give a different name for each, or none.")
    names = list(given) or [run.folder.resolve().name + f":{arm}" * (arm != "ocr") for run, arm in entrants]
    return [name if names.count(name) == 1 else f"{name} ({at})" for at, name in enumerate(names, 1)]


def _shared(entrants: Sequence[tuple[Evaluation, str]]) -> list[list[Case]]:
    """Return each run's cases for the questions that all asked, in the same order."""
    by_id = [
        {case["id"]: case for case in compress(run.cases, Scores(run.cases, arm).asked)}
        for run, arm in entrants
    ]
    folders = " and ".join(str(run.folder) for run, _ in entrants)
    remedy = "Evaluate all on the same questions."
    if not (ids := [id for id in by_id[0] if all(id in cases for cases in by_id)]):
        raise InputError(f"{folders} share no question. {remedy}")
    for id in ids:
        if len({(cases[id]["question"], *cases[id]["answers"]) for cases in by_id}) > 1:
            raise InputError(f'Question "{id}" differs between {folders}. {remedy}')
    return [[cases[id] for id in ids] for cases in by_id]


def _notes(runs: Sequence[Evaluation], shared: Sequence[Case]) -> list[str]:
    notes = [f"{run.folder}: {warning}" for run in runs for warning in run.summary["warnings"]]
    judges = [(run, run.summary["judge"]) for run in runs]
    notes += [f"{run.folder}: {judge['message']}" for run, judge in judges if judge["unsure"]]
    if len(names := sorted({judge["name"] for _, judge in judges})) > 1:
        notes.append(f"The runs have different judges ({'; '.join(names)}). Rescore them with the same one.")
    if any(len(run.cases) > len(shared) for run in runs):
        sizes = " and ".join(f"{len(run.cases):,}" for run in runs)
        notes.append(f"The runs have {sizes} questions, of which {len(shared):,} are compared.")
        notes += few_groups(shared)
    return list(dict.fromkeys(notes))


def _nan(weights: Floats) -> Floats:
    return np.full(len(weights), np.nan)


def _risk_part(part: str, a: Scores, b: Scores, weights: Floats) -> Floats:
    """Compute one part of the difference in risk, as a statistic for `Resamples.of`.

    Cutting both runs to the lower coverage removes the part `coverage`. Giving the first run the second's
    share of right candidates then removes `ability`. What remains is `judgement`.
    """
    if not (a.ranked and b.ranked):
        return _nan(weights)
    answers = np.minimum(weights @ a.answered, weights @ b.answered)
    cut_a, cut_b = a.ranking.risk_at(weights, answers), b.ranking.risk_at(weights, answers)
    if part == "coverage":
        risk_a, risk_b = (weights @ (run.answered & ~run.right) / (weights @ run.answered) for run in (a, b))
        return risk_b - risk_a - (cut_b - cut_a)
    wrong_a, wrong_b = (~run.knows & ~np.isnan(run.confidence) for run in (a, b))
    # Reweighting keeps the confidences of right and of wrong candidates as they are: only their mix changes.
    more_right, more_wrong = weights @ b.knows / (weights @ a.knows), weights @ wrong_b / (weights @ wrong_a)
    as_able = a.ranking.risk_at(
        weights * np.where(a.knows, more_right[:, None], more_wrong[:, None]), answers
    )
    return as_able - cut_a if part == "ability" else cut_b - as_able


def _finding(measures: dict[str, dict[str, Any]], parts: dict[str, dict[str, Any]]) -> str:
    """Say how two runs differ in yield and risk, and to what the lower risk is owed."""
    risk = measures["risk"]["difference"]
    change = estimate(measures["yield"]["difference"], signed=True)
    sentence = f"From the first run to the second, yield changes by {change}"
    if risk["value"] is None:
        return f"{sentence}. One of them answered nothing, so their risks cannot be compared."
    sentence += f" and risk by {estimate(risk, signed=True)}."
    if risk["verdict"] == "unclear":
        return f"{sentence} These questions do not show that either has the lower risk."
    lower = "second" if risk["value"] < 0 else "first"
    shown = [
        name
        for name, part in parts.items()
        if part["low"] is not None and min(part[end] * risk["value"] for end in ("low", "high")) > 1e-12
    ]
    if not shown:
        return f"{sentence} The {lower} has the lower risk, but these questions do not show why."
    sentence += f" The {lower} owes its lower risk to {' and to '.join(_PARTS[name] for name in shown)}"
    return sentence + ("." if "judgement" in shown else "; no better judgement of its own answers is shown.")
