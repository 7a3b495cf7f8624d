"""Runs a grid file, and writes its folder."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from reticent.corpora.questions import questions_text
from reticent.corpora.twins import Corpus
from reticent.eval.running.provenance import versions
from reticent.eval.summary import FACTS, verdicts
from reticent.eval.summary.wording import few_groups
from reticent.eval.sweep import tables, trec
from reticent.eval.sweep.cells import Cells
from reticent.eval.sweep.corpora import load_corpora
from reticent.eval.sweep.grid import Grid, read_grid
from reticent.eval.sweep.outcome import Sweep
from reticent.eval.sweep.scoring import Scored
from reticent.eval.sweep.sweep_report import write_report
from reticent.runtime.errors import UsageError
from reticent.runtime.files import write_atomically
from reticent.runtime.hashing import key
from reticent.runtime.locks import locked
from reticent.runtime.spreadsheets import write_csv

FORMAT = 1
_RECORD = "sweep.json"
_TABLES = "results", "differences", "breakdown", "questions"


def plan_sweep(
    grid: str | Path,
    out: str | Path | None = None,
    *,
    ocr: str | Path | None = None,
    clean: str | Path | None = None,
    questions: str | Path | None = None,
    split: str | None = None,
) -> pd.DataFrame:
    """The cells of a grid file, each with its estimated cost. What is finished in `out` costs nothing."""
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
    """Run every cell of a grid file, on its own corpus or the one given. A rerun in `out` resumes."""
    cells, folder = read_grid(Path(grid), split, ocr=ocr, clean=clean, questions=questions), Path(out)
    corpora = load_corpora(cells)
    _claim(folder)
    with locked(folder / "journals" / "lock", f"another sweep in {folder}"):
        runner, count = Cells(folder, cells, corpora, scheduler), len(cells.cells)
        scored = [
            runner.run(cell, f"Cell {n} of {count}: {cell.name}") for n, cell in enumerate(cells.cells, 1)
        ]
        swept = _tabulated(folder, scored, cells, corpora)
        for name in _TABLES:
            write_csv(folder / f"{name}.csv", getattr(swept, name))
        _write_record(folder, scored, cells, corpora, runner)
        return write_report(swept, [one for one in scored if not one.error], cells)


def _claim(folder: Path) -> None:
    """A sweep replaces its own files, and nobody else's."""
    if not (folder / "journals").is_dir():
        names = [*(f"{name}.csv" for name in _TABLES), "results.md", "report.html", "quality.svg", "trec"]
        if taken := next((folder / name for name in names if (folder / name).exists()), None):
            raise UsageError(f"{taken} is not a sweep's, and would be overwritten. Choose another folder.")
    (folder / "journals").mkdir(parents=True, exist_ok=True)


def _tabulated(folder: Path, scored: Sequence[Scored], grid: Grid, corpora: Mapping[str, Corpus]) -> Sweep:
    done = [one for one in scored if not one.error]
    breakdown = tables.breakdown(done, grid)
    results = tables.results(scored, breakdown, grid).join(_write_trec(folder, scored, corpora))
    failures = [failure for one in scored if (failure := _failure(one))]
    problems = [problem for corpus in corpora.values() for problem in corpus.problems]
    warnings = list(dict.fromkeys(warning for one in done for warning in few_groups(one.cases)))
    if grid.task == "ask" and (
        unsure := verdicts([case for one in done for case in one.cases], FACTS["judge"])["unsure"]
    ):
        warnings.append(
            f'Replies that the judge was unsure of: {unsure:,}. To settle them, give the grid a "judge".'
        )
    differences, questions = tables.differences(done, grid), tables.questions(done, grid)
    return Sweep(folder, results, differences, breakdown, questions, failures, problems, warnings)


def _failure(one: Scored) -> str | None:
    if one.error:
        return f'"{one.cell.name}" did not finish. {one.error}'
    if errors := [case["error"] for case in one.cases if case["error"]]:
        return (
            f'In "{one.cell.name}", questions that ended in an error stay in every denominator: '
            f"{len(errors):,} of {len(one.cases):,}. The first: {errors[0]}"
        )
    return None


def _write_trec(folder: Path, scored: Sequence[Scored], corpora: Mapping[str, Corpus]) -> pd.DataFrame:
    """Returns the paths of each cell's run and qrels."""
    runs, qrels = trec.file_names([one.cell.name for one in scored]), trec.file_names(list(corpora))
    texts = {f"trec/{qrels[name]}.qrels": trec.qrels_text(corpus) for name, corpus in corpora.items()}
    rows = []
    for one in scored:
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
    return pd.DataFrame(rows)


def _write_record(
    folder: Path, scored: Sequence[Scored], grid: Grid, corpora: Mapping[str, Corpus], runner: Cells
) -> None:
    cells = [
        {
            "name": one.cell.name,
            "corpus": one.cell.corpus,
            "text": one.cell.text,
            "settings": one.cell.system.settings.model_dump(mode="json", exclude={"server"}),
            "models": None if one.error else one.cell.system.models(reads=grid.task == "ask"),
            "outside": one.cell.system.outside,
        }
        for one in scored
    ]
    hashes = {
        name: runner.digests[name] | {"questions": key(questions_text(corpus.questions))}
        for name, corpus in corpora.items()
    }
    about = {name: getattr(grid, name) for name in ("task", "split", "limit", "cutoffs", "timed", "baseline")}
    about["judge"] = grid.judge.name if grid.judge else "default"
    record = {"format": FORMAT, "versions": versions(), **about, "corpora": hashes, "cells": cells}
    write_atomically(folder / _RECORD, json.dumps(record, indent=1) + "\n")
