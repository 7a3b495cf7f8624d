"""A run's folder: what it holds, who may write to it, and how it is read back."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from reticent.runtime.errors import InputError, UsageError
from reticent.runtime.files import Journal, write_atomically
from reticent.runtime.locks import locked

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

    from reticent.eval.report.typesetting import Table

FORMAT = 1
_JOURNAL = "journal.jsonl"
_RESULTS = ("cases.jsonl", "summary.json", "report.html")


@dataclass(frozen=True, repr=False)
class Evaluation:
    """The results of a run. `cases`, `summary` and `manifest` hold what the files of those names do."""

    folder: Path
    cases: list[dict[str, Any]]
    summary: dict[str, Any]
    manifest: dict[str, Any]

    @classmethod
    def open(cls, folder: str | Path) -> Self:
        folder = Path(folder)
        manifest = _manifest(folder)
        if manifest is None:
            raise InputError(f"{folder} holds no run. Give the folder that `reticent evaluate` wrote.")
        if manifest["status"] == "running":
            raise InputError(f"The run in {folder} has not ended. Run its command again to finish it.")
        try:
            cases = [json.loads(line) for line in (folder / "cases.jsonl").read_bytes().splitlines()]
            return cls(folder, cases, json.loads((folder / "summary.json").read_bytes()), manifest)
        except (ValueError, FileNotFoundError) as error:
            raise InputError(
                f"The results in {folder} are damaged ({error}). Run its command again."
            ) from error

    def __repr__(self) -> str:
        return f"Evaluation.open({str(self.folder)!r})"

    @property
    def finding(self) -> str:
        return self.summary["finding"]

    @property
    def report(self) -> Path:
        return self.folder / "report.html"

    @property
    def complete(self) -> bool:
        """Whether all that was planned ran, without an error."""
        return self.manifest["status"] == "complete"

    @cached_property
    def tables(self) -> "dict[str, DataFrame]":
        """The CSV files, by name."""
        from reticent.eval.report.csv_tables import tables

        return tables(self.summary, self.cases)

    def figures(self) -> "dict[str, Figure]":
        """The report's plots, by name, drawn anew for you to change."""
        from reticent.eval.report.plots import plots

        return plots(self.summary, self.cases)

    def markdown(self, table: str = "results") -> str:
        """A table for a paper: `results`, `at_risk`, `causes`, `corrected`, `by_form` and the like."""
        from reticent.eval.report.typesetting import markdown

        return markdown(self._sheet(table))

    def latex(self, table: str = "results") -> str:
        """The same, for the LaTeX package booktabs."""
        from reticent.eval.report.typesetting import latex

        return latex(self._sheet(table))

    def _sheet(self, name: str) -> "Table":
        from reticent.eval.report.sheets import sheets

        if name not in (found := sheets(self.summary)):
            raise UsageError(f'This run has no table "{name}". It has {", ".join(found)}.')
        return found[name]

    def _repr_html_(self) -> str:
        from reticent.eval.report.html_pages import render

        tables = [self._sheet("results"), self._sheet("causes")]
        return render("notebook.html", finding=self.finding, warnings=self.summary["warnings"], tables=tables)


@contextmanager
def claimed(
    folder: Path, identity: Mapping[str, Any], *, overwrite: bool, any_judge: bool = False
) -> Iterator[Journal]:
    """The journal of this run. Results of runs that differ in `identity` are never mixed.

    A run keeps the judge that scored it, unless the caller has chosen one.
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


def write_json(path: Path, record: Any) -> None:
    write_atomically(path, json.dumps(record, indent=1, allow_nan=False) + "\n")
