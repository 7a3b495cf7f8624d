"""`reticent labels`."""

from pathlib import Path
from typing import Annotated

import typer

from reticent.cli.options import ArchivePath, Config, Json, Model, Url, chosen_settings
from reticent.cli.output import emit, say


def labels(
    archive: ArchivePath,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the marks as a .jsonl file for calibrate.")
    ] = None,
    url: Url = None,
    model: Model = None,
    config: Config = None,
    json: Json = False,
) -> None:
    """List the sample with its marks, or save the marks."""
    from reticent.archive import Archive
    from reticent.calibration.labelling import Labelling

    with Archive(archive, chosen_settings(config, url, model)) as opened:
        labelling = Labelling(opened)
        if out:
            count = labelling.save(out)
            if json:
                return emit({"questions": count, "out": str(out)})
            return say(f"Wrote {out}. Questions: {count:,}.")
        sample = labelling.labels()
    for one in sample:
        if json:
            emit({name: getattr(one, name) for name in ("id", "question", "verdict", "answer", "reopened")})
        else:
            say(f"{one.id}  {one.verdict or ('reopened' if one.reopened else 'waiting'):<8} {one.question}")
    if not sample and not json:
        say("The sample is empty. Draw one with `reticent sample`.")
