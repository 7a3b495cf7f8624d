"""`reticent delete`."""

import sys
from typing import Annotated

import typer

from reticent.cli.options import ArchivePath, Config, Json
from reticent.cli.output import emit, printable, say
from reticent.core.errors import UsageError


def delete(
    archive: ArchivePath,
    document: Annotated[str, typer.Argument(metavar="DOCUMENT", help="The document's id.")],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    config: Config = None,
    json: Json = False,
) -> None:
    """Erase a document for good: every version, correction, mark and index entry."""
    from reticent.archive import Archive

    with Archive(archive, config) as opened:
        if not yes and not sys.stdin.isatty():
            raise UsageError("A deletion cannot be undone. Add --yes, or use `reticent withdraw` instead.")
        if not yes:
            typer.confirm(printable(f'Erase "{document}" for good?'), abort=True, err=True)
        copies = opened.delete(document)
    if json:
        return emit({"document": document, "deleted": True, "copies": copies})
    say(f"{document} is erased from {archive}. Its source file, backups and the cache are not touched.")
    if copies:
        say(f"These have had the same text, and stay: {', '.join(copies)}.")
