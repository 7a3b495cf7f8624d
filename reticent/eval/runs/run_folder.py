"""A run's folder: who may write to it, what is written, and how it is read back."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from matplotlib.figure import Figure
from pandas import DataFrame

from reticent.eval.judging.scores import Case, judged_replies
from reticent.eval.report.csv_tables import tables
from reticent.eval.report.drawing import save_figure
from reticent.eval.report.html_pages import notebook_html
from reticent.eval.report.plots import PLOTS, plots
from reticent.eval.report.run_page import run_page
from reticent.eval.report.sheets import SHEETS, sheets
from reticent.eval.report.typesetting import Table, latex, markdown, save_tables
from reticent.eval.summary import FACTS
from reticent.runtime.errors import InputError, UsageError
from reticent.runtime.files import Journal, write_atomically, write_json
from reticent.runtime.locks import locked
from reticent.runtime.spreadsheets import write_csv

FORMAT = 1
_JOURNAL = "journal.jsonl"
_RESULTS = ("cases.jsonl", "summary.json", "report.html")


@dataclass(frozen=True, repr=False)
class Evaluation:
    """The results of a run, as `evaluate` returns them. A notebook shows its finding and main tables."""

    folder: Path
    """The folder that holds the run's files."""
    cases: list[dict[str, Any]]
    """The rows of `cases.jsonl`: each question with its outcome, its cause, and every arm's answer."""
    summary: dict[str, Any]
    """The contents of `summary.json`: the run's figures, with their intervals."""
    manifest: dict[str, Any]
    """The contents of `manifest.json`: what was run on which data, and whether it is complete."""

    @classmethod
    def open(cls, folder: str | Path) -> Self:
        """Read the run that `evaluate` wrote into a folder, in this release or an earlier one.

        It raises `ReticentError` if the folder holds no run, or one that is unfinished or damaged.
        """
        folder = Path(folder)
        manifest = _manifest(folder)
        if manifest is None:
            raise InputError(f"{folder} holds no run. Give the folder that `reticent evaluate` wrote.")
        if manifest["status"] == "running":
            raise InputError(f"The run in {folder} has not ended. Run its command again to finish it.")
        try:
            cases = [json.loads(line) for line in (folder / "cases.jsonl").read_bytes().splitlines()]
            return cls(
                folder, *_upgraded(cases, json.loads((folder / "summary.json").read_bytes())), manifest
            )
        except (ValueError, FileNotFoundError) as error:
            raise InputError(
                f"The results in {folder} are damaged ({error}). Run its command again."
            ) from error

    def __repr__(self) -> str:
        return f"Evaluation.open({str(self.folder)!r})"

    @property
    def finding(self) -> str:
        """A paragraph that says how the system did, and why it failed."""
        return self.summary["finding"]

    @property
    def report(self) -> Path:
        """The path of `report.html`."""
        return self.folder / "report.html"

    @property
    def complete(self) -> bool:
        """Whether everything that was planned ran without an error."""
        return self.manifest["status"] == "complete"

    @cached_property
    def tables(self) -> dict[str, DataFrame]:
        """The tables of the CSV files in `tables/`, by name."""
        return tables(self.summary, self.cases)

    def figures(self) -> dict[str, Figure]:
        """Draw the report's plots anew, for you to change, and return them by name."""
        return plots(self.summary, self.cases)

    def markdown(self, table: str = "results") -> str:
        """Return a table as Markdown: `results`, `at_risk`, `causes`, `corrected`, `repeats`, or one like
        `by_form`.
        """
        return markdown(self._sheet(table))

    def latex(self, table: str = "results") -> str:
        """Return one of the same tables as `markdown`, for LaTeX with the package booktabs."""
        return latex(self._sheet(table))

    def _sheet(self, name: str) -> Table:
        if name not in (found := sheets(self.summary)):
            raise UsageError(f'This run has no table "{name}". It has {", ".join(found)}.')
        return found[name]

    def _repr_html_(self) -> str:
        shown = [self._sheet("results"), self._sheet("causes")]
        return notebook_html(self.finding, self.summary["warnings"], shown)


