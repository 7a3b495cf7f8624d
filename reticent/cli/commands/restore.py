"""`reticent restore`."""

from typing import Annotated

import typer

from reticent.cli.options import ArchivePath, Config, Json
from reticent.cli.output import emit, say


def restore(
    archive: ArchivePath,
    document: Annotated[str, typer.Argument(metavar="DOCUMENT", help="The document's id.")],
    config: Config = None,
    json: Json = False,
) -> None:
    """Bring back a withdrawn document.

    For a deleted document, this lets the next ingest add it again.
    """
    from reticent.archive import Archive

    with Archive(archive, config) as opened:
        erased = opened.store.removals.of(document, "deletion") and not opened.store.removals.hiding(document)
        opened.restore(document)
        embargoed = bool(opened.store.removals.hiding(document))
    if json:
        emit({"document": document, "withdrawn": False})
    else:
        say(f"The next ingest may bring {document} back." if erased else f"{document} is restored.")
        if embargoed:
            say("An embargo still withholds it.")
