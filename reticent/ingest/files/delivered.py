"""A delivered file, whose bytes and text are read within limits of size, and what reading it yields."""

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
"""A file may unpack to this size whatever its compression ratio."""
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
    """A reader's notice that another file belongs to the one being read, and must not be read on its own."""

    path: Path
    failure: str | None = None
    """Why the other file could not be read, if it could not."""


ReadResult = Sourced | FileOutcome | Claim


class NoDocuments(InputError):
    """Raised for an undamaged file that holds no documents. The file is skipped, and does not fail."""


class UnpackBudget:
    """Limits the bytes that one delivered file may unpack to, including the packages within it."""

    def __init__(self, packed: int, settings: Ingest) -> None:
        by_ratio = max(packed * settings.max_unpacked_ratio, _ALWAYS_ALLOWED)
        by_size = int(settings.max_unpacked_gigabytes * 1024 * MEGABYTE)
        self._setting = "max_unpacked_ratio" if by_ratio < by_size else "max_unpacked_gigabytes"
        self._limit = self._left = min(by_ratio, by_size)

    def spend(self, size: int, shown: str) -> None:
        self.check(size, shown)
        self._left -= size

    def check(self, size: int, shown: str) -> None:
        """Raise InputError if `size` more bytes would pass the limit. `shown` names the file."""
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
    """The zip, tar or IIIF address that a file came from, with its name for messages and its depth."""

    shown: str
    depth: int
    budget: UnpackBudget


@dataclass(frozen=True, slots=True)
class File:
    """A file of a delivery. It is decompressed as it is read, and `str(file)` names it for messages."""

    path: Path
    root: Path
    """The top folder of the delivery. No reference is followed out of it."""
    settings: Ingest
    id: str = ""
    """The id of its document, or the start of its documents' ids. It is set when its turn comes."""
    package: Package | None = None
    named: bool = False
    """Whether the user named this very file, as opposed to a folder that holds it."""
    owner: Callable[[Path], tuple[str, str | None] | None] = lambda path: None
    """Looks up another file of the delivery, and gives the file that claimed it and any failure."""

    def __str__(self) -> str:
        shown = f"{self.package.shown}/{self.path.relative_to(self.root)}" if self.package else str(self.path)
        return printable(shown)

    @property
    def name(self) -> str:
        """Its name without a suffix of compression, such as `.gz`."""
        return printable(_PACKING.sub("", self.path.name))

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()

    def folders(self) -> list[str]:
        """Return the names of the folders around it, the nearest first. A package counts as a folder."""
        shown = Path(str(self) if self.package else self.path.absolute())
        return [printable(folder.name) for folder in shown.parents if folder.name]

    def at(self, path: Path) -> "File":
        """Return another file of the same delivery."""
        return replace(self, path=path)

    def found(self, document: Document) -> Sourced:
        """Wrap a document that was read from this file as a result."""
        return Sourced(document, str(self), str(self))

    def failed(self, reason: object) -> FileOutcome:
        return FileOutcome(str(self), "failed", str(reason))

    @contextmanager
    def reporting(self, message: str, *errors: type[Exception]) -> Iterator[None]:
        """Turn a library's `errors` into an InputError on this file. `{}` in the message is the error."""
        try:
            yield
        except InputError:
            raise
        except errors as error:
            raise InputError(f"{self} {message.format(error)}") from error

    def budget(self) -> UnpackBudget:
        """Return the limit on unpacking, which all the files from one package share."""
        return self.package.budget if self.package else UnpackBudget(self.path.stat().st_size, self.settings)

    def head(self) -> bytes:
        """Return the first few kilobytes, from which the format is detected."""
        with self._stream() as (stream, _):
            return stream.read(HEAD)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """Open the decompressed bytes as a seekable stream."""
        with self._stream() as (stream, packed):
            if not packed:
                yield stream
                return
            with tempfile.TemporaryFile() as copy:
                self.budget().copy(stream, copy, str(self))
                copy.seek(0)
                yield copy

    def content(self) -> bytes:
        """Return all the decompressed bytes, or raise InputError if they are over the limit of size."""
        with self.open() as stream:
            self.check_size(stream.seek(0, io.SEEK_END))
            stream.seek(0)
            return stream.read()

    def text(self, declared: str | None = None) -> str:
        """Decode the whole file. `declared` is the encoding that its markup states, if any."""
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
        """Yield the lines of a file of any length. Every kind of line ending becomes a line feed."""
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
        """Choose the encoding by the byte-order mark, the declaration or the setting, in that order."""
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
        """Open the bytes through any layers of compression, and say whether there were any."""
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
    """Return the encoding that a byte-order mark at the start of the bytes stands for."""
    return next((name for mark, name in _MARKS.items() if head.startswith(mark)), None)


def printable(name: str) -> str:
    """Escape the bytes of a file name that are not valid text, so that it can be printed and stored."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")
