"""`reticent embargo`."""

from dataclasses import asdict
from typing import Annotated

import typer

from reticent.cli.options import ArchivePath, Config, Json
from reticent.cli.output import emit, say


def embargo(
    archive: ArchivePath,
    publication: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this publication. May be repeated.")
    ] = None,
    date_from: Annotated[
        str | None, typer.Option("--from", metavar="DATE", help="From this date on.")
    ] = None,
    date_to: Annotated[str | None, typer.Option("--to", metavar="DATE", help="Up to this date.")] = None,
    config: Config = None,
    json: Json = False,
) -> None:
    """Hide documents by publication or date until you lift the embargo.

    Documents that are ingested later are hidden too.
    """
    from reticent.archive import Archive

    with Archive(archive, config) as opened:
        done = opened.embargo(publication or (), date_from, date_to)
    if json:
        return emit(asdict(done))
    say(f"Documents withheld: {done.withheld:,}. To end this, run `reticent lift {archive} {done.removal}`.")
    if publication and not done.withheld:
        say("Check the publication's name, unless its documents are still to come.")
    if done.undecided:
        say(f"Documents that stay public because they lack a date or a publication: {done.undecided:,}.")
