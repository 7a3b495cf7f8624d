"""`reticent compare`."""

from pathlib import Path
from typing import Annotated

import typer

from reticent.cli.options import Json
from reticent.cli.output import emit, say

Run = Annotated[Path, typer.Argument(help="A folder that `reticent evaluate` wrote, or FOLDER:ARM.")]


def compare(
    first: Run,
    second: Run,
    more: Annotated[list[Path] | None, typer.Argument(help="Further runs.")] = None,
    arm: Annotated[str, typer.Option(metavar="NAME", help="The arm to compare.")] = "ocr",
    name: Annotated[
        list[str] | None, typer.Option(metavar="LABEL", help="A label for each run, in order.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the table and the figure here.")
    ] = None,
    json: Json = False,
) -> None:
    """Compare runs with the first, in one table and one figure."""
    from reticent.eval.runs import comparison
    from reticent.eval.summary.formatting import estimate

    result = comparison.compare(first, second, *more or (), arm=arm, names=name or ())
    if out:
        result.save(out)
    if json:
        return emit(result.to_json())
    say(f"{result.finding}\n\n{result.markdown()}")
    if not more:
        say("The difference in risk, from")
        for part, figure in result.risk_parts.items():
            say(f"  {part:14}{estimate(figure, True)}")
    if any(len(set(counts)) > 1 for counts in result.causes.values()):
        say("Failures of each run's arm ocr, by cause")
        for cause, counts in result.causes.items():
            say(f"  {cause:14}" + "".join(f"{count:>6}" for count in counts))
    if out:
        say(f"Table and figure: {out / 'comparison'}.md, .tex, .svg and .pdf")
    for note in result.notes:
        say(f"\n{note}")
