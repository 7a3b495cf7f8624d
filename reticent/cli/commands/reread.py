"""`reticent reread`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from reticent.cli.options import ArchivePath, Config, Json, Scheduler, chosen_settings
from reticent.cli.output import emit, say
from reticent.runtime.errors import UsageError

if TYPE_CHECKING:
    from reticent.ingest.rereading.running import RereadReport


def _option(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help)


def reread(
    archive: ArchivePath,
    documents: Annotated[
        list[str] | None, typer.Argument(metavar="[DOCUMENT...]", help="The documents' ids. By default, all.")
    ] = None,
    engine: Annotated[
        str | None, _option("NAME", "tesseract (the default), chat, or your function as file.py:name.")
    ] = None,
    ocr_languages: Annotated[
        str | None, _option("NAMES", "The languages in which Tesseract reads, as in deu+fra.")
    ] = None,
    url: Annotated[str | None, _option("ADDRESS", "The chat server of a vision model.")] = None,
    model: Annotated[str | None, _option("NAME", "That model's name.")] = None,
    questions: Annotated[
        Path | None,
        _option("FILE", "Ask these questions, and read only the documents nearest to refused ones."),
    ] = None,
    refused: Annotated[
        bool, typer.Option("--refused", help="Do that with the questions of the staff's sample.")
    ] = False,
    pages: Annotated[int | None, _option("N", "Read at most so many pages, the worst first.")] = None,
    minutes: Annotated[float | None, _option("N", "Start no further document after so many minutes.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Go back to the text that was ingested.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what would be read.")] = False,
    config: Config = None,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Read the page images again with a second OCR engine.

    The better reading of each word is kept, in a new version of the document.
    """
    from reticent.archive import Archive
    from reticent.cli.asking import given_questions
    from reticent.settings import given_settings

    engine = engine or ("chat" if url or model else None)
    if undo and (dry_run or engine or questions or refused or pages or minutes):
        raise UsageError("--undo takes only documents. Leave out the other options.")
    settings = given_settings(config)
    if engine == "chat":
        # The vision model only reads images. Questions are put to the archive's own reader.
        settings = chosen_settings(config, url, model).changed({"reading.reader": settings.reading.reader})
    asked = [one.question for one in given_questions(None, questions)] if questions else None
    with Archive(archive, settings) as opened:
        if undo:
            undone = opened.undo_rereading(documents or None)
            emit({"undone": undone}) if json else say(f"Rereadings undone: {len(undone):,}.")
            return
        report = opened.reread(
            documents or None,
            engine=engine,
            languages=ocr_languages,
            questions=asked,
            refused=refused,
            pages=pages,
            minutes=minutes,
            scheduler=scheduler,
            dry_run=dry_run,
        )
    if json:
        emit(report.to_json())
    else:
        _show(report, dry_run)
    raise typer.Exit(1 if report.failed else 0)


def _show(report: "RereadReport", dry_run: bool) -> None:
    for id in report.documents if dry_run else ():
        say(f"Would be read again: {id}")
    for id, reason in report.failed:
        say(f"Failed: {id}: {reason}")
    counts = {
        "read before": report.unchanged,
        "without an image": report.without_image,
        "beyond the budget": report.left,
        "failed": len(report.failed),
    }
    rest = "".join(f", {count:,} {name}" for name, count in counts.items() if count)
    done = "to read again" if dry_run else "read again"
    say(f"Documents: {report.reread:,} {done}{rest}. Pages: {report.pages:,}.")
    if dry_run:
        say("A dry run reads and stores nothing.")
    else:
        say(f"Words: {report.disputed_words:,} disputed, of which {report.changed_words:,} were changed.")
