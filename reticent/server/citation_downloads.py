"""A page's quotes as a download."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from fastapi.responses import Response

from reticent.records.citations import Citation
from reticent.runtime.spreadsheets import csv_text
from reticent.server.responses import Visit, download
from reticent.text.bibliography import BYTE_ORDER_MARK, CITATION_COLUMNS, MEDIA_TYPES, Format, ris


def saved(
    visit: Visit,
    form: Format,
    record: Mapping[str, Any],
    citations: Mapping[str, Sequence[Citation]],
    **constants: Any,
) -> Response:
    """Send citations as a file. In JSON that is `record`.

    CSV has a row for each citation, with its role (its key in `citations`) and the `constants`.
    """
    cited = [(role, citation) for role, some in citations.items() for citation in some]
    if form == "json":
        text = json.dumps(record, ensure_ascii=False, indent=2)
    elif form == "ris":
        text = "".join(ris(one, visit.title, visit.stable_link(one)) for _, one in cited)
    else:
        rows = [
            constants
            | {"role": role, **asdict(one), "link": visit.stable_link(one)}
            | {"disputes": " ".join(word.both_readings() for word in one.disputes)}
            for role, one in cited
        ]
        columns = [*constants, "role", *CITATION_COLUMNS, "link", "disputes"]
        text = BYTE_ORDER_MARK + csv_text(rows or [constants], columns)
    return download(f"reticent.{form}", [text], MEDIA_TYPES[form])
