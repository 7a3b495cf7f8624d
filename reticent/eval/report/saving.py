"""Writes a run's files."""

import json
from collections.abc import Sequence
from typing import Any

from reticent.core.files import write_atomically
from reticent.core.spreadsheets import write_csv
from reticent.eval.report.evaluation import page
from reticent.eval.report.plots import PLOTS, plots
from reticent.eval.runs import Evaluation, write_json


def save(evaluation: Evaluation) -> None:
    """The manifest says `running` until every file is of this run."""

    folder = evaluation.folder
    write_json(folder / "manifest.json", evaluation.manifest | {"status": "running"})
    write_atomically(folder / "cases.jsonl", _lines(evaluation.cases))
    write_json(folder / "summary.json", evaluation.summary)
    for part in ("tables", "figures"):
        (folder / part).mkdir(exist_ok=True)
    for name, table in evaluation.tables.items():
        write_csv(folder / "tables" / f"{name}.csv", table)
    drawn = plots(evaluation.summary, evaluation.tables["curves"])
    for name in PLOTS:
        if name in drawn:
            write_atomically(folder / "figures" / f"{name}.svg", _encoded(drawn[name]))
        else:
            (folder / "figures" / f"{name}.svg").unlink(missing_ok=True)
    write_atomically(evaluation.report, _encoded(page(evaluation, drawn)))
    write_json(folder / "manifest.json", evaluation.manifest)


def _lines(records: Sequence[Any]) -> str:
    return "".join(json.dumps(record, allow_nan=False) + "\n" for record in records)


def _encoded(text: str) -> bytes:
    """JSON input may hold half a surrogate pair, which UTF-8 cannot."""
    return text.encode(errors="replace")
