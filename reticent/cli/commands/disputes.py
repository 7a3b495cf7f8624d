"""`reticent disputes`."""

from dataclasses import asdict
from typing import Annotated

import typer

from reticent.cli.options import ArchivePath, Config, Json
from reticent.cli.output import emit, say


def disputes(
    archive: ArchivePath,
    document: Annotated[str | None, typer.Argument(metavar="[DOCUMENT]", help="Only this document.")] = None,
    config: Config = None,
    json: Json = False,
) -> None:
    """List the names and numbers that two OCR engines read differently.

    Each document's most doubtful words come first, each with its place.
    """
    from reticent.archive import Archive

    count = 0
    with Archive(archive, config) as opened:
        for found, words in opened.disputes(document):
            count += len(words)
            if not json:
                say(f"{found.id}, version {found.version}")
            for word in words:
                if json:
                    emit({"document": found.id, "version": found.version} | asdict(word))
                else:
                    say(f"{word.start:>8}  {word.both_readings()} Doubt: {word.doubt:.2f}")
    if not json:
        say(f"Disputed names and numbers: {count:,}." + " `reticent settle` decides one." * bool(count))
