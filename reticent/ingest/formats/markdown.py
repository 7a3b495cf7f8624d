"""Reads Markdown, as Docling, Marker, DeepSeek-OCR, Nougat and similar tools write it.

Only marks that cannot occur in print are removed. A Markdown parser would take "1887." for the number of a
list item, and OCR's stray asterisks for emphasis, and would drop them.
"""

import html
import re
from collections.abc import Iterator

from reticent.ingest.files import File, ReadResult
from reticent.ingest.formats.registry import FileFormat, FileHead, Match
from reticent.ingest.formats.text import pages_of, with_pages
from reticent.ingest.metadata.stated_dates import read_date
from reticent.ingest.pages.page_text import raised_number
from reticent.records.documents import Document

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n((?:[\w-]+:.*\n|[ \t]+.*\n){1,100})---[ \t]*\n")
_HEADING = re.compile(r"^#{1,6} +(.+)", re.MULTILINE)
_MARKS = [
    (re.compile(pattern, re.MULTILINE | re.IGNORECASE), replacement)
    for pattern, replacement in (
        # Page breaks, and the tokens that OCR models leave in their output.
        (r"<!--\s*page[ _-]?break\s*-->|^\{[1-9]\d*\}-{20,} *$|<--- Page Split --->", "\f"),
        (r"<\|(ref|det)\|>[^<]{0,2000}<\|/\1\|>|<｜[^<>｜]{1,40}｜>|\[MISSING_PAGE_\w+(?::\d+)?\]", ""),
        (r"<sup\b[^<>]{0,200}>((?:[^<]|</?a\b){1,500})</sup>", lambda match: _raised(match[1])),
        # Comments, images and the addresses of links.
        (r"^\{0\}-{20,} *$|<!--[^>]{0,2000}-->", ""),
        (r"^\[[^\]\n]{1,200}\]: *<?data:.*|data:[\w/+.-]+;base64,[\w+/=]*+", ""),
        (r"!\[[^\]\n]{0,500}\](?:\([^)\n]{0,2000}\)|\[[^\]\n]{0,200}\])", ""),
        (r"\[([^\]\n]{1,500})\]\((?:https?:|#)[^)\n]{0,2000}\)", r"\1"),
        # HTML tables and styling.
        (r"</tr>|<br ?/?>", "\n"),
        (r"</t[dh]>", " "),
        (
            r"</?(?:table|thead|tbody|t[rdh]|img|span|div|su[bp]|figure|figcaption|caption|center|html|body)\b[^<>]{0,2000}>",
            "",
        ),
        (r"</?(?:[biu]|em|strong)>|<a [^<>]{0,2000}>|</a>", ""),
        # Markdown's table rules, heading marks, bold type and escapes.
        (r"^\|[ :|-]*+\n|^#{1,6} +", ""),
        (r"\*\*(?=\S)([^*\n]{1,500})\*\*", r"\1"),
        (r"\\([_*#|\[\]$])", r"\1"),
        (r"&(?:amp|lt|gt|quot|nbsp|#x?[0-9a-f]{1,6});", lambda match: html.unescape(match[0])),
        (r"\n{3,}", "\n\n"),
    )
]


def _raised(text: str) -> str:
    return raised_number(re.sub(r"<[^<>]*>", "", text)) or text


def _probe(head: FileHead) -> Match | None:
    """Recognise DeepSeek-OCR's output by its marks, since it is often saved as `.txt`."""
    marked = re.search(r"(?m)^(?:<--- Page Split --->|<\|ref\|>)", head.text)
    return Match.SUFFIX if marked and head.file.suffix in (".txt", "") else None


def _plain(source: str) -> str:
    """Remove the front matter and the marks, and turn page marks into form feeds."""
    text = _FRONT_MATTER.sub("", source)
    for pattern, replacement in _MARKS:
        text = pattern.sub(replacement, text)
    return text.strip(" \n")


def _read(file: File) -> Iterator[ReadResult]:
    source = file.text()
    front, heading = _FRONT_MATTER.match(source), _HEADING.search(source[:2000])
    pairs = re.findall(r"(?m)^(\w+):(.*)", front[1] if front else "")
    fields = {name.lower(): value.strip(" \"'") for name, value in pairs}
    title = fields.get("title") or (_plain(heading[1]) if heading else None)
    language, publication = fields.get("language") or fields.get("lang"), fields.get("publication")
    date, as_written = read_date(file, fields.get("date"))
    return with_pages(file, Document(file.id, _plain(source), language, date, publication, title, as_written))


FORMAT = FileFormat(
    probe=_probe,
    suffixes=(".md", ".markdown", ".mmd"),
    read=_read,
    pages=lambda file: pages_of(_plain(file.text())),
)
