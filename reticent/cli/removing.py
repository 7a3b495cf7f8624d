"""What the commands that remove text share."""

import sys
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from reticent.cli.output import emit, printable, say
from reticent.runtime.errors import UsageError

if TYPE_CHECKING:
    from reticent.store.removal.register import Removal

Documents = Annotated[list[str], typer.Argument(metavar="DOCUMENT...", help="The documents' ids.")]
Copies = Annotated[
    bool, typer.Option("--copies", help="Also take the text out of other documents that hold it already.")
]
Yes = Annotated[bool, typer.Option("--yes", help="Do not ask first.")]


def confirm(yes: bool, question: str, refusal: str) -> None:
    """Ask the question at a terminal, unless `yes` is given. Without a terminal, raise the `refusal`."""
    if yes:
        return
    if not sys.stdin.isatty():
        raise UsageError(refusal)
    typer.confirm(printable(question), abort=True, err=True)


def report_removed(found: Mapping[str, Sequence[str]], *, erased: bool, copies: bool, json: bool) -> None:
    """Print each document that was withdrawn or erased, with the other documents that hold its text."""
    done = "erased" if erased else "withdrawn"
    for id, others in found.items():
        if json:
            emit({"document": id, "deleted" if erased else "withdrawn": True, "copies": others})
            continue
        say(f"{id} is {done}.")
        if others and copies:
            say(f"  Its text is also {done} in: {', '.join(others)}")
        elif others:
            say(f"  Its text stays in: {', '.join(others)}")
            say("  To remove it there too, run this again with --copies.")


def subject(removal: "Removal") -> str:
    """Name what a removal is about: its document, or an embargo's publications and dates."""
    dates = removal.date_from and f"from {removal.date_from}", removal.date_to and f"to {removal.date_to}"
    return removal.document or " ".join(filter(None, [", ".join(removal.publications), *dates]))
