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
    """Erase a name or a story from documents for good.

    The words leave every version, and are blacked out on the scans.
    """
    from reticent.archive import Archive

    with Archive(archive, config) as opened:
        run = partial(opened.redact, document, words, story=story, start=start, end=end, version=version)
        for one in () if yes else run(dry_run=True):
            typer.echo(_listed(one.document, one.words), err=True)
        confirm(yes, "Erase these words for good?", "A redaction cannot be undone. Add --yes.")
        done = run()
    for one in done:
        if json:
            emit(asdict(one))
            continue
        say(f"Redacted in {_listed(one.document, one.words)}")
        if one.copies:
            say(f"  These words stay in: {', '.join(one.copies)}")


def _listed(id: str, places: tuple[str, ...]) -> str:
    """Make a line of a document's id and the words that go from it, shortened and counted."""

    def short(words: str) -> str:
        return words if len(words) <= 2 * _SHOWN else f"{words[:_SHOWN]} … {words[-_SHOWN:]}"

    counts = Counter(" ".join(words.split()) for words in places)
    found = ", ".join(f'"{short(words)}"' + f" ({n} times)" * (n > 1) for words, n in counts.items())
    return printable(f"{id}: {found or 'only in its details or earlier versions'}")
