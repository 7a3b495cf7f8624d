"""`reticent curve`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from reticent.cli.options import (
    Config,
    Json,
    Judge,
    Model,
    Reader,
    Retriever,
    Risk,
    System,
    Url,
    chosen_settings,
)
from reticent.cli.output import emit_rows, say
from reticent.runtime.errors import ReticentError, UsageError


def curve(
    clean: Annotated[Path, Option(metavar="PATH", help="The clean documents.")],
    questions: Annotated[Path, Option(metavar="FILE", help="Questions with their answers.")],
    out: Annotated[Path, Option(metavar="DIR", help="Where the results go. Runs in it resume.")],
    ocr: Annotated[
        list[Path] | None, Option(metavar="PATH", help="Real OCR of them. May be repeated.")
    ] = None,
    rates: Annotated[str, Option(metavar="A,B", help="Error rates to simulate.")] = "0,0.02,0.05,0.1,0.2",
    split: Annotated[str | None, Option(metavar="NAME", help="Evaluate only this split.")] = None,
    min_confidence: Annotated[float | None, Option(metavar="X", help="Use this threshold.")] = None,
    sample: Annotated[
        int | None, Option(metavar="N", help="Take whole groups up to about N questions.")
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="Decides the noise and the sample.")] = 0,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace different runs in that folder.")] = False,
    risk: Risk = None,
    reader: Reader = None,
    retriever: Retriever = None,
    system: System = None,
    judge: Judge = None,
    url: Url = None,
    model: Model = None,
    config: Config = None,
    json: Json = False,
) -> None:
    """Plot yield against the error rate, and set simulated noise against real OCR."""
    options: dict[str, Any] = dict(locals(), settings=chosen_settings(config, url, model), ocr=ocr or ())
    del options["url"], options["model"], options["config"], options["json"]
    try:
        options["rates"] = [float(rate) for rate in rates.split(",") if rate.strip()]
    except ValueError as error:
        raise UsageError(
            f'The rates are "{rates}". Give shares with commas between, as 0,0.05,0.1.'
        ) from error
    from reticent.eval.runs.curve import noise_curve

    with redirect_stdout(sys.stderr):
        table = noise_curve(**options)
    if json:
        emit_rows(table)
    else:
        shown = table.drop(columns=["noise", "errors"]).dropna(axis="columns", how="all")
        say(shown.to_string(index=False, na_rep="", float_format="{:.3f}".format))
        say(f"Plot: {out / 'curve.svg'}")
    if table["errors"].any():
        raise ReticentError(
            "Some questions ended in an error: see each run's report. Run this again to retry."
        )
