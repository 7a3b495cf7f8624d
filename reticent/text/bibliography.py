"""Quotes as scholars take them away: a table, or records for a reference manager."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, fields
from typing import Any, Literal

from reticent.records.citations import Citation
from reticent.records.dates import date_parts, listed_year
from reticent.records.mentions import Mention, Mentions, Occurrence
from reticent.runtime.spreadsheets import csv_text
from reticent.text.views import readable

Format = Literal["csv", "json", "ris"]
MEDIA_TYPES = {"csv": "text/csv", "json": "application/json", "ris": "application/x-research-info-systems"}
CITATION_COLUMNS = [field.name for field in fields(Citation) if field.name != "disputes"]
BYTE_ORDER_MARK = "\ufeff"
"""The mark that starts a CSV file. Without it, Excel reads UTF-8 as a local code page."""
_TITLE_WORDS = 8
_OCCURRENCE_COLUMNS = "before", "match", "after", "match_start", "match_end", "other_reading"


def ris(citation: Citation, archive: str, link: str | None) -> str:
    """Return a citation as one RIS record, with its quote as the note. `archive` is the archive's name."""
    quote = readable(citation.quote)
    tags: Iterable[tuple[str, object]] = (
        ("TY", "NEWS" if citation.publication else "GEN"),
        ("TI", readable(citation.title or "") or f"[{' '.join(quote.split()[:_TITLE_WORDS])} …]"),
        ("T2", citation.publication),
        ("PY", listed_year(citation.date)),
        ("DA", citation.date and _ris_date(citation.date)),
        ("SP", citation.page),
        ("EP", citation.last_page),
        ("LA", citation.language),
        ("AN", citation.document),
        ("DB", archive),
        ("N1", _as_html(quote)),
        ("N1", _as_html(" ".join(word.both_readings() for word in citation.disputes))),
        ("UR", link),
    )
    lines = [f"{tag}  - {' '.join(str(value).split())}" for tag, value in tags if value not in (None, "")]
    return "\r\n".join([*lines, "ER  - ", "", ""])


def _as_html(text: str) -> str:
    """Escape only what HTML would misread. Zotero reads a note as HTML, and other programs as text."""
    return re.sub(r"&(?=[#\w])", "&amp;", text).replace("<", "&lt;")


def _ris_date(date: str) -> str:
    """Give the year, month, day and a remark, which holds what RIS has no form for: a range or a guess."""
    if date_parts(date).first != date:
        return f"{listed_year(date)}///{date.replace('/', ' to ')}"
    return "/".join([*date.split("-"), "", ""][:3]) + "/"


def saved_mentions(
    form: str, counts: Mentions, documents: Iterable[Mention], archive: str, home: str = ""
) -> Iterator[str]:
    """Yield a file of a whole result of `find`, piece by piece, so that one of any size fits in memory.

    CSV has a row and RIS a record for each occurrence. JSON has a hit for each document, which lists its
    occurrences. `home` is the address of the reading room, with which the link of a hit begins.
    """
    if form == "json":
        yield from _json_file(counts, documents, home)
    elif form == "ris":
        yield from (ris(one.cite(each), archive, each.link) for one in documents for each in one.occurrences)
    else:
        columns = ["question", "role", *CITATION_COLUMNS, "matches", "link", *_OCCURRENCE_COLUMNS]
        yield BYTE_ORDER_MARK + (header := csv_text([], columns))
        for one in documents:
            shared = {"question": counts.query, "role": "hit", "matches": len(one.matches)}
            rows = (shared | asdict(one.cite(each)) | _cells(each) for each in one.occurrences)
            yield csv_text(rows, columns).removeprefix(header)


def _cells(one: Occurrence) -> dict[str, object]:
    """Give a line of a concordance, on one line and without line-end hyphens, so that it can be sorted."""
    line = (readable(part).strip() for part in (one.before, one.text, one.after))
    cells = *line, one.start, one.end, one.other_reading, one.link
    return dict(zip((*_OCCURRENCE_COLUMNS, "link"), cells, strict=True))


def _json_file(counts: Mentions, documents: Iterable[Mention], home: str) -> Iterator[str]:
    """Yield the JSON file. The number of occurrences comes last, since only now is a large result read."""
    head = {
        name: value for name, value in counts.to_json().items() if name not in ("documents", "occurrences")
    }
    yield _json(head | {"question": counts.query})[:-1] + ', "hits": ['
    occurrences = 0
    for number, one in enumerate(documents):
        cited, lists = one.citation, one.to_json()
        hit = asdict(cited) | {"text": cited.quote, "score": len(one.matches), "quality": None}
        hit |= {"matches": lists["matches"], "occurrences": lists["occurrences"], "link": cited.link(home)}
        occurrences += len(one.matches)
        yield ",\n" * bool(number) + _json(hit)
    yield f'], "occurrences": {occurrences}}}\n'


def _json(record: Mapping[str, Any]) -> str:
    return json.dumps(record, ensure_ascii=False)
