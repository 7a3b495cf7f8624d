"""`sweep`: runs a grid file, and writes its folder."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from matplotlib.figure import Figure
from pandas import DataFrame

from reticent.corpora.twins import Corpus
from reticent.eval.report.drawing import save_figure, svg
from reticent.eval.report.html_pages import changed_settings, notebook_html, render
from reticent.eval.report.typesetting import Table, save_tables
from reticent.eval.running.provenance import versions
from reticent.eval.summary import FACTS, judging
from reticent.eval.summary.wording import few_groups
from reticent.eval.sweep import trec
from reticent.eval.sweep.cells import CellResult, Cells
from reticent.eval.sweep.grid import Cell, Grid, load_corpora, read_grid
from reticent.eval.sweep.standings import MOST_CURVES, Standings
from reticent.runtime.errors import UsageError
from reticent.runtime.files import json_lines, write_atomically, write_json
from reticent.runtime.hashing import key
from reticent.runtime.locks import locked
from reticent.runtime.spreadsheets import write_csv

FORMAT = 1
_TABLES = "results", "differences", "breakdown", "questions"
_METHOD = (
    "Intervals are 95% intervals from resampling groups of questions. Those of differences (Δ) are widened "
    "to hold for all cells at once (Bonferroni), and p is corrected likewise (Holm). A difference is bold, "
    "and better or worse, only if both tell it from zero. Seconds are the median of a sample of questions, "
    "timed with nothing cached."
)


@dataclass(frozen=True, slots=True, eq=False)
class Sweep:
    """The result of `sweep`. Each of the four tables is also a CSV file of its name in `folder`."""

    folder: Path
    """The folder that holds the sweep's files."""
    results: DataFrame
    """The figures of the sweep, with a row for each cell."""
    differences: DataFrame
    """A row for each measure of each cell but the baseline. Columns that end in `_alone` are uncorrected."""
    breakdown: DataFrame
    """Each figure with its interval: overall, and by the questions' language, kind and form."""
    questions: DataFrame
    """A row for each question in each cell."""
    failures: list[str]
    """A message for each cell that did not finish, or in which a question ended in an error."""
    problems: list[str]
    """What was doubtful in the corpora, or left out."""
    warnings: list[str]
    """What limits the figures: too few groups, or replies that the judge was unsure of."""
    finding: str
    """A paragraph that names the best cell, and says how the cells differ from the baseline."""
    comparison: Table
    """The report's main table."""
    figure: Figure | None
    """The plot of quality against time, if anything was timed."""

    def _repr_html_(self) -> str:
        return notebook_html(self.finding, self.failures + self.warnings, [self.comparison])


def plan_sweep(
    grid: str | Path,
    out: str | Path | None = None,
    *,
    ocr: str | Path | None = None,
    clean: str | Path | None = None,
    questions: str | Path | None = None,
    split: str | None = None,
) -> DataFrame:
    """List the cells of a grid file with their estimated cost, without running a model.

    The table has each cell's `name`, the `questions` that it has left, its `embeddings`, `rerankings` and
    `replies`, and rough `seconds`. What is finished in `out` costs nothing. The other arguments are as in
    `sweep`.
    """
    cells = read_grid(Path(grid), split, ocr=ocr, clean=clean, questions=questions)
    return Cells(Path(out) if out and Path(out).is_dir() else None, cells, load_corpora(cells)).costs()


def sweep(
    grid: str | Path,
    out: str | Path,
    *,
    ocr: str | Path | None = None,
    clean: str | Path | None = None,
    questions: str | Path | None = None,
    split: str | None = None,
    scheduler: str | None = None,
) -> Sweep:
    """Run every cell of a grid file on the same questions, compare the cells, and write the results into
    `out`.

    `ocr`, `clean`, `questions` and `split` take the place of the grid's own. `scheduler` is the address of a
    Dask scheduler, to spread the work over a cluster. A second call with the same `out` does only what is
    missing. A cell that fails is listed in the result's `failures`, and the others go on.
    """
    cells, folder = read_grid(Path(grid), split, ocr=ocr, clean=clean, questions=questions), Path(out)
    corpora = load_corpora(cells)
    _claim(folder)
    with locked(folder / "journals" / "lock", f"another sweep in {folder}"):
        runner, count = Cells(folder, cells, corpora, scheduler), len(cells.cells)
        results = [
            runner.run(one, f"Cell {n} of {count}: {one.name}") for n, one in enumerate(cells.cells, 1)
        ]
        _write_record(folder, cells, results, corpora, runner)
        return _write_results(folder, cells, results, corpora)


def _claim(folder: Path) -> None:
    """Refuse a folder in which a sweep would overwrite files that are not a sweep's."""
    if not (folder / "journals").is_dir():
        names = [*(f"{name}.csv" for name in _TABLES), "results.md", "report.html", "quality.svg", "trec"]
        if taken := next((folder / name for name in names if (folder / name).exists()), None):
            raise UsageError(f"{taken} is not a sweep's, and would be overwritten. Choose another folder.")
    (folder / "journals").mkdir(parents=True, exist_ok=True)


