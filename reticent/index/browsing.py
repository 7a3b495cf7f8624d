"""An archive by publication, issue, page and story, as a reader leafs through it."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from reticent.index.catalogue import Catalogue, Mark
from reticent.records.dates import is_day
from reticent.records.documents import Document, Page, Span, Story
from reticent.store.folder import Store

_LARGEST_ISSUE = 2000
"""Documents. One that lies beyond so many of its issue is shown as an issue of its own."""
_LAST_NUMBER = re.compile(r"\d+\D*$")


class Sheet(NamedTuple):
    """One page of an issue, and the documents that stand on it."""

    page: Page
    documents: list[Document]


@dataclass(slots=True)
class Issue:
    """The documents that were printed together: one edition of a newspaper, or a pamphlet."""

    documents: list[Document] = field(default_factory=list)
    sheets: list[Sheet] = field(default_factory=list)
    """Its pages, in the order of their numbers."""
    editions: list["Issue"] = field(default_factory=list, repr=False, compare=False)
    """The issues of the same publication and date, itself among them."""
    _known: dict[object, Sheet] = field(default_factory=dict, repr=False, compare=False)

    def sheet_of(self, document: Document, page: Page) -> Sheet | None:
        """Return the sheet that a page of one of its documents is."""
        own = (one for one in self.sheets if any(other.id == document.id for other in one.documents))
        return next((one for one in own if one.page.number == page.number), None)

    def takes(self, document: Document) -> bool:
        """Say whether a document of the same publication and date belongs to this issue.

        Deliveries seldom name the edition. But two editions each have a page 1, and the two pages differ in
        their image or their size, or come from different files.
        """
        last = self.documents[-1]
        if document.extra.get("edition") != last.extra.get("edition"):
            return False
        if not document.publication:
            return _series(document) == _series(last) or not (document.pages or last.pages)
        if "source" in document.extra and _series(document) == _series(last):
            return True
        return not any(
            page.number == sheet.page.number and _differ(document, page, sheet)
            for page in document.pages
            for sheet in self.sheets
        )

    def add(self, document: Document) -> None:
        """Add a document, and put it on the sheets of its pages."""
        self.documents.append(document)
        # Files of one page each are all numbered 1, and without images only their ids tell them apart.
        loose = document.extra.get("kind") == "page" and ":" not in document.id
        for page in {page.number: page for page in document.pages}.values():
            key = (page.number, document.id) if loose and not page.image else _identity(page)
            if key not in self._known:
                self.sheets.append(self._known.setdefault(key, Sheet(page, [])))
            self._known[key].documents.append(document)


class StoryPart(NamedTuple):
    """The part of a story that stands on one page."""

    document: Document
    span: Span
    story: Story
    page: Page | None

    def is_on(self, page: Page) -> bool:
        return self.page is not None and self.page.number == page.number


class Browsing:
    """Lists what an index holds. None stands for no publication, or for no date."""

    def __init__(self, catalogue: Catalogue, mark: Mark, store: Store) -> None:
        self._catalogue, self._store, self._mark = catalogue, store, mark
        self._rows, self._alive = catalogue.database.rows, f"{mark.alive} AND shift = 0"

    def dates(self, publication: str | None) -> list[str | None]:
        """Return the dates of a publication's documents, in order."""
        sql = f"""SELECT DISTINCT date FROM entries WHERE publication IS ? AND {self._alive}
            ORDER BY date NULLS LAST"""
        return [row[0] for row in self._rows(sql, self._name(publication))]

    def date_beside(self, publication: str | None, date: str | None, step: int) -> str | None:
        """Return the publication's next date (`step` 1) or its previous one (-1), if there is one."""
        side, order = (">", "ASC") if step > 0 else ("<", "DESC")
        sql = f"""SELECT date FROM entries WHERE publication IS ? AND date {side} ? AND {self._alive}
            ORDER BY date {order} LIMIT 1"""
        return next((row[0] for row in self._rows(sql, self._name(publication), date)), None)

    def issues(self, publication: str | None, date: str | None, rows: range, prefix: str = "") -> list[Issue]:
        """Return the issues that those `rows` of a publication's documents of one date make.

        The documents are in the order of their first ingest, and without word boxes. With `prefix`, only
        those are taken whose ids begin so.
        """
        sql = f"""SELECT document, version FROM entries WHERE publication IS ?1 AND date IS ?2
            AND document >= ?3 AND document < ?3 || char(1114111) AND {self._alive}
            ORDER BY (SELECT MIN(id) FROM entries AS every WHERE every.document = entries.document)
            LIMIT ?4 OFFSET ?5"""
        found = self._rows(sql, self._name(publication), date, prefix, len(rows), rows.start)
        return issues_among(filter(None, (self._store.document(*row, boxes=False) for row in found)))

    def issue_of(self, document: Document) -> Issue:
        """Return the issue that a document belongs to."""
        # Thousands of unrelated documents may share a year, or the lack of a date.
        dated = is_day(document.date) or (document.publication and document.date)
        prefix = "" if dated else _series(document)
        issues = self.issues(document.publication, document.date, range(_LARGEST_ISSUE), prefix)
        own = (issue for issue in issues if any(one.id == document.id for one in issue.documents))
        return next(own, None) or issues_among([document])[0]

    def story_parts(self, document: Document, within: Span | None = None) -> list[StoryPart]:
        """Divide a document's text, or a span of it, wherever a story or a page begins.

        Only the current version has stories. An earlier one counts as a single story.
        """
        sql = f"""SELECT shift + opens, shift + closes, headline FROM entries
            JOIN stories ON entry = entries.id WHERE document = ? AND version = ? AND {self._mark.alive}
            ORDER BY 1"""
        length, pages, start_of = len(document.text), document.pages, attrgetter("start")
        stories = [Story(*row) for row in self._rows(sql, document.id, document.version)] or [
            Story(0, length)
        ]
        first, last = (within.start, min(within.end, length)) if within else (0, length)
        starts = (start for start in map(start_of, (*stories[1:], *pages[1:])) if first < start < last)
        return [
            StoryPart(
                document,
                Span(start, end),
                stories[max(bisect_right(stories, start, key=start_of) - 1, 0)],
                pages[max(bisect_right(pages, start, key=start_of) - 1, 0)] if pages else None,
            )
            for start, end in pairwise(sorted({first, *starts, last}))
        ]

    def undated(self, rows: range) -> list[str]:
        """Return the ids of the documents that have no date, in their order."""
        sql = f"SELECT document FROM entries WHERE date IS NULL AND {self._alive} ORDER BY 1 LIMIT ? OFFSET ?"
        return [row[0] for row in self._rows(sql, len(rows), rows.start)]

    def _name(self, publication: str | None) -> str | None:
        return publication and self._catalogue.publication(publication)


