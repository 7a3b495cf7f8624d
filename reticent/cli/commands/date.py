"""`reticent date`."""

from typing import Annotated

import typer

from reticent.cli.options import ArchivePath, Config, Json
from reticent.cli.output import emit, say
from reticent.cli.removing import Documents
from reticent.runtime.errors import UsageError


def date(
    archive: ArchivePath,
    documents: Documents,
    date: Annotated[
        str | None, typer.Option("--date", metavar="DATE", help="As 1887-03-21, 1887, 1887/1889 or 1887~.")
    ] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Go back to the delivery's own date.")] = False,
    config: Config = None,
    json: Json = False,
) -> None:
    """Give documents a date, which no later ingest changes."""
    from reticent.archive import Archive

    if undo == (date is not None):
        raise UsageError("Give either a date, as in --date 1887-03-21, or --undo.")
    with Archive(archive, config) as opened:
        opened.set_date(documents, date)
        versions = opened.store.versions
        for head in filter(None, map(versions.head, documents)):
            given = versions.document(head.id, head.source, boxes=False).date
            if json:
                emit({"document": head.id, "date": given})
            else:
                dated = f"{head.id} is dated {given}." if given else f"{head.id} has no date."
                say(dated + " An embargo withholds it." * head.withdrawn)
