"""A sweep's page, its plot, and its tables as Markdown."""

from reticent.core.files import write_atomically
from reticent.eval.report.rendering import render
from reticent.eval.sweep.grid import Grid
from reticent.eval.sweep.outcome import Sweep
from reticent.eval.sweep.plot import quality_against_time
from reticent.eval.sweep.sheets import Sheets, escaped, is_clear, main_measure, markdown, title

_METHOD = (
    "Intervals are 95% intervals from resampling groups of questions. Those of differences are widened to "
    "hold for all cells at once (Bonferroni), and p is corrected likewise (Holm). Bold marks a difference "
    "that both tell from zero. Seconds are the median of a sample of questions, timed with nothing cached."
)


def write_report(swept: Sweep, grid: Grid) -> None:
    sheets, measure = Sheets(swept, grid), main_measure(grid)
    comparison, details = sheets.comparison(), list(sheets.details())
    scope = _scope(swept, grid)
    text = "\n".join([f"{escaped(scope)} {_METHOD}\n", *map(markdown, [comparison, *details])])
    write_atomically(swept.folder / "results.md", text)
    plot = quality_against_time(swept, measure)
    if plot:
        write_atomically(swept.folder / "quality.svg", plot)
    else:
        (swept.folder / "quality.svg").unlink(missing_ok=True)
    words = {"finding": finding(swept, grid), "scope": scope, "method": _METHOD, "measure": title(measure)}
    page = render(
        "sweep.html", swept=swept, grid=grid, comparison=comparison, details=details, plot=plot, **words
    )
    write_atomically(swept.folder / "report.html", page)


def finding(swept: Sweep, grid: Grid) -> str:
    measure = main_measure(grid)
    cells = swept.results.dropna(subset=measure)
    if cells.empty:
        return f"No cell has a figure for {title(measure)}."
    sentences = []
    # Corpora differ in difficulty, so cells of different corpora are not ranked.
    if len(grid.corpora) == 1:
        best = cells[cells[measure] == cells[measure].max()]
        others = f" and {len(best) - 1} more" if len(best) > 1 else ""
        verb = "is highest," if len(cells) > 1 else "is"
        sentences.append(
            f'{title(measure)} {verb} {best[measure].iloc[0]:.3f}, for "{best["name"].iloc[0]}"{others}.'
        )
    compared = swept.differences[swept.differences["measure"] == measure]
    if len(compared):
        clear = [row.difference for row in compared.itertuples() if is_clear(row.low, row.high, row.p)]
        better, worse = sum(value > 0 for value in clear), sum(value < 0 for value in clear)
        sentences.append(
            f'Cells that beat "{grid.baseline}" on {title(measure)}: {better}; that fall behind it: {worse}; '
            f"that these questions cannot tell from it: {len(compared) - len(clear)}."
        )
    return " ".join(sentences) or f"One system ran on {len(cells)} corpora."


def _scope(swept: Sweep, grid: Grid) -> str:
    counts = swept.results.groupby("corpus", sort=False)["questions"].max()
    sizes = ", ".join(f"{count:,}" for count in counts)
    kind = "Questions" if grid.task == "ask" else "Answerable questions"
    split = f'of the split "{grid.split}"' if grid.split else "of every split"
    return f"{kind} {split}{', by corpus' if len(counts) > 1 else ''}: {sizes}."