def _write_results(
    folder: Path, grid: Grid, results: Sequence[CellResult], corpora: Mapping[str, Corpus]
) -> Sweep:
    """Write the sweep's tables, TREC files, plots and report."""
    standings = Standings(grid, results)
    sheets, plots = list(standings.sheets()), standings.plots()
    swept = Sweep(
        folder,
        standings.results().join(_write_trec(folder, results, corpora)),
        standings.differences(),
        standings.breakdown(),
        standings.questions(),
        failures=list(_failures(results)),
        problems=[problem for corpus in corpora.values() for problem in corpus.problems],
        warnings=list(_warnings(results)),
        finding=standings.finding(),
        comparison=sheets[0],
        figure=plots["quality"],
    )
    for name in _TABLES:
        write_csv(folder / f"{name}.csv", getattr(swept, name))
    method = f"{_scope(swept, grid)} {_METHOD}"
    save_tables(folder / "results", sheets, method)
    for name, figure in plots.items():
        save_figure(figure, folder / name)
    page = render(
        "sweep.html",
        swept=swept,
        grid=grid,
        details=sheets[1:],
        plots={name: svg(figure) for name, figure in plots.items() if figure},
        date=datetime.now(UTC).date(),
        settings={cell.name: _settings(cell) for cell in grid.cells},
        method=method,
        curves=min(MOST_CURVES, sum(not one.error for one in results)),
    )
    write_atomically(folder / "report.html", page)
    return swept


def _failures(results: Sequence[CellResult]) -> Iterator[str]:
    for one in results:
        if one.error:
            yield f'"{one.cell.name}" did not finish. {one.error}'
        elif one.errors:
            yield (
                f'In "{one.cell.name}", questions that ended in an error stay in every denominator: '
                f"{len(one.errors):,} of {len(one.cases):,}. The first: {one.errors[0]}"
            )


def _warnings(results: Sequence[CellResult]) -> Iterator[str]:
    yield from dict.fromkeys(warning for one in results for warning in few_groups(one.cases))
    if unsure := judging([case for one in results for case in one.cases], FACTS["judge"])["unsure"]:
        yield f'Replies that the judge was unsure of: {unsure:,}. To settle them, give the grid a "judge".'


def _settings(cell: Cell) -> str:
    """Say how a cell differs from Reticent with its default settings on OCR text."""
    parts = [f"{role} = {name}" for role, name in cell.system.outside.items()]
    if cell.text == "clean":
        parts.append("clean text")
    return "; ".join([*parts, changed_settings(cell.system.settings.model_dump(mode="json"))])


def _scope(swept: Sweep, grid: Grid) -> str:
    """Say which questions the sweep asked, and how many."""
    counts = swept.results.groupby("corpus", sort=False)["questions"].max()
    sizes = ", ".join(f"{count:,}" for count in counts)
    kind = "Questions" if grid.asks else "Answerable questions"
    split = f'of the split "{grid.split}"' if grid.split else "of every split"
    return f"{kind} {split}{', by corpus' if len(counts) > 1 else ''}: {sizes}."


def _write_trec(folder: Path, results: Sequence[CellResult], corpora: Mapping[str, Corpus]) -> DataFrame:
    """Replace the files in `trec/`, and return a table with the paths of each cell's `run` and `qrels`."""
    runs, qrels = trec.file_names([one.cell.name for one in results]), trec.file_names(list(corpora))
    texts = {f"trec/{qrels[name]}.qrels": trec.qrels_text(corpus) for name, corpus in corpora.items()}
    rows = []
    for one in results:
        run = None if not one.rankings else f"trec/{runs[one.cell.name]}.run"
        rows.append({"run": run, "qrels": f"trec/{qrels[one.cell.corpus]}.qrels"})
        if run:
            texts[run] = trec.run_text(runs[one.cell.name], one.rankings)
    (folder / "trec").mkdir(exist_ok=True)
    for stale in (folder / "trec").iterdir():
        if stale.suffix in (".run", ".qrels"):
            stale.unlink()
    for path, text in texts.items():
        write_atomically(folder / path, text)
    return DataFrame(rows)


def _write_record(
    folder: Path, grid: Grid, results: Sequence[CellResult], corpora: Mapping[str, Corpus], runner: Cells
) -> None:
    """Write `sweep.json`: the versions, data and settings that made the sweep."""
    cells = [
        {
            "name": one.cell.name,
            "corpus": one.cell.corpus,
            "text": one.cell.text,
            "settings": one.cell.system.settings.model_dump(mode="json", exclude={"server"}),
            "models": None if one.error else one.cell.system.models(reads=grid.asks),
            "outside": one.cell.system.outside,
        }
        for one in results
    ]
    hashes = {
        name: runner.digests[name] | {"questions": key(json_lines(q.to_json() for q in corpus.questions))}
        for name, corpus in corpora.items()
    }
    about = {name: getattr(grid, name) for name in ("task", "split", "limit", "cutoffs", "timed", "baseline")}
    about["judge"] = grid.judge.name if grid.judge else "default"
    record = {"format": FORMAT, "versions": versions(), **about, "corpora": hashes, "cells": cells}
    write_json(folder / "sweep.json", record)
