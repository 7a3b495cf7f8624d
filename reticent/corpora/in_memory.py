"""Lets documents and questions be given in memory. They are written to a file, and read as any other."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from reticent.records.documents import Document
from reticent.runtime.errors import UsageError
from reticent.store.export import exported

Data = str | Path | Iterable[Any]
"""A path; or dictionaries, a DataFrame or `Document`s; or, for documents, a dictionary of texts by id."""


def as_file(data: Data, role: str, folder: Path) -> Path:
    """Return the path of the data, after writing it into `folder` as JSON Lines if it is in memory."""
    if isinstance(data, str | Path):
        return Path(data)
    path = folder / f"{role} in memory.jsonl"
    rows: Iterable[Any] = data
    if hasattr(data, "columns") and hasattr(data, "to_json"):
        rows = json.loads(data.to_json(orient="records", date_format="iso"))
    elif isinstance(data, Mapping):
        rows = ({"id": id, "text": text} for id, text in data.items())
    try:
        lines = (
            json.dumps(exported(row) if isinstance(row, Document) else {**row}, default=_plain)
            for row in rows
        )
        path.write_text("\n".join(lines), "utf-8")
    except TypeError as error:
        raise UsageError(
            f"`{role}` cannot be read ({error}). Give a path, a list of dicts or a DataFrame."
        ) from error
    return path


def several(given: Data | Iterable[Data] | None) -> list[Data]:
    """Return a list of sets of documents, whether one set was given or several."""
    if isinstance(given, str | Path | Mapping) or hasattr(given, "columns"):
        return [given]  # type: ignore[list-item]
    listed = list(given or ())
    rows = any(isinstance(one, Document) or (isinstance(one, Mapping) and "text" in one) for one in listed)
    return [listed] if rows else listed


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)
