"""Unpacks a zip or tar into a scratch folder, and lets no member be written outside it."""

import os
import re
import tarfile
import zipfile
from collections.abc import Callable, Generator
from pathlib import Path
from typing import Any

from reticent.ingest.files import File, FileOutcome
from reticent.ingest.files.delivered import UNREADABLE, Package, printable
from reticent.ingest.formats.registry import FileFormat
from reticent.runtime.errors import InputError

_DAMAGED = (*UNREADABLE, zipfile.BadZipFile, tarfile.TarError, RuntimeError, ValueError)
_LEAST_ROOM = 4096
"""Even an empty member takes this many bytes on disk."""


def unpack(file: File, format: FileFormat, folder: Path) -> Generator[FileOutcome, None, Package]:
    """Write a package's members into `folder`. Yield an outcome for each that is left out."""
    assert format.members
    depth = file.package.depth + 1 if file.package else 1
    if depth > file.settings.max_nesting:
        raise InputError(
            f"{file} is a package at depth {depth}, and the limit is {file.settings.max_nesting}. "
            "Unpack it yourself, or raise ingest.max_nesting."
        )
    package = Package(str(file), depth, file.budget())
    with file.open() as stream, file.reporting("is damaged or cut off: {}. Copy it again.", *_DAMAGED):
        for name, content in format.members(file, stream):
            shown = printable(f"{file}/{name}")
            parts = re.split(r"[/\\]", name)
            package.budget.spend(_LEAST_ROOM, str(file))
            if ".." in parts or not parts[0] or re.fullmatch(r"[A-Za-z]:", parts[0]):
                yield FileOutcome(shown, "failed", f"{shown} would lie outside its package. Pack it again.")
            elif content is None:
                yield FileOutcome(shown, "skipped", "a link or a device, not a file")
            elif failure := _write(content, folder.joinpath(*parts), package):
                yield FileOutcome(shown, "failed", f"{shown} cannot be unpacked: {failure}. Pack it again.")
    return package


def _write(content: Callable[[], Any], target: Path, package: Package) -> str | None:
    """Write one member, and return the reason if that fails."""
    if os.path.lexists(target):
        return "an earlier member has the same name"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with content() as source, target.open("wb") as copy:
            package.budget.copy(source, copy, package.shown)
    except _DAMAGED as error:
        if os.path.isfile(target):  # noqa: PTH113  (Path.is_file raises for a name that is too long)
            target.unlink()
        if "password" in str(error):
            return "it needs a password"
        return getattr(error, "strerror", None) or str(error)
    return None
