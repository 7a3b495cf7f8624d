"""What the commands that remove text share."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from reticent.cli.output import printable, say
from reticent.runtime.errors import UsageError

if TYPE_CHECKING:
    from reticent.store.removal.register import Removal

Documents = Annotated[list[str], typer.Argument(metavar="DOCUMENT...", help="The documents' ids.")]
Copies = Annotated[
    bool, typer.Option("--copies", help="Also take the text out of other documents that hold it already.")
]
Yes = Annotated[bool, typer.Option("--yes", help="Do not ask first.")]


def confirm(yes: bool, question: str, refusal: str) -> None:
    """Ask at a terminal. Elsewhere, only `--yes` will do."""
    if yes:
        return
    if not sys.stdin.isatty():
        raise UsageError(refusal)
    typer.confirm(printable(question), abort=True, err=True)


def name_copies(copies: Sequence[str], done: str | None) -> None:
    if copies and done:
        say(f"  Its text is also {done} in: {', '.join(copies)}")
    elif copies:
        say(f"  Its text stays in: {', '.join(copies)}")
        say("  To remove it there too, run this again with --copies.")


def subject(removal: "Removal") -> str:
    """Its document, or an embargo's publications and dates."""
    dates = removal.date_from and f"from {removal.date_from}", removal.date_to and f"to {removal.date_to}"
    return removal.document or " ".join(filter(None, [", ".join(removal.publications), *dates]))
