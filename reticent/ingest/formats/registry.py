"""The list of formats, the record that describes one, and the detection of a file's format."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import IO, Any, NamedTuple
from unicodedata import normalize

from reticent.ingest.files.delivered import File, NoDocuments, ReadResult, marked_encoding, printable
from reticent.ingest.pages.page_text import PageText
from reticent.runtime.errors import InputError

MODULES = (
    "mets",
    "iiif",
    "ticket",
    "didl",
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
    "xlsx",
    "xls",
    "parquet",
    "zip",
    "tar",
)
"""Each is a file in `formats/` that defines `FORMAT`. A delivery is read in this order, so a format comes
before those whose files it may claim: manifests, then renditions from the richest down,
then tables, then packages."""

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
"""For each column that must be there, the names that it may have."""
TableRow = tuple[str, dict[str, Any] | InputError]
"""A place, and the row there or what is wrong with it."""
Member = tuple[str, Callable[[], Any] | None]
"""A name in a package, and how to open it if it is a plain file."""


class Unread(InputError):
    """A known format that has no reader."""


class Match(IntEnum):
    """What speaks for a format, the weakest first. Among equals, the first in `MODULES` wins."""

    FALLBACK = auto()
    VAGUE_SUFFIX = auto()
    GUESS = auto()
    SUFFIX = auto()
    CONTENT = auto()
    ROOT = auto()
    LATE_SIGNATURE = auto()
    SIGNATURE = auto()


class FileHead(NamedTuple):
    """A file's first few kilobytes, and the root element if they are markup."""

    file: File
    content: bytes = b""
    text: str = ""
    root: str = ""


@dataclass(frozen=True, slots=True, eq=False)
class FileFormat:
    """How files of one format are recognised and read."""

    # How it is recognised.
    signature: bytes | None = None
    """A pattern for its first bytes."""
    roots: tuple[str, ...] = ()
    """Its root elements, in lower case."""
    probe: Callable[[FileHead], Match | None] = lambda head: None
    suffixes: tuple[str, ...] = ()
    suffix_match: Match | None = Match.SUFFIX
    """None for a binary format: a file that has only its suffix is damaged."""
    other_suffixes: tuple[str, ...] = ()
    """Left out of ids, as `suffixes` are, but no sign of the format."""
    refine: Callable[[File], "FileFormat | None"] = lambda file: None
    """Looks at the whole file, when its turn comes, for a format that its head does not show."""

    # How it is read: by the first of these that it has.
    read: Callable[[File], Iterable[ReadResult]] | None = None
    pages: Callable[[File], list[PageText]] | None = None
    """Also lets a manifest name the file as a page."""
    rows: Callable[[File, Columns], Iterator[TableRow]] | None = None
    """Also lets the file hold questions."""
    members: Callable[[File, IO[bytes]], Iterator[Member]] | None = None

    manifest: bool = False
    """It lists other files as its pages."""
    covers: bool = False
    """Like a manifest, it gives an issue's articles. Their text in another file nearby is a rendition."""
    has_null: bool = False
    """Its rows can tell a blank page from a missing text. A spreadsheet's cannot."""
    sparse: bool = False
    """Its rows leave out the fields that they lack, so an empty one is meant, and kept."""

    def match(self, head: FileHead) -> int:
        if self.signature and re.match(self.signature, head.content, re.DOTALL):
            return Match.SIGNATURE
        if head.root.lower() in self.roots:
            return Match.ROOT
        by_suffix = self.suffix_match if head.file.suffix in self.suffixes else None
        return max(self.probe(head) or 0, by_suffix or 0)


@cache
def formats() -> list[FileFormat]:
    return [import_module(f"{__package__}.{name}").FORMAT for name in MODULES]


def best_match(head: FileHead) -> tuple[FileFormat, int]:
    return max(((format, format.match(head)) for format in formats()), key=lambda found: found[1])


def detect(file: File) -> FileFormat:
    """From how the file begins. Its suffix only decides what its content leaves open."""
    content, suffix = file.head(), file.suffix
    named = next((format for format in formats() if suffix in format.suffixes), None)
    if not named and _OFFICE.fullmatch(suffix):
        raise Unread(f"{file} is in a format that is not read. Save it as text, PDF, CSV, .xlsx or zip.")
    # Markup is ASCII in every encoding but the wide ones, so that is all that is needed of it here.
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
    """`0007.alto.xml.gz` and `0007.tif` are both `0007`. macOS stores accents apart, and others do not."""
    return _format_suffixes().sub("", normalize("NFC", name))


def id_of(path: Path, known: File) -> str:
    """The id that another file of the same delivery has by its path."""

    def within(one: Path) -> str:
        return printable(one.relative_to(known.root).as_posix())

    own = within(known.path)
    return known.id.removesuffix(own if known.id.endswith(own) else stem(own)) + stem(within(path))


def item_name(name: str) -> str:
    """What the renditions of one item share: `almanac.pdf` and `Almanac_djvu.txt` are both `almanac`."""
    return _RENDITION.sub("", stem(name)).casefold()


@cache
def _format_suffixes() -> re.Pattern[str]:
    """Not those of tables, whose rows have their own ids."""
    named_by_file = (format for format in formats() if format.read or not format.rows)
    suffixes = [suffix for format in named_by_file for suffix in (*format.suffixes, *format.other_suffixes)]
    return re.compile(rf"(?<=[^/])(?:{'|'.join(map(re.escape, suffixes))}|\.gz|\.bz2|\.xz)+$", re.IGNORECASE)
