"""Writes files so that they survive a killed process and a full disk."""

import json
import os
import uuid
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from reticent.runtime.errors import InputError


def write_atomically(path: Path, content: str | bytes | Iterable[bytes]) -> None:
    """Write a file so that it holds either its old content or all of the new. Text is written as UTF-8."""
    draft = path.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        with draft.open("wb") as file:
            content = content.encode() if isinstance(content, str) else content
            file.writelines([content] if isinstance(content, bytes) else content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)


def write_json(path: Path, record: Any) -> None:
    """Write one JSON value atomically, indented for people to read."""
    write_atomically(path, json.dumps(record, indent=1, allow_nan=False) + "\n")


def json_lines(records: Iterable[Any]) -> str:
    """Return the text of a JSON Lines file that holds these records."""
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


class Journal:
    """Finished steps of long work, one JSON object a line, for one writer at a time.

    A line counts once its line break is written. The next append replaces a torn last line.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._length: int | None = None

    def read(self) -> list[dict[str, Any]]:
        """Return the records of all whole lines."""
        records = []
        for number, line in enumerate(self._whole_lines().splitlines(), 1):
            try:
                records.append(json.loads(line))
            except ValueError as error:
                raise InputError(
                    f"{self.path}, line {number} is damaged. Delete that line, and its work is done again."
                ) from error
        return records

    def append(self, *records: Mapping[str, Any]) -> None:
        """Add records. They are on disk when this returns."""
        line = b"".join(json.dumps(record).encode() + b"\n" for record in records)
        if self._length is None:
            self._length = len(self._whole_lines())
        try:
            with self.path.open("ab") as file:
                file.truncate(self._length)
                file.write(line)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(self.path)) from error
        self._length += len(line)

    def clear(self) -> None:
        self.path.unlink(missing_ok=True)
        self._length = 0

    def _whole_lines(self) -> bytes:
        content = self.path.read_bytes() if self.path.exists() else b""
        return content[: content.rfind(b"\n") + 1]
