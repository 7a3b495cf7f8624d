"""Staff find the documents that have no date, and date them."""

import threading
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Query
from fastapi.responses import Response
from pydantic import BaseModel

from reticent.server.enquiries import typed_date
from reticent.server.problems import Problem
from reticent.server.responses import TheVisit, Visit
from reticent.server.staff.documents import declined, typed_id

_DOCUMENTS_A_PAGE = 50
_saving = threading.Lock()

router = APIRouter()


class DateForm(BaseModel):
    """A date for a document, as staff typed it."""

    document: str
    date: str = ""
    remove: bool = False
    seen: str = ""
    """The staff's date that the page showed: a colleague may have changed it since."""


@router.get("/undated")
def undated(visit: TheVisit, page: Annotated[int, Query(ge=1, le=2**31)] = 1) -> Response:
    archive, first = visit.room.archive, (page - 1) * _DOCUMENTS_A_PAGE
    ids = archive.index.browsing.undated(range(first, first + _DOCUMENTS_A_PAGE + 1))
    documents = filter(None, (archive.store.document(id, boxes=False) for id in ids[:_DOCUMENTS_A_PAGE]))
    return visit.page(
        "staff/undated", documents=list(documents), page=page, more=len(ids) > _DOCUMENTS_A_PAGE
    )


@router.get("/date")
def date_form(visit: TheVisit, document: str, done: Literal["saved", "removed"] | None = None) -> Response:
    return _page(visit, typed_id(visit, document), done=done)


@router.post("/date")
def set_date(visit: TheVisit, form: Annotated[DateForm, Form()]) -> Response:
    """Save or remove a date, unless a colleague has changed it since the form was shown."""
    archive = visit.room.archive
    try:
        date = None if form.remove else typed_date(form.date, visit.t.language)
    except Problem:
        fault = visit.t("problem.bad_date", text=form.date)
        return _page(visit, form.document, status=422, typed=form.date, fault=fault)
    with _saving, declined():
        if archive.store.versions.staff_date(form.document) not in (form.seen or None, date):
            return _page(visit, form.document, status=409, typed=date, fault=visit.t("dates.overtaken"))
        archive.set_date(form.document, date)
    if not archive.document(form.document):
        return visit.redirect("/staff/withdrawn", done="embargoed")
    return visit.redirect("/staff/date", document=form.document, done="removed" if form.remove else "saved")


def _page(visit: Visit, id: str, **values: Any) -> Response:
    document, given = visit.room.document(id), visit.room.archive.store.versions.staff_date(id)
    plain: dict[str, Any] = {"done": None, "typed": None, "fault": None}
    return visit.page("staff/date", document=document, given=given, **plain | values)
