"""Staff see the disputed names and numbers beside their scans, and settle each with one click."""

import re
from itertools import islice
from typing import Annotated

from fastapi import APIRouter, Form, Query
from fastapi.responses import RedirectResponse, Response

from reticent.records.documents import Span
from reticent.server.enquiries import Place
from reticent.server.excerpts import excerpt
from reticent.server.responses import TheVisit
from reticent.server.scans import scans_of
from reticent.server.staff.documents import declined
from reticent.store.corrections import NothingToCorrect

_WORDS_A_PAGE, _DOCUMENTS_A_PAGE, _WORDS_A_DOCUMENT = 20, 7, 3
_CONTEXT = 80
_OWN_PAGE = re.compile(r"(?:/\w+)+(?:\?.*)?")

router = APIRouter()


class SettlementForm(Place):
    """The form with which staff choose one reading of a disputed word."""

    other: bool
    """Whether the other reading is the right one."""
    then: str = ""
    """The page of this site to return to."""


@router.get("/disputes")
def disputes(
    visit: TheVisit,
    document: str | None = None,
    page: Annotated[int, Query(ge=1, le=10**7)] = 1,
) -> Response:
    """List the most doubtful words of each document, or all of one `document`."""
    archive = visit.room.archive
    if document:
        found = archive.disputes(visit.room.document(document, boxes=False).id)
        listed, rows = list(found), slice((page - 1) * _WORDS_A_PAGE, page * _WORDS_A_PAGE)
        more = any(len(words) > rows.stop for _, words in listed)
    else:
        listed = list(
            islice(archive.disputes(), (page - 1) * _DOCUMENTS_A_PAGE, page * _DOCUMENTS_A_PAGE + 1)
        )
        rows, more = slice(_WORDS_A_DOCUMENT), len(listed) > _DOCUMENTS_A_PAGE
    groups = []
    for one, words in listed[:_DOCUMENTS_A_PAGE]:
        spans = [Span(word.start, word.end) for word in words[rows]]
        shown = [excerpt(archive, one, span, [span], _CONTEXT, scans_of(one, span, span)) for span in spans]
        groups.append((one, len(words), shown))
    return visit.page("staff/disputes", groups=groups, single=document, page=page, more=more)


@router.post("/settle")
def settle(visit: TheVisit, form: Annotated[SettlementForm, Form()]) -> Response:
    """Record the reading that staff chose for a disputed word, and go back to their page."""
    """Settle a dispute, and lead back to the page on which that was done."""
    archive = visit.room.archive
    seen = visit.room.document(form.document, form.version, form.span, boxes=False)
    with declined():
        try:
            archive.settle(form.document, form.start, other=form.other, version=form.version)
        except NothingToCorrect:
            # A double click sends the form twice. A colleague's different decision is still reported.
            text = seen.text[form.start : form.end]
            wanted = {one.other if form.other else text for one in seen.disputes if one[:2] == form.span}
            made = archive.corrections(form.document)
            if not any(one.before == text and one.after in wanted and one.status == "active" for one in made):
                raise
    if _OWN_PAGE.fullmatch(then := form.then.removeprefix(visit.prefix)):
        return RedirectResponse(visit.prefix + then, 303)
    return visit.redirect("/staff/disputes", document=form.document, done="settled")
