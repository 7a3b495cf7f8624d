"""Exports an archive's corrections as twins: the text as it was ingested, and as staff corrected it."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from reticent.archive import Archive
from reticent.runtime.errors import UsageError
from reticent.store.export import exported


def ocr_records(archive: Archive) -> Iterator[dict[str, Any]]:
    """Yield every document as it was ingested, so that an evaluation searches as much as readers do."""
    versions = archive.store.versions
    for head in versions.heads():
        if not head.withdrawn:
            yield exported(versions.document(head.id, head.source, boxes=False))


def clean_records(archive: Archive) -> Iterator[dict[str, Any]]:
    """Yield each document that has a correction in force, as it now stands."""
    for id in _corrected(archive):
        if document := archive.store.document(id, boxes=False):
            yield exported(document)


SIDES = {"ocr": ocr_records, "clean": clean_records}


def write_twins(archive: Archive, folder: str | Path) -> int:
    """Write an archive's text before and after its corrections, as a corpus for `evaluate`.

    `folder` gets `ocr.jsonl` with every document, and `clean.jsonl` with the corrected ones, whose number is
    returned. Files of those names are never overwritten.
    """
    corrected = _corrected(archive)
    if not corrected:
        raise UsageError(f"{archive.path} has no correction in force, so no twins. Correct a passage first.")
    paths = {Path(folder) / f"{side}.jsonl": records for side, records in SIDES.items()}
    # These are the usual names of a corpus's own files, which may be its only copy.
    if taken := next((path for path in paths if path.exists()), None):
        raise UsageError(f"{taken} exists already. Remove it, or name another folder.")
    Path(folder).mkdir(parents=True, exist_ok=True)
    for path, records in paths.items():
        draft = path.with_suffix(".draft")
        with draft.open("w", encoding="utf-8") as file:
            file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records(archive))
        draft.replace(path)
    return len(corrected)


def _corrected(archive: Archive) -> list[str]:
    return list(dict.fromkeys(one.document for one in archive.corrections() if one.status == "active"))
