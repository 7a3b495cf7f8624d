"""A sweep's page, its plot, and its tables as Markdown and LaTeX."""

from dataclasses import replace
from datetime import UTC, datetime

from reticent.core.files import write_atomically
from reticent.eval.report.drawing import save_figure, svg
from reticent.eval.report.rendering import changed_settings, render
from reticent.eval.report.typesetting import escaped, latex, markdown
from reticent.eval.sweep.grid import Grid
from reticent.eval.sweep.outcome import Sweep
from reticent.eval.sweep.plot import quality_against_time
from reticent.eval.sweep.sheets import Sheets, main_measure, title, verdict

_METHOD = (
    "Intervals are 95% intervals from resampling groups of questions. Those of differences are widened to "
    "hold for all cells at once (Bonferroni), and p is corrected likewise (Holm). A difference is bold, and "
    "better or worse, only if both tell it from zero. Where they disagree, it is unclear. Seconds are the "
    "median of a sample of questions, timed with nothing cached."
)
_YIELD = "Yield is the share of answerable questions that were answered rightly."
_LESS_IS_BETTER = "ungrounded"


def write_report(swept: Sweep, grid: Grid) -> Sweep:
    """Returns the sweep with its finding, main table and figure."""
    sheets, measure = Sheets(swept, grid), main_measure(grid)
    comparison, details = sheets.comparison(), list(sheets.details())
    scope, figure = _scope(swept, grid), quality_against_time(swept, measure)
    swept = replace(swept, finding=finding(swept, grid), comparison=comparison, figure=figure)
    text = "\n".join([f"{escaped(scope)} {_METHOD}\n", *map(markdown, [comparison, *details])])
    write_atomically(swept.folder / "results.md", text)
    write_atomically(swept.folder / "results.tex", "\n".join(map(latex, [comparison, *details])))
    save_figure(figure, swept.folder / "quality")
    page = render(
        "sweep.html",
        swept=swept,
        grid=grid,
        details=details,
        plot=figure and svg(figure),
        date=datetime.now(UTC).date(),
        settings={
            cell.name: changed_settings(cell.system.settings.model_dump(mode="json")) for cell in grid.cells
        },
        scope=scope,
        method=_METHOD,
        measure=title(measure),
    )
    write_atomically(swept.folder / "report.html", page)
    return swept


def finding(swept: Sweep, grid: Grid) -> str:
    measure = main_measure(grid)
    cells = swept.results.dropna(subset=measure)
    if cells.empty:
        return f"No cell has a figure for {title(measure)}."
    # Nobody can choose to have clean text, so such a cell is a ceiling and no rival.
    rivals = cells[cells["text"] == "ocr"] if (cells["text"] == "ocr").any() else cells
    ceiling, sentences = cells.drop(rivals.index), [_YIELD] if measure == "yield" else []
    # Corpora differ in difficulty, so cells of different corpora are not ranked.
    if len(grid.corpora) == 1:
        best = rivals[rivals[measure].round(9) == rivals[measure].round(9).max()]
        names = " and ".join(f'"{name}"' for name in best["name"])
        verb = "is highest," if len(rivals) > 1 else "is"
        tie = " alike" if len(best) > 1 else ""
        sentences.append(f"{title(measure)} {verb} {best[measure].iloc[0]:.3f}, for {names}{tie}.")
        if len(ceiling):
            sentences.append(
                f"On clean text, which no setting gives, it reaches {ceiling[measure].max():.3f}."
            )
    verdicts: dict[str, list[str]] = {}
    for row in swept.differences[swept.differences["name"].isin(rivals["name"])].itertuples():
        change = -row.difference if row.measure == _LESS_IS_BETTER else row.difference
        verdicts.setdefault(row.measure, []).append(verdict(change, row.low, row.high, row.p))
    if main := verdicts.pop(measure, None):
        sentences.append(
            f'Cells that beat "{grid.baseline}" on {title(measure)}: {main.count("better")}; that fall '
            f"behind it: {main.count('worse')}; that these questions cannot tell from it: "
            f"{main.count('unclear')}."
        )
    if others := [
        f"{title(name)} ({found.count('better')} better, {found.count('worse')} worse)"
        for name, found in verdicts.items()
        if set(found) != {"unclear"}
    ]:
        sentences.append(f"Cells differ clearly from it in {', '.join(others)}.")
    return " ".join(sentences) or f"One system ran on {len(cells)} corpora."


def _scope(swept: Sweep, grid: Grid) -> str:
    counts = swept.results.groupby("corpus", sort=False)["questions"].max()
    sizes = ", ".join(f"{count:,}" for count in counts)
    kind = "Questions" if grid.task == "ask" else "Answerable questions"
    split = f'of the split "{grid.split}"' if grid.split else "of every split"
    return f"{kind} {split}{', by corpus' if len(counts) > 1 else ''}: {sizes}."
