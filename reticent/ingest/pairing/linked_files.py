"""Finds the files that a file names or shares a name with. Nothing outside the delivery is ever used."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from unicodedata import normalize
from urllib.parse import unquote

from reticent.ingest.files import File
from reticent.ingest.formats.registry import item_name
from reticent.ingest.pairing.format_folders import (
    batch_label,
    belong_together,
    is_format_folder,
    is_text_folder,
)

_REMOTE = re.compile(r"https?://[^/\s]", re.IGNORECASE)
_ELSEWHERE = re.compile(r"/|[A-Za-z][\w+.-]*:|\{\{")
"""The start of an absolute path, an address or a template, which was written for another machine."""
_IMAGE = re.compile(r"\.(?:tiff?|jpe?g|jp2|j2k|png|gif|bmp|webp|p[bgp]m)$", re.IGNORECASE)
_ENDINGS = ("", ".gz", ".bz2", ".xz", ".xml")
"""A page may be compressed after delivery, or saved from an address that has no suffix."""
_FEW = 20


def is_remote(reference: str) -> bool:
    return bool(_REMOTE.match(reference))


def is_image(reference: str) -> bool:
    return bool(_IMAGE.search(reference))


def resolve(file: File, reference: str) -> Path | None:
    """Return the file in the delivery that a reference in `file` leads to, or None.

    A relative path is followed as written. For an address, an absolute path or a folder that is gone, the
    longest end of the path that exists is used. Failing that, the name is looked for in format folders such
    as `alto/`.
    """
    plain = re.sub(r"(?i)^file:(?://(?!/)|(?!/))", "", reference.strip().replace("\\", "/"))
    if is_remote(plain):
        plain = "/" + plain.split("?")[0].split("#")[0].split("/", 3)[-1]
    folder = file.path.parent
    for parts in (spelling.split("/") for spelling in dict.fromkeys([plain, unquote(plain)])):
        if found := _follow(file, folder, parts):
            return found
        # If the named folder exists and lacks the file, a file of that name elsewhere is a different page.
        moved = len(parts) > 1 and ".." not in parts and not os.path.isdir(folder / parts[0])  # noqa: PTH112
        if _ELSEWHERE.match(plain) or moved:
            for start in range(max(1, len(parts) - 8), len(parts)):
                if found := _follow(file, folder, parts[start:]):
                    return found
        if _ELSEWHERE.match(plain) or moved or len(parts) == 1:
            named = batch_label(parts[-2]) if len(parts) > 1 and is_format_folder(parts[-2]) else ""
            folders = _format_folders(folder).items()
            fitting = [inner for inner, own in folders if not (named and own) or own == named]
            below = [_follow(file, inner, parts[-1:]) for inner in fitting]
            if len(there := [path for path in below if path]) == 1:
                return there[0]
    return None


def present(file: File, references: Iterable[str]) -> list[Path]:
    """Return the paths of those references that lead to a file in the delivery."""
    return [path for reference in references if (path := resolve(file, reference))]


def first_present(file: File, references: Iterable[str]) -> Path | None:
    return next(iter(present(file, references)), None)


def is_scan(reference: str) -> bool:
    """Say whether a name is that of an image, a PDF, or the Internet Archive's package of page images."""
    return is_image(reference) or reference.lower().endswith((".pdf", "_jp2.zip", "_jp2.tar", "_images.zip"))


def sidecars(file: File) -> list[Path]:
    """Return the other files with the same item name, beside the file or in a paired format folder."""
    folder = file.path.parent
    folders = [folder, *_companions(folder, "")]
    if folder != file.root and is_text_folder(folder.name):
        own, labels = batch_label(folder.name), _format_folders(folder.parent).values()
        folders += [folder.parent] if belong_together(own, "", labels) else []
        folders += _companions(folder.parent, own)
    name = item_name(file.path.name)
    paths = (inner / found for inner in dict.fromkeys(folders) for found in _listing(inner).get(name, ()))
    return [path for path in paths if path != file.path and _within(file, path)]


def few_neighbours(file: File) -> list[str]:
    """Return the names in a file's folder, or none if they are too many to belong to one item."""
    items = _listing(file.path.parent)
    return [name for names in items.values() for name in names] if len(items) <= _FEW else []


def sidecar_images(file: File) -> list[Path]:
    """Return the images that have the same item name as the file."""
    return [path for path in sidecars(file) if is_image(path.name)]


def image_location(file: File, local: Sequence[Path], references: Sequence[str] = ()) -> str | None:
    """Return where a page's image can be found later: a `local` file, or else a remote reference.

    A file from a package does not count, because its scratch folder is removed after reading.
    """
    if local and not file.package:
        return str(local[0].resolve())
    return next(filter(is_remote, references), None)


def forget_folders() -> None:
    """Empty the caches of folder listings, which may be out of date when a new ingest begins."""
    for cached in _listing, _format_folders, _companions:
        cached.cache_clear()


def _follow(file: File, folder: Path, parts: list[str]) -> Path | None:
    """Follow a path's parts from a folder, ignoring letter case as the systems that make deliveries do."""
    if not parts[0] or len(parts) > 64:
        return None
    path = folder
    for part in parts:
        if part == "..":
            if path == file.root:
                return None
            path = path.parent
        elif part not in ("", "."):
            names = _listing(path).get(item_name(part), [])
            spellings = [_folded(part) + ending for ending in _ENDINGS]
            fitting = [part] if part in names else [name for name in names if _folded(name) in spellings]
            if not fitting:
                return None
            path /= fitting[0]
    return path if _within(file, path) else None


def _folded(name: str) -> str:
    return normalize("NFC", name).casefold()


def _within(file: File, path: Path) -> bool:
    return path.is_file() and path.resolve().is_relative_to(file.root.resolve())


@lru_cache(maxsize=16)
def _listing(folder: Path) -> dict[str, list[str]]:
    """Return the names in a folder, grouped by item name."""
    names = defaultdict(list)
    for name in _names(folder):
        names[item_name(name)].append(name)
    return dict(names)


def _names(folder: Path) -> list[str]:
    try:
        return sorted(path.name for path in folder.iterdir())
    except OSError:
        return []


@lru_cache(maxsize=16)
def _format_folders(folder: Path) -> dict[Path, str]:
    """Return the format folders within a folder, each with its batch label."""
    named = filter(is_format_folder, _names(folder))
    return {folder / name: batch_label(name) for name in named if (folder / name).is_dir()}


@lru_cache(maxsize=16)
def _companions(folder: Path, own: str) -> list[Path]:
    """Return the format folders within a folder that belong with the batch label `own`."""
    labels = set(_format_folders(folder).values())
    return [inner for inner, other in _format_folders(folder).items() if belong_together(own, other, labels)]
