"""Markdown, as Docling, Marker, DeepSeek-OCR, Nougat and their like write it.

Only marks that print cannot have are removed. A parser would take "1887." for the number of a list's item,
and OCR's stray asterisks for emphasis, and drop them.
"""

import html
import re
from collections.abc import Iterator

from reticent.ingest.files.delivered import File, ReadResult
from reticent.ingest.formats.registry import FileFormat, FileHead, Match
from reticent.ingest.formats.text import paged, pages_of
from reticent.ingest.metadata.stated_dates import (
    as_written,
    reported_date,
)
from reticent.ingest.pages.page_text import raised_number
from reticent.records.documents import Document

_FRONT = re.compile(r"\A---\n((?:[\w-]+:.*\n|[ \t]+.*\n){1,100})---\n")
_HEADING = re.compile(r"^#{1,6} +(.+)", re.MULTILINE)
_MARKS = [
    (re.compile(pattern, re.MULTILINE | re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"<!--\s*page[ _-]?break\s*-->|^\{[1-9]\d*\}-{20,}$|<--- Page Split --->", "\f"),
        (r"<\|(ref|det)\|>[^<]{0,2000}<\|/\1\|>|<｜[^<>｜]{1,40}｜>|\[MISSING_PAGE_\w+(?::\d+)?\]", ""),
        (r"<sup\b[^<>]{0,200}>((?:[^<]|</?a\b){1,500})</sup>", lambda found: _raised(found[1])),
        (r"^\{0\}-{20,}$|<!--[^>]{0,2000}-->", ""),
        (r"^\[[^\]\n]{1,200}\]: *<?data:.*|data:[\w/+.-]+;base64,[\w+/=]*+", ""),
        (r"!\[[^\]\n]{0,500}\](?:\([^)\n]{0,2000}\)|\[[^\]\n]{0,200}\])", ""),
        (r"\[([^\]\n]{1,500})\]\((?:https?:|#)[^)\n]{0,2000}\)", r"\1"),
        (r"</tr>|<br ?/?>", "\n"),
        (r"</t[dh]>", " "),
        (
            r"</?(?:table|thead|tbody|t[rdh]|img|span|div|su[bp]|figure|figcaption|caption|center|html|body)\b[^<>]{0,2000}>",
            "",
        ),
        (r"</?(?:[biu]|em|strong)>|<a [^<>]{0,2000}>|</a>", ""),
        (r"^\|[ :|-]*+\n|^#{1,6} +", ""),
        (r"\*\*(?=\S)([^*\n]{1,500})\*\*", r"\1"),
        (r"\\([_*#|\[\]$])", r"\1"),
        (r"&(?:amp|lt|gt|quot|nbsp|#x?[0-9a-f]{1,6});", lambda found: html.unescape(found[0])),
        (r"\n{3,}", "\n\n"),
    )
]


def _raised(text: str) -> str:
    return raised_number(re.sub(r"<[^<>]*>", "", text)) or text


def _probe(head: FileHead) -> Match | None:
    """DeepSeek-OCR's output is also saved as `.txt`."""
    marked = re.search(r"(?m)^(?:<--- Page Split --->|<\|ref\|>)", head.text)
    return Match.SUFFIX if marked and head.file.suffix in (".txt", "") else None


def _plain(source: str) -> str:
    text = _FRONT.sub("", source)
    for pattern, replacement in _MARKS:
        text = pattern.sub(replacement, text)
    return text.strip(" \n")


def _read(file: File) -> Iterator[ReadResult]:
    source = file.text()
    front, heading = _FRONT.match(source), _HEADING.search(source[:2000])
    fields = {
        name.lower(): value.strip(" \"'")
        for name, value in re.findall(r"(?m)^(\w+):(.*)", front[1] if front else "")
    }
    title = fields.get("title") or (_plain(heading[1]) if heading else None)
    language, date = fields.get("language") or fields.get("lang"), reported_date(file, fields.get("date"))
    details = language, date, fields.get("publication"), title
    return paged(file, Document(file.id, _plain(source), *details, as_written(fields.get("date"), date)))


FORMAT = FileFormat(
    probe=_probe,
    suffixes=(".md", ".markdown", ".mmd"),
    read=_read,
    pages=lambda file: pages_of(_plain(file.text())),
)
