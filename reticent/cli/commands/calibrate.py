"""`reticent calibrate`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from reticent.cli.asking import report_tokens
from reticent.cli.options import ArchivePath, Config, Json, Model, Url, chosen_settings
from reticent.cli.output import emit, say


def calibrate(
    archive: ArchivePath,
    risk: Annotated[
        float, typer.Option(metavar="R", help="The share of answers that may be wrong. 0.2 is one in five.")
    ],
    questions: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Questions with their answers. By default, the staff's marks."),
    ] = None,
    confidence: Annotated[
        float, typer.Option(metavar="C", help="How sure it must be that the risk is kept.")
    ] = 0.9,
    clean: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Corrected copies of the documents, if the answers' places count in those."
        ),
    ] = None,
    url: Url = None,
    model: Model = None,
    config: Config = None,
    json: Json = False,
) -> None:
    """Find and store a threshold that limits the share of wrong answers."""
    from reticent.archive import Archive
    from reticent.calibration import calibrating
    from reticent.eval.running.certificates import describe
    from reticent.models.usage import metered

    with Archive(archive, chosen_settings(config, url, model)) as opened, metered() as used:
        result = calibrating.calibrate(opened, questions, risk=risk, confidence=confidence, clean=clean)
        in_force = opened.calibration
    message = describe(result, earlier_stays=in_force is not None and in_force.threshold is not None)
    report_tokens(used)
    if json:
        emit(result.to_json() | {"message": message})
    else:
        say(message)
        if result.threshold is not None and not result.contradicted:
            settings = f"--config {shlex.quote(config)}" if config else "the default settings"
            say(f"It holds for {settings}. If `serve` or `ask` is given others, calibrate with those.")
