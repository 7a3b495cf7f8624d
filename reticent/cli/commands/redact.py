"""`reticent redact`."""

from collections import Counter
from dataclasses import asdict
from functools import partial
from typing import Annotated

import typer

from reticent.cli.options import ArchivePath, Config, Json
from reticent.cli.output import emit, printable, say
from reticent.cli.removing import Documents, Yes, confirm

_SHOWN = 70


def redact(
    archive: ArchivePath,
    document: Documents,
    words: Annotated[
        str | None,
        typer.Option("--words", metavar="WORDS", help="A name or other words, wherever they stand."),
    ] = None,
    story: Annotated[
        str | None, typer.Option(metavar="WORDS", help="Or the story that holds these words.")
    ] = None,
    start: Annotated[int | None, typer.Option(metavar="N", help="Or a place: where it starts.")] = None,
    end: Annotated[int | None, typer.Option(metavar="N", help="Where it ends.")] = None,
    version: Annotated[
        int | None, typer.Option(metavar="N", help="The version that has that place, if not the latest.")
    ] = None,
    yes: Yes = False,
    config: Config = None,
    json: Json = False,
) -> None:
    """Erase a name or a story from documents for good, in all versions and on their scans."""
    from reticent.archive import Archive
    from reticent.index.analysis import stories_in
    from reticent.store.removal.redactions import Part, latest_words

    with Archive(archive, config) as opened:
        for id in () if yes else document:
            places = Part(words, story, start, end, version).places(
                opened.store, partial(stories_in, opened.settings), id
            )
            typer.echo(_listed(id, latest_words(opened.store, id, places)), err=True)
        confirm(yes, "Erase these words for good?", "A redaction cannot be undone. Add --yes.")
        done = opened.redact(document, words, story=story, start=start, end=end, version=version)
    for one in done:
        if json:
            emit(asdict(one))
            continue
        say(f"Redacted in {_listed(one.document, one.words)}")
        if one.copies:
            say(f"  These words stay in: {', '.join(one.copies)}")


def _listed(id: str, places: tuple[str, ...]) -> str:
    def short(words: str) -> str:
        return words if len(words) <= 2 * _SHOWN else f"{words[:_SHOWN]} … {words[-_SHOWN:]}"

    counts = Counter(" ".join(words.split()) for words in places)
    found = ", ".join(f'"{short(words)}"' + f" ({n} times)" * (n > 1) for words, n in counts.items())
    return printable(f"{id}: {found or 'only in its details or earlier versions'}")
