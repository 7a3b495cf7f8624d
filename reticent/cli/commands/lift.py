"""`reticent lift`."""

from typing import Annotated

import typer

from reticent.cli.options import ArchivePath, Config, Json
from reticent.cli.output import emit, say


def lift(
    archive: ArchivePath,
    removal: Annotated[
        str, typer.Argument(metavar="REMOVAL", help="Its id, as `reticent removals` lists it.")
    ],
    config: Config = None,
    json: Json = False,
) -> None:
    """End an embargo or any other removal.

    Erased words come back only with the next ingest.
    """
    from reticent.archive import Archive

    with Archive(archive, config) as opened:
        ended = opened.lift(removal)
    if json:
        return emit(ended.to_json() | {"lifted": True})
    say(f"The {ended.kind} is lifted." + " The next ingest may bring its words back." * ended.erases)
