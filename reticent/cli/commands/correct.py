"""`reticent correct`."""

import re
from typing import Annotated

import typer

from reticent.cli.options import ArchivePath, Config, Json
from reticent.cli.output import emit, say
from reticent.runtime.errors import UsageError


def correct(
    archive: ArchivePath,
    document: Annotated[str, typer.Argument(metavar="DOCUMENT", help="The document's id.")],
    text: Annotated[str, typer.Option("--text", metavar="WORDS", help="What the page really says.")],
    replace: Annotated[str | None, typer.Option(metavar="WORDS", help="The misread words.")] = None,
    start: Annotated[int | None, typer.Option(metavar="N", help="Or their place: where they start.")] = None,
    end: Annotated[int | None, typer.Option(metavar="N", help="Where they end.")] = None,
    version: Annotated[
        int | None, typer.Option(metavar="N", help="The version that has them, if not the latest.")
    ] = None,
    note: Annotated[str, typer.Option(metavar="WORDS", help="A note to keep with the correction.")] = "",
    config: Config = None,
    json: Json = False,
) -> None:
    """Replace misread words in a document.

    Earlier citations still show the old words. `revert` undoes a correction.
    """
    from reticent.archive import Archive

    with Archive(archive, config) as opened:
        found = opened.document(document, version)
        if found is None:
            which = f'"{document}"' if version is None else f'"{document}" with a version {version}'
            raise UsageError(f"The archive has no document {which}, or it is withdrawn. Check the id.")
        if replace and start is None and end is None:
            start, end = _place(replace, found.text)
        elif replace is not None or start is None or end is None:
            raise UsageError("Name the misread words either with --replace, or with --start and --end.")
        new = opened.correct(document, start, end, text, version=found.version, note=note)
        number = opened.corrections(document)[-1].id
    if json:
        emit({"correction": number, "document": document, "version": new})
    else:
        say(
            f'Correction {number}: "{found.text[start:end]}" now reads "{text}" in {document}, version {new}.'
        )


def _place(words: str, text: str) -> tuple[int, int]:
    """Find the one place at which the words stand. A typed space also matches a line break."""
    places = [
        match.span() for match in re.finditer(r"\s+".join(map(re.escape, re.split(r"\s+", words))), text)
    ]
    if not places:
        raise UsageError(f'"{words}" is not in the document. Type it as it was read, errors included.')
    if len(places) > 1:
        start, end = places[0]
        raise UsageError(
            f'"{words}" stands {len(places)} times in the document. Add the words around it, '
            f"or give its place: the first is --start {start} --end {end}."
        )
    return places[0]
