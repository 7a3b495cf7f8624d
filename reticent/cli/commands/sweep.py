"""`reticent sweep`."""

import sys
from contextlib import redirect_stdout
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from reticent.cli.options import Json, Scheduler
from reticent.cli.output import emit_rows, printable, say
from reticent.runtime.errors import ReticentError, UsageError

if TYPE_CHECKING:
    from pandas import DataFrame

_SHOWN = "name", "recall@5", "mrr", "ndcg@10", "yield", "risk", "coverage", "net_score", "seconds"


def sweep(
    grid: Annotated[
        Path, typer.Argument(metavar="GRID.toml", help="The corpus, and the settings to compare.")
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where to write. A rerun resumes here.")
    ] = None,
    ocr: Annotated[Path | None, typer.Option(metavar="PATH", help="Another corpus than the grid's.")] = None,
    clean: Annotated[Path | None, typer.Option(metavar="PATH", help="Its clean twins.")] = None,
    questions: Annotated[Path | None, typer.Option(metavar="FILE", help="Its questions.")] = None,
    split: Annotated[str | None, typer.Option(metavar="NAME", help="Another split than the grid's.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list the cells and their cost.")] = False,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Run a grid of settings on the same questions, and compare the cells."""
    if out is None and not dry_run:
        raise UsageError("A sweep needs a folder for its results. Add --out DIR, or --dry-run.")
    from reticent.eval.sweep import sweeping

    data: dict[str, Any] = {"ocr": ocr, "clean": clean, "questions": questions, "split": split}
    if dry_run or out is None:
        with redirect_stdout(sys.stderr):
            plan = sweeping.plan_sweep(grid, out, **data)
        _print(plan, json)
        if not json:
            time = timedelta(seconds=int(plan["seconds"].sum()))
            say(f"\nCells: {len(plan)}. Roughly {time} on two cores if nothing is cached or shared.")
            if any(plan["replies"]):
                say("The time of your own readers or systems is not counted.")
        return
    # What an outside system prints must not mix with the results.
    with redirect_stdout(sys.stderr):
        swept = sweeping.sweep(grid, out, scheduler=scheduler, **data)
    _print(swept.results if json else swept.results.filter(_SHOWN), json)
    for warning in swept.warnings:
        print(printable(warning), file=sys.stderr)
    if not json:
        say(f"\n{swept.finding}")
        if swept.problems:
            say(f"\nRemarks on the corpus: {len(swept.problems):,}. The first: {swept.problems[0]}")
        say(f"\nDifferences and intervals: {out / 'report.html'} and {out / 'results.md'}")
    if swept.failures:
        raise ReticentError("\n".join([*swept.failures, "Run the command again to retry only what failed."]))


def _print(table: "DataFrame", json: bool) -> None:
    if json:
        emit_rows(table)
    else:
        shown = table.set_index("name").rename_axis(None)
        say(shown.to_string(float_format="{:.3f}".format, na_rep="–", max_colwidth=None))
