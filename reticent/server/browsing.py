"""The pages that lead from a publication to its calendar, and on to an issue."""

import calendar
from collections import Counter
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import Response

from reticent.records.dates import is_day, listed_year
from reticent.server.problems import Problem
from reticent.server.responses import TheVisit

_PUBLICATIONS, _DOCUMENTS, _FRONT_PAGES = 200, 1000, 60
"""How many of each one page shows."""
Number = Annotated[int, Query(ge=1, le=10**7)]
router = APIRouter(include_in_schema=False)


@router.get("/browse")
def publications(visit: TheVisit, page: Number = 1) -> Response:
    statistics = visit.room.archive.statistics()
    counts: list[tuple[str | None, int]] = [
        *sorted(statistics.publications.items(), key=lambda one: one[0].casefold())
    ]
    if others := statistics.documents - sum(statistics.publications.values()):
        counts.append((None, others))
    listed = counts[(page - 1) * _PUBLICATIONS : page * _PUBLICATIONS]
    return visit.page("browse", listed=listed, page=page, more=len(counts) > page * _PUBLICATIONS)


@router.get("/calendar")
def year_of_issues(visit: TheVisit, name: str = "", year: str = "") -> Response:
    """Show the days of one year on which a publication appeared, and their front pages if they are few."""
    browsing = visit.room.archive.index.browsing
    dates = browsing.dates(name or None)
    years = Counter(sorted(listed_year(date) for date in dates if date))
    if not dates or (year and year not in years):
        raise Problem(404, "no_page")
    year = year or min(years, default="")
    days = sorted(date for date in dates if date and date.startswith(year) and is_day(date))
    months = {day[:7]: calendar.Calendar().monthdayscalendar(int(year), int(day[5:7])) for day in days}
    vague = [date for date in dates if date not in days and listed_year(date) in (year, "")]
    # A publication with few issues shows them all, whatever their year.
    few = next((some for some in (dates, days) if len(some) <= _FRONT_PAGES), [])
    fronts = [issue for date in few for issue in browsing.issues(name or None, date, range(1))]
    return visit.page(
        "calendar", name=name, years=years, year=year, months=months, days=days, vague=vague, fronts=fronts
    )


@router.get("/issue")
def issue(
    visit: TheVisit,
    document: str = "",
    name: str = "",
    date: str = "",
    page: Number = 1,
    edition: Annotated[int | None, Query(ge=-1, le=0)] = None,
    viewer: bool = False,
) -> Response:
    """Show the issue that holds a `document`, or else the issues of a publication's `date`.

    Of several, `edition` 0 chooses the first and -1 the last. With `viewer`, go on to its first page.
    """
    browsing, rows = visit.room.archive.index.browsing, range((page - 1) * _DOCUMENTS, page * _DOCUMENTS)
    if document:
        issues = [browsing.issue_of(visit.room.document(document))]
    elif not (issues := browsing.issues(name or None, date or None, rows)):
        raise Problem(404, "no_page")
    more = not document and bool(browsing.issues(name or None, date or None, range(rows.stop, rows.stop + 1)))
    if len(issues) > 1 and edition is None:
        return visit.page("editions", issues=issues, page=page, more=more)
    chosen = issues[edition or 0]
    if viewer and chosen.sheets and not (first := chosen.sheets[0]).page.covered:
        return visit.redirect("/page", document=first.documents[0].id, number=first.page.number)
    return visit.page("issue", issue=chosen, page=page, more=more)
