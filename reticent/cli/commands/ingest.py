"""`reticent ingest`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reticent.cli.options import ArchivePath, Config, Json, Scheduler
from reticent.cli.output import emit, say

if TYPE_CHECKING:
    from reticent.indexing.intake import IngestReport


def register(app: typer.Typer) -> None:
    app.command()(ingest)


def ingest(
    archive: ArchivePath,
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files and folders to read.")],
    config: Config = None,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Add documents to an archive, which is made if it is new. Only what changed is done again."""
    from reticent.archive import Archive

    with Archive(archive, config, create=True) as opened:
        report = opened.ingest(paths, scheduler=scheduler)
    if json:
        emit(report.to_json())
    else:
        _show(report)
    raise typer.Exit(1 if report.failed else 0)


def _show(report: "IngestReport") -> None:
    for status in ("skipped", "failed"):
        for file in report.with_status(status):
            named = file.reason if file.path in file.reason else f"{file.path}: {file.reason}"
            say(f"{status.capitalize()}: {named}")
    read, part, skipped = (len(report.with_status(status)) for status in ("read", "part", "skipped"))
    say(f"Files: {read:,} read, {part:,} part of another, {skipped:,} skipped.")
    say(f"Documents: {report.added:,} added, {report.updated:,} updated, {report.unchanged:,} unchanged.")
    if report.failed:
        say(f"Failures: {len(report.failed):,}. Put them right, and run this again.")
