"""Gathers the commands, and turns errors into messages and exit statuses."""

import importlib
import io
import logging
import sys
from importlib import metadata
from typing import Annotated

import typer

from reticent.cli.output import printable
from reticent.runtime import progress
from reticent.runtime.errors import ReticentError, UsageError

GROUPS = {
    "Start here": "demo ingest status serve",
    "Ask and find": "ask find gather search",
    "Improve the text": "reread disputes settle correct corrections revert date",
    "Remove text": "withdraw restore embargo delete redact removals lift",
    "Learn the error rate": "sample label labels draft calibrate",
    "Maintain and connect": "check export bundle mcp",
    "Evaluate and compare": "evaluate rescore compare sweep curve corpus twins fit",
}
"""Every command, under its heading in the help. Each is the function of that name in `commands/NAME.py`."""


def _version(asked: bool) -> None:
    if asked:
        print(f"reticent {metadata.version('reticent')}")
        raise typer.Exit


def build() -> typer.Typer:
    """Make the program. Its commands are those of `GROUPS`, in that order."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

    @app.callback()
    def reticent(
        version: Annotated[
            bool, typer.Option("--version", is_eager=True, callback=_version, help="Print the version.")
        ] = False,
    ) -> None:
        """Answer questions from OCR archives with a quote, or refuse and say why.

        `reticent COMMAND --help` explains a command.
        """

    for group, names in GROUPS.items():
        for name in names.split():
            module = importlib.import_module(f"reticent.cli.commands.{name}")
            app.command(rich_help_panel=group)(getattr(module, name))
    return app


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # What goes to a file or a pipe is UTF-8. A terminal keeps its own encoding.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
    progress.show()
    notices = logging.getLogger("reticent")
    notices.addHandler(logging.StreamHandler())
    notices.setLevel(logging.INFO)
    notices.propagate = False
    try:
        build()(prog_name="reticent")
    except ReticentError as error:
        print(printable(f"Error: {error}"), file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        print(printable(f"Error: {error}. Put that right, then run the command again."), file=sys.stderr)
        sys.exit(1)
