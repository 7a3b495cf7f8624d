"""`reticent compare`."""

from pathlib import Path
from typing import Annotated

import typer

from reticent.cli.options import Json
from reticent.cli.output import emit, say

Run = Annotated[Path, typer.Argument(help="A folder that `reticent evaluate` wrote.")]


def compare(
    first: Run,
    second: Run,
    arm: Annotated[str, typer.Option(metavar="NAME", help="The arm to compare.")] = "ocr",
    json: Json = False,
) -> None:
    """Compare two evaluations, and say where a lower risk comes from."""
    from reticent.eval import comparison
    from reticent.eval.report.rendering import estimate, number

    result = comparison.compare(first, second, arm=arm)
    if json:
        emit(result.to_json())
        return
    say(f"{result.finding}\n\n{'':22}{'first':>7}{'second':>8}  second minus first (95% interval)")
    for name, row in result.measures.items():
        levels = f"{number(row['first']):>7}{number(row['second']):>8}"
        say(f"{name:22}{levels}  {estimate(row['difference'], True)}")
    say("\nThe difference in risk, from")
    for name, part in result.risk_parts.items():
        say(f"{name:37}  {estimate(part, True)}")
    say("\nFailures of the arm ocr, by cause")
    for cause, (ours, theirs) in result.causes.items():
        say(f"{cause:22}{ours:>7}{theirs:>8}")
    for note in result.notes:
        say(f"\n{note}")
