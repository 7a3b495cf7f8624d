"""Writes a run's files."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from reticent.eval.report.drawing import save_figure
from reticent.eval.report.evaluation import page
from reticent.eval.report.plots import PLOTS
from reticent.eval.report.sheets import SHEETS, sheets
from reticent.eval.report.typesetting import latex, markdown
from reticent.eval.runs.run_folder import Evaluation, write_json
from reticent.runtime.files import write_atomically
from reticent.runtime.spreadsheets import write_csv


def save(folder: Path, *records: Any) -> Evaluation:
    """Write a run's cases, summary and manifest, and all that is made from them. The manifest comes last."""
    evaluation = Evaluation(folder, *json.loads(json.dumps(records)))
    write_atomically(folder / "cases.jsonl", _lines(evaluation.cases))
    write_json(folder / "summary.json", evaluation.summary)
    for part in ("tables", "figures"):
        (folder / part).mkdir(exist_ok=True)
    for name, table in evaluation.tables.items():
        write_csv(folder / "tables" / f"{name}.csv", table)
    printed = sheets(evaluation.summary)
    for name in SHEETS:
        for suffix, typeset in ("md", markdown), ("tex", latex):
            (path := folder / "tables" / f"{name}.{suffix}").unlink(missing_ok=True)
            if name in printed:
                write_atomically(path, _encoded(typeset(printed[name])))
    figures = evaluation.figures()
    for name in PLOTS:
        save_figure(figures.get(name), folder / "figures" / name)
    drawn = {name: (folder / "figures" / f"{name}.svg").read_text("utf-8") for name in figures}
    write_atomically(evaluation.report, _encoded(page(evaluation, drawn)))
    write_json(folder / "manifest.json", evaluation.manifest)
    return evaluation


def _lines(records: Sequence[Any]) -> str:
    return "".join(json.dumps(record, allow_nan=False) + "\n" for record in records)


def _encoded(text: str) -> bytes:
    """JSON input may hold half a surrogate pair, which UTF-8 cannot."""
    return text.encode(errors="replace")
