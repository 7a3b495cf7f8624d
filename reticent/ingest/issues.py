"""An issue, or any file of pages, as documents: its articles, then what is left of each page."""

import hashlib
import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import islice
from typing import Any

from reticent.core.dates import Order, parse_date
from reticent.core.documents import Document
from reticent.core.errors import InputError
from reticent.ingest.files import File, stem
from reticent.ingest.sheets import Run, Sheet, compose

_log = logging.getLogger(__name__)
_DATE = re.compile(r"\b(?:\d{4}-\d\d-\d\d|\d\d?\.\d\d?\.\d{4})(?!\d)")
_NUMBERED = re.compile(r"[\s,]+n[or°º]\.? ?\d+$", re.IGNORECASE)
_ARTICLE = re.compile(
    r"(?:\w+:)?(?:article|artikel|(?:free)?ad|advert\w*|announcement|obituary|(?:death|family)[-_ ]?notice"
    r"|notice|news|editorial|review|letter|chapter|contribution|poem|story)s?"
)
_GENERIC = re.compile(r"[-_. ]?(?:mets|manifest|mit)$", re.IGNORECASE)
_DETECTABLE = 50
"""Characters from which a text's own language is surer than its issue's: 98% right on OCR of newspapers."""


@dataclass(frozen=True, slots=True)
class Issue:
    id: str
    publication: str | None = None
    date: str | None = None
    """As written."""
    language: str | None = None
    title: str | None = None
    extra: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Article:
    id: str
    kind: str
    runs: Sequence[Run]
    title: str | None = None
    language: str | None = None
    date: str | None = None
    extra: dict[str, Any] = field(default_factory=dict)


def documents(
    file: File,
    issue: Issue,
    sheets: Sequence[Sheet],
    articles: Iterable[Article] = (),
    *,
    alone: bool = False,
) -> Iterator[Document]:
    """With `alone`, a single page has the issue's own id."""
    used: Counter[str] = Counter()
    dated = cache(partial(reported_date, file))

    def document(part: Article) -> Document:
        used[part.id] += 1
        name = part.id + (f"-{used[part.id]}" if used[part.id] > 1 else "")
        written = part.date or issue.date
        date = dated(written)
        extra = {"kind": part.kind, "source": file.name, "date_as_written": None if date else written}
        words = (word for sheet, start, end in part.runs for word in sheet.words[start:end])
        size = sum(len(word[1]) for word in islice(words, _DETECTABLE))
        return compose(
            f"{issue.id}:{name}" if name else issue.id,
            part.runs,
            extra | issue.extra | part.extra,
            language=part.language or (issue.language if size < _DETECTABLE else None),
            date=date,
            publication=issue.publication,
            title=part.title,
        )

    for article in articles:
        if article.runs:
            # One that is only a picture has no words, but still a page.
            worded = [run for run in article.runs if run.start < run.end]
            yield document(replace(article, runs=worded or article.runs[:1]))
    for sheet in sheets:
        if runs := sheet.rest() if sheet.words else [Run(sheet, 0, 0)]:
            name = "" if alone and len(sheets) == 1 else f"p{sheet.number}"
            whole = sum(run.end - run.start for run in runs) == len(sheet.words)
            extra = {"page_file": sheet.source if whole else None}
            yield document(Article(name, "page", runs, issue.title, extra=extra))


def is_article(kind: str | None) -> bool:
    return bool(_ARTICLE.fullmatch((kind or "").lower()))


def reported_date(file: File, written: str | None) -> str | None:
    """A date that cannot be read costs an issue its date, not its text."""
    date = catalogued_date(written, file.settings.date_order)
    if written and not date:
        _log.warning(
            '%s: the date "%s" cannot be read, or its day and month could be swapped. It is kept only as '
            "date_as_written. Write it as 1887-03-21, or give --date-order.",
            file,
            written[:80],
        )
    return date


def catalogued_date(written: str | None, order: Order | None = None) -> str | None:
    """In catalogues, dots put the day first."""
    try:
        return parse_date(written, order or ("dmy" if "." in written else None)) if written else None
    except InputError:
        return None


def split_label(label: str | None) -> tuple[str | None, str | None]:
    """The publication and date in a label such as `Evening star, 1916-08-26`."""
    found = _DATE.search(label or "")
    if not (label and found):
        return label or None, None
    name = label[: found.start()].rstrip(" ,:;(-–") or label[found.end() :].lstrip(" ,:;)-–")
    return _NUMBERED.sub("", name) or None, found[0]


def issue_id(file: File, publication: str | None, date: str | None, identifiers: Iterable[str | None]) -> str:
    """From what the issue says of itself, since deliveries use the same file names again and again."""
    names = sorted(set(filter(None, identifiers)))
    day = catalogued_date(date)
    if not names and not (publication and day and len(day) == len("1887-03-21")):
        return file.id
    name = _GENERIC.sub("", stem(file.name)) or day or "issue"
    digest = hashlib.sha256("\n".join([*(names or [publication or ""]), day or ""]).encode()).hexdigest()
    return f"{name}-{digest[:8]}"
