"""An issue, or any file of pages, as documents: its articles, then what is left of each page."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import islice
from typing import Any

from reticent.ingest.files.delivered import File, Sourced
from reticent.ingest.formats.registry import stem
from reticent.ingest.metadata.stated_dates import as_written, catalogued_date, is_day, reported_date
from reticent.ingest.pages.page_text import PageText, WordRange, compose
from reticent.records.dates import date_parts

_DATE = re.compile(r"\b(?:\d{4}-\d\d-\d\d|\d\d?\.\d\d?\.\d{4})(?!\d)")
_NUMBERED = re.compile(r"[\s,]+n[or°º]\.? ?\d+$", re.IGNORECASE)
_ARTICLE = re.compile(
    r"(?:\w+:)?(?:article|artikel|(?:free)?ad|advert\w*|announcement|obituary|(?:death|family)[-_ ]?notice"
    r"|notice|news|editorial|review|letter|chapter|contribution|poem|story)s?"
)
_GENERIC = re.compile(r"[-_. ]?(?:mets|manifest|mit)$", re.IGNORECASE)
_PLACEHOLDER = re.compile(
    r"[\[(]?(?:\W*|\w*placeholder\w*|unknown|undefined|untitled(?:[ -](?:article|document|item|ad|\d+))?"
    r"|no title|none|null|n/a|sans titre|ohne titel|unbenannt|zonder titel"
    r"|(?:numéro|nummer|number|n[or°º]\.?) ?\d+)[\])]?"
    r"|\{\{.*\}\}|\$\{.*\}|Microsoft Word - .*",
    re.IGNORECASE,
)
_NUMBERING = r"(?:année|numéro|n[or°º]|tome|série|vol(?:ume)?|[ée]d(?:ition)?|jahrgang|jg|heft|issue|[anst])"
_DESIGNATION = re.compile(
    rf"(?:\b\d{{4}}(?:/\d\d){{0,2}} ?)?\((?:{_NUMBERING}\.? ?\d[^,()]*,? ?)++\)"
    r"|\b\d{4}/\d\d/\d\d\b|^[\d/ -]+$",
    re.IGNORECASE,
)
_LONGEST_TITLE = 500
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
    ranges: Sequence[WordRange]
    title: str | None = None
    language: str | None = None
    date: str | None = None
    extra: dict[str, Any] = field(default_factory=dict)


def issue_documents(
    file: File,
    issue: Issue,
    pages: Sequence[PageText],
    articles: Iterable[Article] = (),
    *,
    alone: bool = False,
) -> Iterator[Sourced]:
    """With `alone`, a single page has the issue's own id."""
    used: Counter[str] = Counter()
    for page in pages:
        page.put_in_logical_order()
    dated = cache(partial(reported_date, file))

    def document(part: Article) -> Sourced:
        used[part.id] += 1
        name = part.id + (f"-{used[part.id]}" if used[part.id] > 1 else "")
        written = part.date or issue.date
        date = dated(written)
        extra = {"kind": part.kind, "source": file.name} | as_written(written, date)
        words = (word for page, start, end in part.ranges for word in page.words[start:end])
        size = sum(len(word[1]) for word in islice(words, _DETECTABLE))
        composed = compose(
            f"{issue.id}:{name}" if name else issue.id,
            part.ranges,
            extra | issue.extra | part.extra,
            language=part.language or (issue.language if size < _DETECTABLE else None),
            date=date,
            publication=issue.publication,
            title=part.title,
        )
        return file.found(composed)

    for article in articles:
        if article.ranges:
            # One that is only a picture has no words, but still a page.
            worded = [span for span in article.ranges if span.start < span.end]
            yield document(replace(article, ranges=worded or article.ranges[:1]))
    for page in pages:
        if ranges := page.rest() if page.words else [WordRange(page, 0, 0)]:
            name = "" if alone and len(pages) == 1 else f"p{page.number}"
            whole = sum(span.end - span.start for span in ranges) == len(page.words)
            extra = {"page_file": page.source if whole else None}
            yield document(Article(name, "page", ranges, issue.title, extra=extra))


def stated(value: str | None) -> str | None:
    """None for what a program leaves where nobody gave a title or a name."""
    return None if value is None or _PLACEHOLDER.fullmatch(value.strip()) else value


def publication_in(label: str | None) -> str | None:
    """A title without its issue's date and number. Nothing is left of "1898/02/14 (Année 2, Numéro 68)"."""
    name = _DESIGNATION.sub("", (label or "")[:_LONGEST_TITLE]) + (label or "")[_LONGEST_TITLE:]
    return stated(name.strip(" ,:;-–")) if name != label else stated(label)


def is_article(kind: str | None) -> bool:
    return bool(_ARTICLE.fullmatch((kind or "").lower()))


def sole_language(codes: Iterable[str | None]) -> str | None:
    distinct = set(codes)
    return distinct.pop() if len(distinct) == 1 else None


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
    first, last, _ = date_parts(catalogued_date(date) or "")
    day = first if first == last else None
    if not names and not (publication and is_day(date)):
        return file.id
    name = _GENERIC.sub("", stem(file.name)) or day or "issue"
    digest = hashlib.sha256("\n".join([*(names or [publication or ""]), day or ""]).encode()).hexdigest()
    return f"{name}-{digest[:8]}"
