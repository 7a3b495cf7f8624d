"""`reticent sample`."""

from pathlib import Path
from typing import Annotated

import typer

from reticent.cli.options import ArchivePath, Config, Json, Model, Url, chosen_settings
from reticent.cli.output import emit, say


def sample(
    archive: ArchivePath,
    questions: Annotated[
        Path, typer.Option(metavar="FILE", help="A question file, the question log, or .txt with one a line.")
    ],
    size: Annotated[int, typer.Option(metavar="N", help="How many to draw.")] = 200,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed draws the same sample.")] = 0,
    url: Url = None,
    model: Model = None,
    config: Config = None,
    json: Json = False,
) -> None:
    """Draw a random sample of questions for staff to mark."""
    from reticent.archive import Archive
    from reticent.calibration.labelling import Labelling, questions_in

    with Archive(archive, chosen_settings(config, url, model)) as opened:
        labelling = Labelling(opened)
        added = labelling.draw(questions_in(questions), size, seed)
        waiting = len(labelling.waiting())
    if json:
        emit({"added": added, "waiting": waiting})
    else:
        say(f"Added to the sample: {added:,}. Waiting for `reticent label`: {waiting:,}.")
        if not added:
            say("The sample holds those questions already. Give a larger --size, or other questions.")
