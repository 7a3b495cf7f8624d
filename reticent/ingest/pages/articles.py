"""Makes documents of an issue, or of any file of pages: its articles, then what is left of each page."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import islice
from typing import Any

from reticent.ingest.files import File, Sourced
from reticent.ingest.metadata.stated_dates import read_date
from reticent.ingest.pages.page_text import PageText, WordRange, compose

_DETECTABLE = 50
"""Texts of this many characters have their language detected, which is 98% right on newspaper OCR."""


@dataclass(frozen=True, slots=True)
class Issue:
    """The details that all documents of one issue or file share. Their ids begin with its id."""

    id: str
    publication: str | None = None
    date: str | None = None
    """The date as the delivery wrote it."""
    language: str | None = None
    title: str | None = None
    extra: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Article:
    """A part of an issue: the ranges of words that it has taken, and the details that are its own."""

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
    """Yield a document for each article, and one for each page with words that no article took.

    A blank page gets an empty document. With `alone`, the only page of a file has the issue's id, without a
    page number.
    """
    used: Counter[str] = Counter()
    for page in pages:
        page.put_in_logical_order()
    date_fields = cache(partial(read_date, file))  # An unreadable date is warned of only once.

    def document(part: Article) -> Sourced:
        used[part.id] += 1
        name = part.id + (f"-{used[part.id]}" if used[part.id] > 1 else "")
        date, as_written = date_fields(part.date or issue.date)
        words = (word for page, start, end in part.ranges for word in page.words[start:end])
        size = sum(len(word[1]) for word in islice(words, _DETECTABLE))
        composed = compose(
            f"{issue.id}:{name}" if name else issue.id,
            part.ranges,
            {"kind": part.kind, "source": file.name} | as_written | issue.extra | part.extra,
            language=part.language or (issue.language if size < _DETECTABLE else None),
            date=date,
            publication=issue.publication,
            title=part.title,
        )
        return file.found(composed)

    for article in articles:
        if article.ranges:
            # An article that is only a picture has no words, but still lies on a page.
            worded = [span for span in article.ranges if span.start < span.end]
            yield document(replace(article, ranges=worded or article.ranges[:1]))
    for page in pages:
        if ranges := page.rest() if page.words else [WordRange(page, 0, 0)]:
            name = "" if alone and len(pages) == 1 else f"p{page.number}"
            whole = sum(span.end - span.start for span in ranges) == len(page.words)
            extra = {"page_file": page.source if whole else None}
            yield document(Article(name, "page", ranges, issue.title, extra=extra))