def issues_among(documents: Iterable[Document]) -> list[Issue]:
    """Group documents of one publication and date into issues. Each joins the latest issue that takes it."""
    issues: list[Issue] = []
    by_series: dict[str, Issue] = {}
    for document in documents:
        likely = by_series.get(_series(document)), *issues[:-4:-1]
        if not (issue := next((one for one in likely if one and one.takes(document)), None)):
            issues.append(issue := Issue(editions=issues))
        issue.add(document)
        by_series[_series(document)] = issue
    for issue in issues:
        issue.sheets.sort(key=lambda sheet: sheet.page.number)
    return issues


def _series(document: Document) -> str:
    """Return what a document's id shares with the other parts of its file, or with the files beside it."""
    file, colon, _ = document.id.rpartition(":")
    return file + colon or _LAST_NUMBER.sub("", document.id)


def _identity(page: Page) -> tuple[object, ...]:
    return page.number, page.image or (page.width, page.height)


def _differ(document: Document, page: Page, sheet: Sheet) -> bool:
    """Say whether a document's page is another than the sheet of the same number."""
    one, other = sorted([_series(document), _series(sheet.documents[-1])], key=len)
    other_file = one.endswith(":") and other.endswith(":") and not other.startswith(one)
    return _identity(page) != _identity(sheet.page) or (other_file and not page.image)
