"""Quotes as scholars take them away: a table, or records for a reference manager."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict, fields
from typing import Any, Literal

from reticent.records.citations import Citation
from reticent.records.dates import date_parts, listed_year
from reticent.records.mentions import Mention, Mentions
from reticent.runtime.spreadsheets import csv_text

Format = Literal["csv", "json", "ris"]
Link = Callable[[Citation], str | None]
MEDIA_TYPES = {"csv": "text/csv", "json": "application/json", "ris": "application/x-research-info-systems"}
CITATION_COLUMNS = [field.name for field in fields(Citation) if field.name != "disputes"]
BYTE_ORDER_MARK = "\ufeff"
"""Without it, Excel reads UTF-8 as a local code page."""
_TITLE_WORDS = 8


def ris(citation: Citation, archive: str, link: str | None) -> str:
    tags: Iterable[tuple[str, object]] = (
        ("TY", "NEWS" if citation.publication else "GEN"),
        ("TI", citation.title or f"[{' '.join(citation.quote.split()[:_TITLE_WORDS])} …]"),
        ("T2", citation.publication),
        ("PY", listed_year(citation.date)),
        ("DA", citation.date and _ris_date(citation.date)),
        ("SP", citation.page),
        ("EP", citation.last_page),
        ("LA", citation.language),
        ("AN", citation.document),
        ("DB", archive),
        ("N1", citation.quote),
        ("UR", link),
    )
    lines = [f"{tag}  - {' '.join(str(value).split())}" for tag, value in tags if value not in (None, "")]
    return "\r\n".join([*lines, "ER  - ", "", ""])


def _ris_date(date: str) -> str:
    """Year, month, day and a remark, which holds what RIS has no form for: a range or a guess."""
    if date_parts(date).first != date:
        return f"{listed_year(date)}///{date.replace('/', ' to ')}"
    return "/".join([*date.split("-"), "", ""][:3]) + "/"


def saved_mentions(
    form: str, counts: Mentions, documents: Iterable[Mention], archive: str, link: Link = lambda _: None
) -> Iterator[str]:
    """A whole result, piece by piece, so that one of any size fits in memory."""
    if form == "ris":
        yield from (ris(one.citation, archive, link(one.citation)) for one in documents)
    elif form == "csv":
        header = csv_text([], columns := ["question", "role", *CITATION_COLUMNS, "matches", "link"])
        yield BYTE_ORDER_MARK + header
        for one in documents:
            row = asdict(one.citation) | {"matches": len(one.matches), "link": link(one.citation)}
            row |= {"question": counts.query, "role": "hit"}
            yield csv_text([row], columns).removeprefix(header)
    else:
        head = {name: value for name, value in counts.to_json().items() if name != "documents"}
        yield _json(head | {"question": counts.query})[:-1] + ', "hits": ['
        for number, one in enumerate(documents):
            cited, matches = one.citation, one.to_json()["matches"]
            # Saved results have always had `text`, `score` and `quality`.
            hit = {"text": cited.quote, "score": len(matches), "quality": None, "matches": matches}
            yield ",\n" * bool(number) + _json(asdict(cited) | hit | {"link": link(cited)})
        yield "]}\n"


def _json(record: Mapping[str, Any]) -> str:
    return json.dumps(record, ensure_ascii=False)
