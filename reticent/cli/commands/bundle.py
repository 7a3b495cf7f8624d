"""`reticent bundle`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from reticent.cli.options import Config, Json
from reticent.cli.output import emit, say


def bundle(
    out: Annotated[Path, typer.Argument(metavar="DIR", help="The folder for the models.")],
    config: Config = None,
    json: Json = False,
) -> None:
    """Put the models in a folder, for a machine without a network."""
    from reticent.models.preparing import bundle_models

    names = bundle_models(out, config)
    if json:
        return emit({"models": names, "out": str(out)})
    say(f"Gathered {', '.join(names)}. Copy {out} to the other machine, and there:")
    say(f"  export RETICENT_MODELS={shlex.quote(str(out.resolve()))}")
