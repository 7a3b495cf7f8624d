"""Lists the file formats, detects a file's format, and takes the formats' suffixes off file names."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import IO, Any, NamedTuple
from unicodedata import normalize

from reticent.ingest.files import File, NoDocuments, ReadResult
from reticent.ingest.files.delivered import marked_encoding, printable
from reticent.ingest.pages.page_text import PageText
from reticent.runtime.errors import InputError

MODULES = (
    "mets",
    "iiif",
    "ticket",
    "delpher",
    "olive",
    "alto",
    "page",
    "hocr",
    "abbyy",
    "djvu",
    "vision",
    "azure",
    "textract",
    "docling",
    "tei",
    "xml",
    "pdf",
    "html",
    "markdown",
    "text",
    "image",
    "json",
    "csv",
    "excel",
    "parquet",
    "packages",
)
"""The files in this folder that define a `FileFormat`, or several.

A delivery is read in this order, so a format comes before those whose files it may claim: first manifests,
then renditions from the richest down, then tables and packages.
"""

_ROOT = re.compile(
    r"(?>\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>)*+<(?:[\w.-]+:)?([\w.-]+)", re.S | re.I
)
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_OFFICE = re.compile(r"\.(?:docx?|od[tsp]|rtf|pptx?|xlsb|epub|pages|numbers|djvu|7z|rar|zst)")
_TECHNICAL = re.compile(
    r"\.(?:md5|sha\d*|sfv|log|css|js|py|sh|bat|ini|cfg|toml|ya?ml|dtd|xsd|xslt?|rng|svg|lock|torrent|sqlite)"
)

_RENDITION = re.compile(
    r"(?<=.)(?:[._-](?:djvu|c?hocr|abbyy|searchtext|text|bw|jp2|images|meta|metadata|dc|mods|mets)"
    r"|\.(?:epub|mobi|docx?|rtf|odt|zip|tar))+$",
    re.IGNORECASE,
)

Columns = Sequence[Sequence[str]]
"""The columns that a table must have. Each is given as the names that it may go by."""
TableRow = tuple[str, dict[str, Any] | InputError]
"""A row's place for messages, and either its cells by column name or the error that it gave."""
Member = tuple[str, Callable[[], Any] | None]
"""A name in a package, and a function that opens it, which is None for a link or a device."""


class UnsupportedFormat(InputError):
    """Raised for a file in a known format that has no reader, such as Word."""


class Match(IntEnum):
    """How strongly a file suggests a format, weakest first. In a tie, the first in `MODULES` wins."""

    FALLBACK = auto()
    VAGUE_SUFFIX = auto()
    GUESS = auto()
    SUFFIX = auto()
    CONTENT = auto()
    ROOT = auto()
    LATE_SIGNATURE = auto()
    SIGNATURE = auto()


class FileHead(NamedTuple):
    """A file's first few kilobytes as bytes and as text, and the name of its root element if it has one."""

    file: File
    content: bytes = b""
    text: str = ""
    root: str = ""


@dataclass(frozen=True, slots=True, eq=False)
class FileFormat:
    """Says how the files of one format are recognised and read."""

    # How it is recognised.
    signature: bytes | None = None
    """A regular expression that matches the file's first bytes."""
    roots: tuple[str, ...] = ()
    """The names of its root elements, in lower case."""
    probe: Callable[[FileHead], Match | None] = lambda head: None
    """Judges a file's head, for a format that has no signature or root element of its own."""
    suffixes: tuple[str, ...] = ()
    suffix_match: Match | None = Match.SUFFIX
    """How much a suffix counts. With None, a file with the suffix but no signature is damaged."""
    other_suffixes: tuple[str, ...] = ()
    """Suffixes that are left out of ids, as `suffixes` are, but do not suggest the format."""
    refine: Callable[[File], "FileFormat | None"] = lambda file: None
    """Looks at the whole file just before it is read, and may return a more exact format."""

    # How it is read. The first of these four functions that a format has is used.
    read: Callable[[File], Iterable[ReadResult]] | None = None
    """Yields the file's documents, its failures and its claims on other files."""
    pages: Callable[[File], list[PageText]] | None = None
    """Returns the file's pages. A manifest can list files of any format that has this."""
    rows: Callable[[File, Columns], Iterator[TableRow]] | None = None
    """Yields the rows of a table. Questions can be read from any format that has this."""
    members: Callable[[File, IO[bytes]], Iterator[Member]] | None = None
    """Lists the contents of a package, which are then read as a folder's would be."""

    manifest: bool = False
    """Whether it lists other files as its pages."""
    has_articles: bool = False
    """Whether it holds an issue's articles, so that a file nearby with their text is a copy."""
    has_null: bool = False
    """Whether its rows can tell a blank page from a missing text, as a spreadsheet's cannot."""
    sparse: bool = False
    """Whether its rows leave out the fields that they lack, so that an empty field is kept."""

    @property
    def is_text(self) -> bool:
        """Whether its documents are named after the file, as those of a table or a package are not."""
        return bool(self.read or self.pages)

    def match(self, head: FileHead) -> int:
        if self.signature and re.match(self.signature, head.content, re.DOTALL):
            return Match.SIGNATURE
        if head.root.lower() in self.roots:
            return Match.ROOT
        by_suffix = self.suffix_match if head.file.suffix in self.suffixes else None
        return max(self.probe(head) or 0, by_suffix or 0)


