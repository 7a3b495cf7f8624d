"""`reticent ingest`."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any

import typer

from reticent.cli.options import ArchivePath, Config, Json, Scheduler
from reticent.cli.output import emit, say
from reticent.runtime.errors import UsageError

if TYPE_CHECKING:
    from reticent.store.intake.batches import IngestReport

_MOST_NOTES = 100


def _option(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help, rich_help_panel="How files are read")


def ingest(
    archive: ArchivePath,
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help="Files, folders, or addresses of IIIF manifests.")
    ],
    encoding: Annotated[
        str | None, _option("NAME", "The encoding of files that declare none. By default, UTF-8.")
    ] = None,
    id_column: Annotated[str | None, _option("NAME", "The column of ids in a table.")] = None,
    text_column: Annotated[str | None, _option("NAME", "The column of texts.")] = None,
    date_column: Annotated[str | None, _option("NAME", "The column of dates.")] = None,
    language_column: Annotated[str | None, _option("NAME", "The column of languages.")] = None,
    publication_column: Annotated[str | None, _option("NAME", "The column of publications.")] = None,
    title_column: Annotated[str | None, _option("NAME", "The column of headlines.")] = None,
    date_order: Annotated[str | None, _option("dmy|mdy", "How to read a date such as 03/04/1887.")] = None,
    id_prefix: Annotated[
        str | None, _option("TEXT", "Put this before each id, to keep deliveries apart.")
    ] = None,
    ocr_languages: Annotated[
        str | None, _option("NAMES", "The languages in which Tesseract reads images, as in deu+fra.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Make each file the new version of the document of its name.")
    ] = False,
    admit: Annotated[
        bool, typer.Option("--admit", help="Let in texts that were held back for being like a removed one.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what would change.")] = False,
    config: Config = None,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Add files to an archive, or start a new one with them.

    You can run it again at any time. Only what has changed is done again.
    """
    from reticent.archive import Archive
    from reticent.ingest.pairing.linked_files import is_remote
    from reticent.settings import given_settings
    from reticent.store.folder import FILE

    options = {
        "encoding": encoding,
        "id_column": id_column,
        "text_column": text_column,
        "date_column": date_column,
        "language_column": language_column,
        "publication_column": publication_column,
        "title_column": title_column,
        "date_order": date_order,
        "id_prefix": id_prefix,
        "ocr_languages": ocr_languages,
    }
    given = {name: value for name, value in options.items() if value is not None}
    settings = given_settings(config).changed({"ingest": given})
    if not any(is_remote(path) or Path(path).exists() for path in paths):
        raise UsageError(f"There is no file or folder {paths[0]}. Check the path.")
    with TemporaryDirectory() as scratch:
        folder = scratch if dry_run and not (archive / FILE).exists() else archive
        with Archive(folder, settings, create=True) as opened:
            report = opened.ingest(paths, scheduler=scheduler, dry_run=dry_run, replace=replace, admit=admit)
    if json:
        emit(report.to_json())
    else:
        _show(report, dry_run)
    raise typer.Exit(1 if report.failed else 0)


def _show(report: "IngestReport", dry_run: bool) -> None:
    """Print the files that need attention, and then the counts of files and documents."""
    for id, change in report.planned:
        say(f"Would be {change}: {id}")
    for status in ("skipped", "failed"):
        for file in report.with_status(status):
            named = file.reason if file.path in file.reason else f"{file.path}: {file.reason}"
            say(f"{status.capitalize()}: {named}")
    for path, note in report.notes[:_MOST_NOTES]:
        say(f"Note: {path}: {note}")
    if len(report.notes) > _MOST_NOTES:
        say(f"Notes not shown: {len(report.notes) - _MOST_NOTES:,}. With --json, all are listed.")
    read, skipped = ([file.path for file in report.with_status(status)] for status in ("read", "skipped"))
    # What is skipped of a file that was read is one of its documents.
    left_out = sum(map(set(read).__contains__, skipped))
    part = len(report.with_status("part"))
    say(f"Files: {len(read):,} read, {part:,} part of another, {len(skipped) - left_out:,} skipped.")
    lead = "A dry run stores nothing. Documents would be" if dry_run else "Documents"
    counts = f"{report.added:,} added, {report.updated:,} updated, {report.unchanged:,} unchanged"
    say(f"{lead}: {counts}, {left_out:,} skipped." if left_out else f"{lead}: {counts}.")
    if report.failed:
        say(f"Failures: {len(report.failed):,}. Put them right, and run this again.")
