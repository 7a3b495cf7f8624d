"""`reticent revert`."""

from typing import Annotated

import typer

from reticent.cli.options import ArchivePath, Config, Json
from reticent.cli.output import emit, say


def revert(
    archive: ArchivePath,
    correction: Annotated[
        int, typer.Argument(metavar="NUMBER", help="The correction's number, as `corrections` lists it.")
    ],
    config: Config = None,
    json: Json = False,
) -> None:
    """Undo one correction, and keep the others."""
    from reticent.archive import Archive

    with Archive(archive, config) as opened:
        version = opened.revert(correction)
    if json:
        emit({"correction": correction, "version": version})
    else:
        say(f"Correction {correction} is reverted. Its document is now at version {version}.")
