"""Unpacks a zip or tar into a scratch folder, which no member can leave."""

import os
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

from reticent.core.errors import InputError
from reticent.ingest.files import UNREADABLE, File, Package, printable
from reticent.ingest.kinds import Kind
from reticent.ingest.outcomes import FileOutcome

_DAMAGED = (*UNREADABLE, zipfile.BadZipFile, tarfile.TarError, RuntimeError, ValueError)
_LEAST_ROOM = 4096
"""What even an empty member takes on disk."""

_Member = tuple[str, Callable[[], Any] | None]
"""A name, and how to open it if it is a plain file."""


def package_of(file: File) -> Package:
    depth = file.package.depth + 1 if file.package else 1
    if depth > file.settings.max_nesting:
        raise InputError(
            f"{file} is a package at depth {depth}, and the limit is {file.settings.max_nesting}. "
            "Unpack it yourself, or raise ingest.max_nesting."
        )
    return Package(str(file), depth, file.allowance())


def unpack(file: File, kind: Kind, package: Package, folder: Path) -> Iterator[FileOutcome]:
    """Yields the members that were left packed."""
    with file.open() as stream, _damage_named(str(file)):
        for name, content in _zipped(stream, package) if kind is Kind.ZIP else _tarred(stream):
            shown = printable(f"{file}/{name}")
            parts = re.split(r"[/\\]", name)
            package.allowance.spend(_LEAST_ROOM, str(file))
            if ".." in parts or not parts[0] or re.fullmatch(r"[A-Za-z]:", parts[0]):
                yield FileOutcome(shown, "failed", f"{shown} would lie outside its package. Pack it again.")
            elif content is None:
                yield FileOutcome(shown, "skipped", "a link or a device, not a file")
            elif failure := _write(content, folder.joinpath(*parts), package):
                yield FileOutcome(shown, "failed", f"{shown} cannot be unpacked: {failure}. Pack it again.")


@contextmanager
def _damage_named(shown: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGED as error:
        raise InputError(f"{shown} is damaged or cut off: {error}. Copy it again.") from error


def _zipped(stream: IO[bytes], package: Package) -> Iterator[_Member]:
    with zipfile.ZipFile(stream) as packed:
        members = [member for member in packed.infolist() if not member.filename.endswith(("/", "\\"))]
        package.allowance.check(sum(member.file_size for member in members), package.shown)
        for member in members:
            link = member.external_attr >> 28 == 0o12
            yield member.filename, None if link else partial(packed.open, member)


def _tarred(stream: IO[bytes]) -> Iterator[_Member]:
    with tarfile.open(fileobj=stream, mode="r:") as packed:
        for member in packed:
            if not member.isdir():
                yield member.name, partial(packed.extractfile, member) if member.isfile() else None


def _write(content: Callable[[], Any], target: Path, package: Package) -> str | None:
    if os.path.lexists(target):
        return "an earlier member has the same name"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with content() as source, target.open("wb") as copy:
            package.allowance.copy(source, copy, package.shown)
    except _DAMAGED as error:
        if os.path.isfile(target):  # noqa: PTH113  (Path.is_file raises for a name that is too long)
            target.unlink()
        return (
            "it needs a password"
            if "password" in str(error)
            else getattr(error, "strerror", None) or str(error)
        )
    return None
