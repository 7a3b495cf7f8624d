"""`reticent settle`."""

from typing import Annotated

import typer

from reticent.cli.options import ArchivePath, Config, Json
from reticent.cli.output import emit, say
from reticent.runtime.errors import UsageError


def settle(
    archive: ArchivePath,
    document: Annotated[str, typer.Argument(metavar="DOCUMENT", help="The document's id.")],
    start: Annotated[int, typer.Argument(metavar="START", help="The word's place, as `disputes` lists it.")],
    reading: Annotated[str, typer.Argument(metavar="READING", help="The one of its readings that is right.")],
    version: Annotated[
        int | None, typer.Option(metavar="N", help="The version that was listed, if not the latest.")
    ] = None,
    note: Annotated[str, typer.Option(metavar="WORDS", help="A note to keep with the correction.")] = "",
    config: Config = None,
    json: Json = False,
) -> None:
    """Say which reading of a disputed word is right.

    This counts as a correction, which `revert` undoes.
    """
    from reticent.archive import Archive

    with Archive(archive, config) as opened:
        found = opened.document(document, version)
        dispute = found and next((one for one in found.disputes if one.start <= start < one.end), None)
        if not (found and dispute):
            raise UsageError(
                f'"{document}" has no dispute at {start}. `reticent disputes` lists the open ones.'
            )
        text = found.text[dispute.start : dispute.end]
        if reading.split() not in (text.split(), dispute.other.split()):
            raise UsageError(
                f'The readings at {start} are "{text}" and "{dispute.other}". '
                "Give one of them, or use `reticent correct` if both are wrong."
            )
        other = reading.split() != text.split()
        new = opened.settle(document, start, other=other, version=found.version, note=note)
        number = opened.corrections(document)[-1].id
    if json:
        emit({"correction": number, "document": document, "version": new})
    else:
        say(f'Correction {number}: the word at {start} reads "{reading}" in {document}, version {new}.')
