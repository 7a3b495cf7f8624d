"""Staff look after the archive: its state, corrections and withdrawals."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Query
from fastapi.responses import Response

from reticent.core.errors import UsageError
from reticent.corpora.corrected import SIDES
from reticent.server.enquiries import Place
from reticent.server.excerpts import excerpt, image_origins
from reticent.server.problems import Problem
from reticent.server.replies import TheVisit, Visit, json_lines
from reticent.server.scans import scans_of
from reticent.server.standing import calibration_standing
from reticent.store.corrections import Correction
from reticent.store.merging import Difference

_CORRECTIONS_A_PAGE = 50
_CONTEXT = 300

router = APIRouter()


class CorrectionForm(Place):
    text: str = ""
    note: str = ""


@router.get("/status")
def status(visit: TheVisit) -> Response:
    archive = visit.room.archive
    return visit.page(
        "staff/status",
        statistics=archive.statistics(),
        calibration=archive.calibration,
        stored=archive.store.calibration(),
        standing=calibration_standing(archive),
    )


@router.get("/document")
def find(visit: TheVisit, document: str) -> Response:
    found = visit.room.document(document)
    return visit.redirect(
        "/quote", document=found.id, version=found.version, start=0, end=min(len(found.text), 600)
    )


@router.get("/correct")
def correction_form(visit: TheVisit, place: Annotated[Place, Query()]) -> Response:
    return _correction_page(visit, place, text=None, note="", error=None)


@router.post("/correct")
def correct(visit: TheVisit, form: Annotated[CorrectionForm, Form()]) -> Response:
    before = visit.room.document(form.document, form.version, form.span).text[form.start : form.end]
    # Browsers send every line break as CR LF, which would otherwise count as a correction.
    text = form.text if "\r\n" in before else form.text.replace("\r\n", "\n")
    try:
        visit.room.archive.correct(
            form.document, form.start, form.end, text, version=form.version, note=form.note
        )
    except UsageError as error:
        return _correction_page(visit, form, status=422, text=text, note=form.note, error=error)
    return visit.redirect("/staff/corrections", done="corrected")


@router.get("/corrections")
def corrections(
    visit: TheVisit,
    page: Annotated[int, Query(ge=1)] = 1,
    done: Literal["corrected", "reverted"] | None = None,
) -> Response:
    rest = visit.room.archive.corrections()[::-1][(page - 1) * _CORRECTIONS_A_PAGE :]
    older = page + 1 if len(rest) > _CORRECTIONS_A_PAGE else None
    shown = [(correction, list(_edits(correction))) for correction in rest[:_CORRECTIONS_A_PAGE]]
    return visit.page("staff/corrections", corrections=shown, older=older, done=done)


@router.get("/twins/{side}.jsonl")
def twins(visit: TheVisit, side: Literal["ocr", "clean"]) -> Response:
    return json_lines(f"{side}.jsonl", SIDES[side](visit.room.archive))


@router.post("/revert")
def revert(visit: TheVisit, correction: Annotated[int, Form()]) -> Response:
    with declined():
        visit.room.archive.revert(correction)
    return visit.redirect("/staff/corrections", done="reverted")


@router.get("/withdrawn")
def withdrawn(visit: TheVisit, done: Literal["withdrawn", "restored"] | None = None) -> Response:
    return visit.page("staff/withdrawn", documents=visit.room.archive.withdrawn(), done=done)


@router.post("/withdraw")
def withdraw(visit: TheVisit, document: Annotated[str, Form()]) -> Response:
    with declined():
        visit.room.archive.withdraw(document)
    return visit.redirect("/staff/withdrawn", done="withdrawn")


@router.post("/restore")
def restore(visit: TheVisit, document: Annotated[str, Form()]) -> Response:
    with declined():
        visit.room.archive.restore(document)
    return visit.redirect("/staff/withdrawn", done="restored")


@contextmanager
def declined() -> Iterator[None]:
    """Staff, unlike readers, are told the archive's own reason for declining a call."""
    try:
        yield
    except UsageError as error:
        raise Problem(422, "declined", cause=str(error)) from error


def _edits(correction: Correction) -> Iterator[tuple[str, str]]:
    """The correction in stretches, each as it was and as it became."""
    before, after, done = correction.before, correction.after, 0
    for old, new in Difference(before, after).edits():
        yield before[done : old.start], before[done : old.start]
        yield before[old.start : old.end], after[new.start : new.end]
        done = old.end
    yield before[done:], before[done:]


def _correction_page(visit: Visit, place: Place, **values: Any) -> Response:
    document = visit.room.document(place.document, place.version, place.span)
    shown = excerpt(document, place.span, context=_CONTEXT, scans=scans_of(document, place.span))
    return visit.page("staff/correct", image_origins=image_origins([shown]), shown=shown, **values)
