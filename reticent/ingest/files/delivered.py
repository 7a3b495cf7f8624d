"""A delivered file: its name, its bytes and its text, within limits, and what reading it yields."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import tempfile
import zlib
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

from reticent.records.deliveries import FileOutcome, Sourced
from reticent.records.documents import Document
from reticent.runtime.errors import InputError
from reticent.settings.ingest import Ingest

MEGABYTE = 1 << 20
HEAD = 8192
_MOST_LAYERS = 3
_ALWAYS_ALLOWED = 64 * MEGABYTE
"""Small files may pack at any ratio."""
_UNPACKERS: dict[bytes, Callable[..., Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d(?:1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_PACKING = re.compile(r"(?:\.(?:gz|bz2|xz))+$", re.IGNORECASE)
UNREADABLE = (OSError, EOFError, zlib.error, lzma.LZMAError)


@dataclass(frozen=True, slots=True)
class Claim:
    """Another file belongs to the one being read, and is not to be read on its own."""

    path: Path
    failure: str | None = None


ReadResult = Sourced | FileOutcome | Claim


class NoDocuments(InputError):
    """A sound file that holds no documents. It is skipped."""


class UnpackBudget:
    """The bytes that one delivered file may unpack to, with all that is packed within it."""

    def __init__(self, packed: int, settings: Ingest) -> None:
        by_ratio = max(packed * settings.max_unpacked_ratio, _ALWAYS_ALLOWED)
        by_size = int(settings.max_unpacked_gigabytes * 1024 * MEGABYTE)
        self._setting = "max_unpacked_ratio" if by_ratio < by_size else "max_unpacked_gigabytes"
        self._limit = self._left = min(by_ratio, by_size)

    def spend(self, size: int, shown: str) -> None:
        self.check(size, shown)
        self._left -= size

    def check(self, size: int, shown: str) -> None:
        if size > self._left:
            raise InputError(
                f"{shown} unpacks to more than its limit of {self._limit / MEGABYTE:,.0f} MB. "
                f"If it is sound, unpack it yourself or raise ingest.{self._setting}."
            )

    def copy(self, source: IO[bytes], target: IO[bytes], shown: str) -> None:
        while chunk := source.read(MEGABYTE):
            self.spend(len(chunk), shown)
            target.write(chunk)


@dataclass(frozen=True, slots=True)
class Package:
    """The zip or tar that a file was unpacked from."""

    shown: str
    depth: int
    budget: UnpackBudget


@dataclass(frozen=True, slots=True)
class File:
    path: Path
    root: Path
    """The delivery's folder, which no reference may leave."""
    settings: Ingest
    id: str = ""
    package: Package | None = None
    named: bool = False
    """Given by itself, not found in a folder."""
    owner: Callable[[Path], tuple[str, str | None] | None] = lambda path: None
    """Who has claimed a file of the same delivery, and why it failed if it did."""

    def __str__(self) -> str:
        shown = f"{self.package.shown}/{self.path.relative_to(self.root)}" if self.package else str(self.path)
        return printable(shown)

    @property
    def name(self) -> str:
        return printable(_PACKING.sub("", self.path.name))

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()

    def folders(self) -> list[str]:
        """The names of the folders around it, the nearest first. A package counts as one."""
        shown = Path(str(self) if self.package else self.path.absolute())
        return [printable(folder.name) for folder in shown.parents if folder.name]

    def at(self, path: Path) -> "File":
        return replace(self, path=path)

    def found(self, document: Document) -> Sourced:
        return Sourced(document, str(self), str(self))

    def failed(self, reason: object) -> FileOutcome:
        return FileOutcome(str(self), "failed", str(reason))

    @contextmanager
    def reporting(self, message: str, *errors: type[Exception]) -> Iterator[None]:
        """Blame a library's errors on the file. The message has `{}` for the library's own words."""
        try:
            yield
        except InputError:
            raise
        except errors as error:
            raise InputError(f"{self} {message.format(error)}") from error

    def budget(self) -> UnpackBudget:
        return self.package.budget if self.package else UnpackBudget(self.path.stat().st_size, self.settings)

    def head(self) -> bytes:
        with self._stream() as (stream, _):
            return stream.read(HEAD)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The bytes, decompressed and seekable."""
        with self._stream() as (stream, packed):
            if not packed:
                yield stream
                return
            with tempfile.TemporaryFile() as copy:
                self.budget().copy(stream, copy, str(self))
                copy.seek(0)
                yield copy

    def content(self) -> bytes:
        with self.open() as stream:
            self.check_size(stream.seek(0, io.SEEK_END))
            stream.seek(0)
            return stream.read()

    def text(self, declared: str | None = None) -> str:
        content = self.content()
        encoding = self.encoding(content, declared)
        try:
            return io.TextIOWrapper(io.BytesIO(content), encoding).read()
        except UnicodeError as error:
            if declared:
                raise InputError(
                    f"{self} declares the encoding {declared}, and is in another. Correct the declaration."
                ) from error
            raise self.misencoded(encoding) from error
        except LookupError as error:
            raise InputError(f'{self} declares the unknown encoding "{encoding}". Correct that.') from error

    def lines(self) -> Generator[str, None, None]:
        """A file of any length. Each line ends in a line feed alone."""
        limit = self.settings.max_file_megabytes * MEGABYTE
        encoding = self.encoding(self.head())
        with self.open() as stream, io.TextIOWrapper(stream, encoding) as text:
            try:
                while line := text.readline(limit + 1):
                    self.check_size(len(line))
                    yield line
            except UnicodeError as error:
                raise self.misencoded(encoding) from error

    def encoding(self, head: bytes, declared: str | None = None) -> str:
        return marked_encoding(head) or declared or self.settings.encoding or "utf-8"

    def misencoded(self, encoding: str = "utf-8") -> InputError:
        return InputError(
            f"{self} is not {encoding.removesuffix('-sig').upper()} text. Save it as UTF-8, or give "
            "`reticent ingest` its encoding with --encoding (from Windows, often cp1252)."
        )

    def check_size(self, size: int) -> None:
        if size > self.settings.max_file_megabytes * MEGABYTE:
            raise InputError(
                f"{self} is over the limit of {self.settings.max_file_megabytes:,} MB for what is read "
                "whole. Split it, or raise ingest.max_file_megabytes."
            )

    @contextmanager
    def _stream(self) -> Iterator[tuple[IO[Any], bool]]:
        try:
            with self.path.open("rb") as raw:
                stream, depth = raw, 0
                while unpack := _unpacker(stream.peek(16)):
                    if (depth := depth + 1) > _MOST_LAYERS:
                        raise InputError(
                            f"{self} is compressed over {_MOST_LAYERS} times. Unpack it yourself."
                        )
                    stream = unpack(stream)
                yield stream, depth > 0
        except UNREADABLE as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"{self} cannot be read: {cause}. Check the path, or copy it again.") from error


def _unpacker(start: bytes) -> Callable[..., Any] | None:
    return next((way for magic, way in _UNPACKERS.items() if re.match(magic, start)), None)


def marked_encoding(head: bytes) -> str | None:
    """What a byte-order mark declares."""
    return next((name for mark, name in _MARKS.items() if head.startswith(mark)), None)


def printable(name: str) -> str:
    """A file's name may hold bytes that are no text."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")
