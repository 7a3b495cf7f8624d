"""`reticent removals`."""

from pathlib import Path
from typing import Annotated

import typer

from reticent.cli.options import ArchivePath, Config, Json
from reticent.cli.output import emit, say
from reticent.cli.removing import subject


def removals(
    archive: ArchivePath,
    source: Annotated[
        Path | None,
        typer.Option(
            "--from", metavar="PATH", help="Take over those of this archive, or of its removals.jsonl."
        ),
    ] = None,
    config: Config = None,
    json: Json = False,
) -> None:
    """List the removals in force, or repeat them in a restored backup."""
    from reticent.archive import Archive

    with Archive(archive, config) as opened:
        listed = opened.take_over_removals(source) if source else opened.removals()
    for removal in listed:
        if json:
            emit(removal.to_json())
        else:
            line = f"{removal.id}  {removal.made[:10]:<10}  {removal.kind:<10}  {subject(removal)}"
            say(line + "  (lifted)" * removal.lifted)
    if not json and (source or not listed):
        say(f"Removals taken over: {len(listed):,}." if source else "No removal is in force.")
