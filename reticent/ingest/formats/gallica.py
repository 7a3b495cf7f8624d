"""Handles what is particular to the METS of Gallica, the French national library's collection.

Its manifest lists only the pages. A second METS in `toc/` has the articles, and neither names the newspaper.
"""

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from rapidfuzz import fuzz

from reticent.ingest.files import File
from reticent.ingest.pairing.linked_files import resolve
from reticent.ingest.pairing.page_files import PageEntry
from reticent.text.views import fold

_FOLDERS_UP, _LEAST_SIMILARITY = 5, 80


def table_of_contents(manifest: File) -> Path | None:
    """Return the path of the second METS, if the manifest has one beside it."""
    paths = [path for path in manifest.path.parent.glob("[tT][oO][cC]/*.xml") if not path.is_symlink()]
    return paths[0] if len(paths) == 1 and b"mets" in manifest.at(paths[0]).head().lower() else None


def merged_pages(
    cited: list[PageEntry], base: File, every: list[PageEntry], manifest: File
) -> list[PageEntry]:
    """Give the pages `cited` by the table of contents the manifest's numbers and images, and add the rest.

    The references of `cited` start from the folder of `base`, and so do those of the result.
    """

    def rebased(names: Iterable[str]) -> list[str]:
        paths = ((name, resolve(manifest, name)) for name in names)
        return [os.path.relpath(path, base.path.parent) if path else name for name, path in paths]

    uncited = {
        resolve(manifest, entry.texts[0]) or entry.number: replace(
            entry, texts=rebased(entry.texts), images=rebased(entry.images)
        )
        for entry in every
        if entry.texts
    }
    merged = []
    for entry in cited:
        listed = uncited.pop(resolve(base, entry.texts[0]) or 0, None) if entry.texts else None
        merged.append(replace(listed, texts=entry.texts) if listed else entry)
    return [*merged, *uncited.values()]


def publication_from_folder(file: File, masthead: str) -> str | None:
    """Return the name of a folder around the file, such as `La-Fronde`, if the masthead prints that name."""
    names = (re.sub(r"[-_]+", " ", name) for name in file.folders()[:_FOLDERS_UP] if fold(masthead))
    return next((name for name in names if fuzz.ratio(fold(name), fold(masthead)) >= _LEAST_SIMILARITY), None)