def save_run(
    folder: Path, cases: list[Case], summary: dict[str, Any], manifest: dict[str, Any]
) -> Evaluation:
    """Write a run's cases and summary, the tables, plots and report made from them, and last its manifest."""
    # Through JSON, so that a fresh run and one that is opened later are the same.
    run = Evaluation(folder, *json.loads(json.dumps([cases, summary, manifest], allow_nan=False)))
    write_atomically(folder / "cases.jsonl", "".join(json.dumps(case) + "\n" for case in run.cases))
    write_json(folder / "summary.json", run.summary)
    for part in ("tables", "figures"):
        (folder / part).mkdir(exist_ok=True)
    for name, table in run.tables.items():
        write_csv(folder / "tables" / f"{name}.csv", table)
    printed, figures = sheets(run.summary), run.figures()
    for name in SHEETS:
        save_tables(folder / "tables" / name, [printed[name]] if name in printed else [])
    for name in PLOTS:
        save_figure(figures.get(name), folder / "figures" / name)
    drawn = {name: (folder / "figures" / f"{name}.svg").read_text("utf-8") for name in figures}
    page = run_page(run.cases, run.summary, run.manifest, drawn)
    write_atomically(run.report, page.encode(errors="replace"))
    write_json(folder / "manifest.json", run.manifest)
    return run


def _upgraded(cases: list[Case], summary: dict[str, Any]) -> tuple[list[Case], dict[str, Any]]:
    """Fill in the fields that earlier releases did not record, with what those releases took for granted."""
    for case in cases:
        for name, value in ("repeats", []), ("missing", case["stage"] == "missing"), ("damaged", True):
            case.setdefault(name, value)
    for reply in judged_replies(cases):
        reply.scores.setdefault("verdict", "right" if reply.scores["knows"] else "wrong")
        reply.scores.setdefault("unsure", False)
    judge = {"name": "of an earlier release", "agreement": None, "unsure": 0, "message": ""}
    return cases, FACTS | {"judge": judge, "bands": {}, "repeats": None} | summary


@contextmanager
def claimed(
    folder: Path, identity: Mapping[str, Any], *, overwrite: bool, any_judge: bool = False
) -> Iterator[Journal]:
    """Lock the folder for a run with this identity, and give its journal.

    A folder that holds any other run is refused, or with `overwrite` cleared, so results are never mixed. A
    run that a user's judge scored is refused too, unless the caller has chosen a judge (`any_judge`).
    """
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. Give a folder for the results.")
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder / ".lock", f"another evaluation into {folder}"):
        obstacle = _obstacle(folder, identity)
        if obstacle and not overwrite:
            raise UsageError(
                f"{folder} holds {obstacle}. Give another folder, or replace it with --overwrite."
            )
        judge = ((not obstacle and _manifest(folder)) or {}).get("judge", "default")
        if judge != "default" and not (any_judge or overwrite):
            raise UsageError(f"The run in {folder} was scored by {judge}. Give --judge: yours, or default.")
        if obstacle or not (folder / "manifest.json").exists():
            for name in (_JOURNAL, *_RESULTS):
                (folder / name).unlink(missing_ok=True)
            write_json(
                folder / "manifest.json", {"format": FORMAT, "status": "running", "identity": identity}
            )
        yield Journal(folder / _JOURNAL)


def _obstacle(folder: Path, identity: Mapping[str, Any]) -> str | None:
    """Describe what keeps a run with this identity from going on in the folder, if anything does."""
    try:
        manifest = _manifest(folder)
    except InputError:
        return "a manifest that this release cannot read"
    if manifest is None:
        return next(
            (f"a {name} of unknown origin" for name in (_JOURNAL, *_RESULTS) if (folder / name).exists()),
            None,
        )
    differing = [name for name, value in identity.items() if manifest["identity"].get(name) != value]
    return f"a run that differs in its {', '.join(differing)}" if differing else None


def _manifest(folder: Path) -> dict[str, Any] | None:
    """Read and check the folder's manifest, or return None if it has none."""
    path = folder / "manifest.json"
    if not path.is_file():
        return None
    try:
        manifest = json.loads(path.read_bytes())
        if manifest["format"] > FORMAT:
            raise InputError(f"The run in {folder} was made by a newer release. Upgrade Reticent.")
        return manifest | {"status": manifest["status"], "identity": dict(manifest["identity"])}
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is not the manifest of an evaluation. Check the folder.") from error