@cache
def formats() -> list[FileFormat]:
    """Return every format, in the order in which a delivery is read."""
    modules = (import_module(f"{__package__}.{name}") for name in MODULES)
    return [value for module in modules for value in vars(module).values() if isinstance(value, FileFormat)]


def best_match(head: FileHead) -> tuple[FileFormat, int]:
    return max(((format, format.match(head)) for format in formats()), key=lambda found: found[1])


def detect(file: File) -> FileFormat:
    """Return a file's format, judged by how the file begins. The suffix decides only what that leaves open.

    Raises NoDocuments for a file that should be skipped, and InputError for one that is damaged or
    unsupported.
    """
    content, suffix = file.head(), file.suffix
    named = next((format for format in formats() if suffix in format.suffixes), None)
    if not named and _OFFICE.fullmatch(suffix):
        raise UnsupportedFormat(
            f"{file} is in a format that is not read. Save it as text, PDF, CSV, .xlsx or zip."
        )
    # Markup is ASCII in every encoding but UTF-16 and UTF-32, so only those need decoding as themselves.
    wide = marked_encoding(content) or (file.settings.encoding if b"\0" in content else None)
    text = content.decode(wide or "utf-8", errors="replace")
    root = _ROOT.match(text)
    best, match = best_match(FileHead(file, content, text, root[1] if root else ""))
    if match < Match.LATE_SIGNATURE and not named and _TECHNICAL.fullmatch(suffix):
        raise NoDocuments(f"a {suffix} file holds no documents")
    if match >= Match.CONTENT:
        return best
    if named and not named.suffix_match:
        raise InputError(f"{file} is empty or damaged: it is no {suffix} file. Copy it again.")
    if ("\0" in text and not named) or len(_CONTROLS.findall(text)) > len(text) / 50 + 2:
        raise file.misencoded() if named else NoDocuments("not text, nor any format that is read")
    if not named and not text.strip():
        raise NoDocuments("empty")
    return best


def stem(name: str) -> str:
    """Take the formats' suffixes off a name, so that `0007.alto.xml.gz` and `0007.tif` are both `0007`.

    Accents are composed as well, because macOS stores them apart from their letters.
    """
    return _format_suffixes().sub("", normalize("NFC", name))


def id_by_path(path: Path, known: File) -> str:
    """Return the id of the file at `path`, given a `known` file of the same delivery that has its id."""

    def within(one: Path) -> str:
        return printable(one.relative_to(known.root).as_posix())

    own = within(known.path)
    return known.id.removesuffix(own if known.id.endswith(own) else stem(own)) + stem(within(path))


def item_name(name: str) -> str:
    """Return the name that an item's renditions share: `almanac` for `Almanac_djvu.txt`."""
    return _RENDITION.sub("", stem(name)).casefold()


@cache
def _format_suffixes() -> re.Pattern[str]:
    """Match the suffixes that ids leave out. Tables keep theirs, as their rows have their own ids."""
    named_by_file = (format for format in formats() if format.read or not format.rows)
    suffixes = [suffix for format in named_by_file for suffix in (*format.suffixes, *format.other_suffixes)]
    return re.compile(rf"(?<=[^/])(?:{'|'.join(map(re.escape, suffixes))}|\.gz|\.bz2|\.xz)+$", re.IGNORECASE)
