"""Printing. Text from documents stays text: it is never markup or a terminal command."""

import json
import re
from typing import Any

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_LINE_BREAKERS = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def printable(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text)


def say(text: str = "") -> None:
    print(printable(text), flush=True)


def emit(record: Any) -> None:
    """Print one line of JSON."""
    line = json.dumps(record, ensure_ascii=False, allow_nan=False)
    print(_LINE_BREAKERS.sub(lambda found: f"\\u{ord(found[0]):04x}", line), flush=True)
