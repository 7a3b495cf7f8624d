"""A sweep's finding, its page, its plots, and its tables as Markdown and LaTeX."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from pandas import DataFrame

from reticent.eval.report.drawing import save_figure, svg
from reticent.eval.report.html_pages import changed_settings, render
from reticent.eval.report.plots import overlaid
from reticent.eval.report.sheets import ANSWERS, measures, standings
from reticent.eval.report.typesetting import Table, escaped, latex, markdown
from reticent.eval.statistics.bootstrap import Resamples
from reticent.eval.summary.differences import best
from reticent.eval.summary.measures import SLICINGS, title
from reticent.eval.sweep.grid import Cell, Grid
from reticent.eval.sweep.outcome import Sweep
from reticent.eval.sweep.plot import quality_against_time
from reticent.eval.sweep.scoring import Scored
from reticent.eval.sweep.tables import AT_RISK
from reticent.runtime.files import write_atomically

_METHOD = (
    "Intervals are 95% intervals from resampling groups of questions. Those of differences (Δ) are widened "
    "to hold for all cells at once (Bonferroni), and p is corrected likewise (Holm). A difference is bold, "
    "and better or worse, only if both tell it from zero. Seconds are the median of a sample of questions, "
    "timed with nothing cached."
)
_DIGITS = 3
_MOST_CURVES = 12


def write_report(swept: Sweep, scored: Sequence[Scored], grid: Grid) -> Sweep:
    """Returns the sweep with its finding, main table and figure. `scored` are the cells that finished."""
    asks = grid.task == "ask"
    main, overall = (
        "net_score" if asks else "recall@5",
        _nested(swept.breakdown.query("by == 'all'"), "measure"),
    )
    changes = _nested(swept.differences.rename(columns={"difference": "value"}), "measure")
    shown = [*(ANSWERS if asks else ("recall@5", "mrr")), "seconds"]
    comparison = standings("Cell", overall, changes, f'"{grid.baseline}"', shown, _DIGITS)
    details, scope = list(_details(swept, overall, grid)), _scope(swept, grid)
    ranked = sorted(scored, key=lambda one: -(overall[one.cell.name][main]["value"] or 0))[:_MOST_CURVES]
    curves = {one.cell.name: one.scores for one in scored if any(one is other for other in ranked)}
    figures = {
        "quality": quality_against_time(swept, main),
        "risk_coverage": overlaid(curves, overall) if asks and curves else None,
    }
    swept = replace(
        swept, finding=_finding(swept, scored, grid, main), comparison=comparison, figure=figures["quality"]
    )
    text = "\n".join([f"{escaped(scope)} {_METHOD}\n", *map(markdown, [comparison, *details])])
    write_atomically(swept.folder / "results.md", text)
    write_atomically(swept.folder / "results.tex", "\n".join(map(latex, [comparison, *details])))
    for name, figure in figures.items():
        save_figure(figure, swept.folder / name)
    page = render(
        "sweep.html",
        swept=swept,
        grid=grid,
        details=details,
        plots={name: svg(figure) for name, figure in figures.items() if figure},
        date=datetime.now(UTC).date(),
        settings={cell.name: _settings(cell) for cell in grid.cells},
        method=f"{scope} {_METHOD}",
        curves=len(curves),
    )
    write_atomically(swept.folder / "report.html", page)
    return swept


def _nested(table: DataFrame, column: str) -> dict[str, dict[str, Any]]:
    """The rows by the cell's name, and then by that column."""
    found: dict[str, dict[str, Any]] = {}
    for row in table.astype(object).where(table.notna(), None).to_dict("records"):
        found.setdefault(row["name"], {})[row[column]] = row
    return found


def _details(swept: Sweep, overall: dict[str, dict[str, Any]], grid: Grid) -> Iterator[Table]:
    yield measures(
        "Search", "Cell", overall, [*(f"recall@{k}" for k in grid.cutoffs), "mrr", "ndcg@10"], _DIGITS
    )
    if asks := grid.task == "ask":
        yield measures(
            "Over all thresholds, in hindsight",
            "Cell",
            overall,
            ["yield_no_threshold", *AT_RISK.values()],
            _DIGITS,
        )
    figures = swept.breakdown.query("n > 0")
    for of in [*["yield"] * asks, "recall@5", "seconds"]:
        for by, words in SLICINGS.items():
            rows = figures[(figures["by"] == by) & (figures["measure"] == of)]
            # With one part in each cell, the table would only repeat the overall figures.
            if rows["name"].duplicated().any():
                parts = sorted(set(rows["part"]))
                table = measures(f"{title(of)} by {words}", "Cell", _nested(rows, "part"), parts, _DIGITS)
                yield table._replace(headings=["Cell", *parts])


def _finding(swept: Sweep, scored: Sequence[Scored], grid: Grid, main: str) -> str:
    if not any(one.cell.variant == grid.baseline for one in scored):
        return f'The baseline "{grid.baseline}" did not finish, so no cell is compared or named the best.'
    # Nobody can choose to have clean text, so such a cell is a ceiling and no rival.
    on_ocr = [one for one in scored if one.cell.text == "ocr"]
    rivals, sentences = {one.cell.name: one.scores for one in on_ocr or scored}, []
    # Corpora differ in difficulty, so cells of different corpora are not ranked.
    if len(grid.corpora) == 1:
        sentences.append(best(rivals, main, Resamples(scored[0].scores.groups), _DIGITS))
        if len(ceiling := swept.results[~swept.results["name"].isin(rivals)][main].dropna()):
            sentences.append(f"On clean text, which no setting gives, it reaches {ceiling.max():.3f}.")
    for of, rows in swept.differences[swept.differences["name"].isin(rivals)].groupby("measure", sort=False):
        counts = [list(rows["verdict"]).count(verdict) for verdict in ("better", "worse", "unclear")]
        if of in (main, "yield", "risk") or counts[2] < len(rows):
            sentences.append(
                f'{title(of)} against "{grid.baseline}": '
                + "{} better, {} worse, {} unclear.".format(*counts)
            )
    return " ".join(sentences) or f"One system ran on {len(scored)} corpora."


def _settings(cell: Cell) -> str:
    own = [f"{role} = {name}" for role, name in cell.system.outside.items()] + ["clean text"] * (
        cell.text == "clean"
    )
    return "; ".join([*own, changed_settings(cell.system.settings.model_dump(mode="json"))])


def _scope(swept: Sweep, grid: Grid) -> str:
    counts = swept.results.groupby("corpus", sort=False)["questions"].max()
    sizes = ", ".join(f"{count:,}" for count in counts)
    kind = "Questions" if grid.task == "ask" else "Answerable questions"
    split = f'of the split "{grid.split}"' if grid.split else "of every split"
    return f"{kind} {split}{', by corpus' if len(counts) > 1 else ''}: {sizes}."
