"""`reticent rescore`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from reticent.cli.options import Config, Json, Judge, Model, Url, chosen_settings
from reticent.cli.output import emit, say


def rescore(
    run: Annotated[Path, Argument(metavar="RUN", help="A folder that `reticent evaluate` wrote.")],
    judge: Judge = None,
    verdicts: Annotated[
        Path | None, Option(metavar="FILE", help="People's verdicts: a table with id, arm and verdict.")
    ] = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="Write here, and leave the run as it is.")] = None,
    url: Url = None,
    model: Model = None,
    config: Config = None,
    json: Json = False,
) -> None:
    """Score a run again with another judge or with people's verdicts, without asking the system again."""
    from reticent.eval.runs import rescoring

    settings = chosen_settings(config, url, model)
    with redirect_stdout(sys.stderr):
        result = rescoring.rescore(run, judge=judge, verdicts=verdicts, settings=settings, out=out)
    summary = result.summary
    if json:
        shown = "finding", "warnings", "questions", "judge", "threshold", "arms", "causes"
        return emit({name: summary[name] for name in shown} | {"report": str(result.report)})
    say(f"{result.finding}\n{summary['threshold']['message']}\n{summary['judge']['message']}")
    say(f"Report: {result.report}")
