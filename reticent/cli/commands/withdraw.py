"""`reticent withdraw`."""

from typing import Annotated

import typer

from reticent.cli.options import ArchivePath, Config, Json
from reticent.cli.output import emit, say


def withdraw(
    archive: ArchivePath,
    document: Annotated[str, typer.Argument(metavar="DOCUMENT", help="The document's id.")],
    config: Config = None,
    json: Json = False,
) -> None:
    """Take a document out of every answer, search, export and link, until it is restored."""
    from reticent.archive import Archive

    with Archive(archive, config) as opened:
        opened.withdraw(document)
    if json:
        emit({"document": document, "withdrawn": True})
    else:
        say(f"{document} is withdrawn.")
