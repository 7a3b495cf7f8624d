"""A gathering as a historian takes it away: a table, references, or a dossier to print.

It stands among the pages because it shares their templates and translations. It needs no running server.
"""

import json
from collections.abc import Iterator
from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import Any, Literal, get_args

from jinja2 import Environment, PackageLoader, StrictUndefined

from reticent.records.gathering import Gathering
from reticent.runtime.errors import UsageError
from reticent.runtime.files import write_atomically
from reticent.runtime.spreadsheets import csv_text
from reticent.server.translations import Wording, direction, wording
from reticent.text.bibliography import BYTE_ORDER_MARK, CITATION_COLUMNS, ris

Form = Literal["csv", "html", "json", "ris"]
_ROW_COLUMNS = "question", "row", "role", "answer", "marked", "confidence", "group"
_COLUMNS = *_ROW_COLUMNS, *CITATION_COLUMNS, "link", "note"
_TEMPLATES = Environment(loader=PackageLoader("reticent.server"), autoescape=True, undefined=StrictUndefined)


def save_gathering(gathering: Gathering, path: str | Path, archive: str = "") -> None:
    """Write a gathering to a file that ends in `.csv`, `.ris`, `.json`, or `.html` for a printable dossier.

    `archive` is the name under which the archive is cited.
    """
    text = saved(gathering, form_of(Path(path)), archive, wording("en"))
    write_atomically(Path(path), text.encode(errors="replace"))


def form_of(path: Path) -> Any:
    """Give the form that a file's name asks for, or raise `UsageError`."""
    if (form := path.suffix.lower()[1:]) not in get_args(Form):
        raise UsageError(f"{path} is of no known kind. Give a file that ends in .csv, .ris, .json or .html.")
    return form


def saved(gathering: Gathering, form: Form, archive: str, t: Wording) -> str:
    """Give the text of a saved gathering. A table and a dossier also say how much was read."""
    if form == "json":
        return json.dumps(gathering.to_json(), ensure_ascii=False, indent=2)
    if form == "csv":
        shared = {"question": gathering.question, "note": " ".join(extent(gathering, t))}
        return BYTE_ORDER_MARK + csv_text([shared | row for row in _rows(gathering)] or [shared], _COLUMNS)
    if form == "ris":
        cited = dict.fromkeys(one for item in gathering.items for one in item.citations + item.reprints)
        return "".join(ris(one, archive, gathering.link(one)) for one in cited)
    values = {"archive": archive, "today": date.today().isoformat(), "extent": extent(gathering, t)}
    return _TEMPLATES.get_template("dossier.html").render(
        gathering=gathering, t=t, direction=direction, **values
    )


def extent(gathering: Gathering, t: Wording) -> list[str]:
    """Say in sentences how much was read and left, and that the rows may not be all there is."""
    said = [t("gather.read", n=gathering.read)]
    for name in ("mentions", "left", "mentions_left", "omitted", "rejected"):
        if count := getattr(gathering, name):
            said.append(t(f"gather.{name}", n=count))
    if gathering.offered:
        said.append(t("gather.offered", spellings=", ".join(gathering.offered)))
    if gathering.searched.undated:
        said.append(t("facts.undated", n=gathering.searched.undated))
    return [*said, t(f"gather.{gathering.stopped}"), t("gather.incomplete")]


def _rows(gathering: Gathering) -> Iterator[dict[str, Any]]:
    """Give a line of the table for each quote and each reprint. Those of one item share their `row`."""
    for number, item in enumerate(gathering.items, 1):
        shared = {
            "row": number,
            "answer": item.answer,
            "confidence": round(item.confidence, 2),
            "group": item.group,
        }
        for role, citations in ("quote", item.citations), ("reprint", item.reprints):
            for one in citations:
                marked = " | ".join(text for text, is_marked in item.parts(one) if is_marked)
                yield shared | asdict(one) | {"role": role, "marked": marked, "link": gathering.link(one)}
