"""Quotes as scholars take them away: a table, or records for a reference manager."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, fields
from typing import Any, Literal

from fastapi.responses import Response

from reticent.core.answers import Citation
from reticent.core.spreadsheets import csv_text
from reticent.server.replies import Visit, download, one_line

Format = Literal["csv", "json", "ris"]


def saved(
    visit: Visit,
    form: Format,
    record: Mapping[str, Any],
    citations: Mapping[str, Sequence[Citation]],
    **constants: Any,
) -> Response:
    """`record` is the JSON. The table has a row for each citation, under its role, with the `constants`."""
    if form == "json":
        return download("reticent.json", json.dumps(record, ensure_ascii=False, indent=2), "application/json")
    cited = [(role, citation) for role, some in citations.items() for citation in some]
    if form == "ris":
        records = "".join(_ris(visit, citation) for _, citation in cited)
        return download("reticent.ris", records, "application/x-research-info-systems")
    rows = [constants | {"role": role, **asdict(one), "link": visit.stable_link(one)} for role, one in cited]
    columns = [*constants, "role", *(field.name for field in fields(Citation)), "link"]
    # Without the byte order mark, Excel reads UTF-8 as a local code page.
    return download("reticent.csv", "\ufeff" + csv_text(rows or [constants], columns), "text/csv")


def _ris(visit: Visit, citation: Citation) -> str:
    year, month, day = [*(citation.date or "").split("-"), "", ""][:3]
    tags: Iterable[tuple[str, object]] = (
        ("TY", "NEWS" if citation.publication else "GEN"),
        ("TI", citation.title or citation.document),
        ("T2", citation.publication),
        ("PY", year),
        ("DA", year and f"{year}/{month}/{day}/"),
        ("SP", citation.page),
        ("LA", citation.language),
        ("AN", citation.document),
        ("DB", visit.room.title),
        ("N1", citation.quote),
        ("UR", visit.stable_link(citation)),
    )
    lines = [f"{tag}  - {one_line(str(value))}" for tag, value in tags if value not in (None, "")]
    return "\r\n".join([*lines, "ER  - ", "", ""])
