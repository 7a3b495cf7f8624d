"""Gathers the commands, and turns errors into messages and exit statuses."""

import importlib
import io
import logging
import pkgutil
import sys
from importlib import metadata
from typing import Annotated

import typer

from reticent.cli import commands
from reticent.cli.output import printable
from reticent.runtime import progress
from reticent.runtime.errors import ReticentError, UsageError

_FOR_STAFF = (
    "status reread correct revert corrections disputes settle date withdraw restore delete redact embargo "
    "removals lift draft sample label labels"
)


def _version(asked: bool) -> None:
    if asked:
        print(f"reticent {metadata.version('reticent')}")
        raise typer.Exit


def build() -> typer.Typer:
    """Make the program. Each file in `commands/` gives the command of its name."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

    @app.callback()
    def reticent(
        version: Annotated[
            bool, typer.Option("--version", is_eager=True, callback=_version, help="Print the version.")
        ] = False,
    ) -> None:
        """Answer questions from OCR archives with a quote, or refuse and say why."""

    for module in pkgutil.iter_modules(commands.__path__):
        command = getattr(importlib.import_module(f"{commands.__name__}.{module.name}"), module.name)
        app.command(rich_help_panel="For staff" if module.name in _FOR_STAFF.split() else None)(command)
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
