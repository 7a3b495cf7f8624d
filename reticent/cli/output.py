"""Prints text and JSON. Text from documents stays text: it is never markup or a terminal command."""

import json
import re
from typing import TYPE_CHECKING, Any

from reticent.runtime.spreadsheets import plain_rows

if TYPE_CHECKING:
    from pandas import DataFrame

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_LINE_BREAKERS = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def printable(text: str) -> str:
    """Replace the characters that a terminal would take for commands, or could not print."""
    return _CONTROLS.sub("\ufffd", text)


def say(text: str = "") -> None:
    """Print a line for people on standard output."""
    print(printable(text), flush=True)


def emit_rows(table: "DataFrame") -> None:
    """Print each row of a table as a line of JSON, with null for what is missing."""
    for row in plain_rows(table):
        emit(row)


def emit(record: Any) -> None:
    """Print one line of JSON."""
    line = json.dumps(record, ensure_ascii=False, allow_nan=False)
    print(_LINE_BREAKERS.sub(lambda found: f"\\u{ord(found[0]):04x}", line), flush=True)
