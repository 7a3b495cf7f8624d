"""Staff look after the archive: its state, its texts and their corrections."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Query
from fastapi.responses import Response

from reticent.calibration.standing import calibration_standing
from reticent.corpora.corrected import SIDES
from reticent.records.documents import Span
from reticent.runtime.errors import UsageError
from reticent.server.enquiries import Place
from reticent.server.excerpts import excerpt
from reticent.server.problems import Problem
from reticent.server.responses import TheVisit, Visit, download_json_lines
from reticent.server.scans import scans_of
from reticent.server.staff.textareas import as_edited
from reticent.store.corrections import Correction, NothingToCorrect
from reticent.store.merging import edits, placed
from reticent.text.disputed_words import disputed_words

_CORRECTIONS_A_PAGE = 50
_CONTEXT = 300
_PART, _PARTS_A_PAGE, _PART_END = 600, 30, re.compile(r"[.!?]\s+|\n")
_saving = threading.Lock()

router = APIRouter()


class CorrectionForm(Place):
    """The text that staff typed in place of a stretch of a document."""

    text: str = ""
    note: str = ""
    remove: bool = False
    """Confirms that the words are to go, with none in their place."""


@router.get("/status")
def status(visit: TheVisit) -> Response:
    archive = visit.room.archive
    return visit.page(
        "staff/status",
        statistics=archive.statistics(),
        calibration=archive.calibration,
        standing=calibration_standing(archive),
    )


@router.get("/document")
def whole_text(visit: TheVisit, document: str, start: Annotated[int, Query(ge=0)] = 0) -> Response:
    """Show a document in stretches that are short enough to correct."""
    found = visit.room.document(typed_id(visit, document))
    text, parts = found.text, list[Span]()
    while start < len(text) and len(parts) < _PARTS_A_PAGE:
        bound = _PART_END.search(text, start + _PART, start + 2 * _PART)
        parts.append(Span(start, start := bound.end() if bound else min(start + 2 * _PART, len(text))))
    return visit.page(
        "staff/document",
        document=found,
        disputed=disputed_words(found),
        stretches=parts,
        later=start if start < len(text) else None,
    )


@router.get("/correct")
def correction_form(visit: TheVisit, place: Annotated[Place, Query()]) -> Response:
    return _correction_page(visit, place, text=None, note="", error=None)


@router.post("/correct")
def correct(visit: TheVisit, form: Annotated[CorrectionForm, Form()]) -> Response:
    """Save a correction, or give the form back with the reason why not."""
    before = visit.room.document(form.document, form.version, form.span).text[form.start : form.end]
    text = as_edited(before, form.text)
    archive, made = visit.room.archive, (form.version, form.start, before, text, "active")
    # A double click sends the form twice.
    with _saving:
        if not text.strip() and not form.remove:
            return _correction_page(visit, form, status=422, text=text, note=form.note, error=None)
        try:
            if all(
                (c.version, c.start, c.before, c.after, c.status) != made
                for c in archive.corrections(form.document)
            ):
                archive.correct(
                    form.document, form.start, form.end, text, version=form.version, note=form.note
                )
        except UsageError as error:
            # Where the same edits were saved a moment ago, the document reads as it should.
            if text == before or not isinstance(error, NothingToCorrect):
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
    """Send the archive as it was read, or as it was corrected, for `reticent evaluate`."""
    return download_json_lines(f"{side}.jsonl", SIDES[side](visit.room.archive))


@router.post("/revert")
def revert(visit: TheVisit, correction: Annotated[int, Form()]) -> Response:
    archive = visit.room.archive
    with _saving, declined():
        if not any(one.id == correction and one.status == "reverted" for one in archive.corrections()):
            archive.revert(correction)
    return visit.redirect("/staff/corrections", done="reverted")


def typed_id(visit: Visit, id: str) -> str:
    """Return the id that staff meant. Pasting brings spaces along, but an id may have its own."""
    return id if visit.room.archive.store.versions.head(id) else id.strip()


@contextmanager
def declined() -> Iterator[None]:
    """Show staff the archive's own reason for declining a call, which readers are never told."""
    try:
        yield
    except UsageError as error:
        raise Problem(422, "declined", cause=str(error)) from error


def _edits(correction: Correction) -> Iterator[tuple[str, str]]:
    """Yield a correction in stretches, each as it was and as it became."""
    before, after, done = correction.before, correction.after, 0
    for old, new in edits(before, after):
        yield before[done : old.start], before[done : old.start]
        yield before[old.start : old.end], after[new.start : new.end]
        done = old.end
    yield before[done:], before[done:]


def _correction_page(visit: Visit, place: Place, **values: Any) -> Response:
    """Render the form. If the document has a later version, the page leads to the same words there."""
    document = visit.room.document(place.document, place.version, place.span)
    shown = excerpt(
        visit.room.archive, document, place.span, context=_CONTEXT, scans=scans_of(document, place.span)
    )
    now, latest = visit.room.document(place.document), None
    if now.version != place.version:
        span = placed(document.text, place.span, now.text)
        latest = {"document": now.id, "version": now.version} | (span._asdict() if span else {})
    return visit.page("staff/correct", shown=shown, latest=latest, **values)
