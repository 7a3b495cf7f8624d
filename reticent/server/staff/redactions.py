"""Staff erase a name or a story from a document. They see the words before they go."""

from typing import Annotated

from fastapi import APIRouter, Form, Query
from fastapi.responses import Response
from pydantic import BaseModel

from reticent.index.analysis import stories_in
from reticent.runtime.errors import UsageError
from reticent.server.responses import TheVisit
from reticent.server.staff.documents import declined
from reticent.server.staff.removals import removed, stored
from reticent.text.letters import count_letters

router = APIRouter()


class RedactionForm(BaseModel):
    """What to erase from a document: some words wherever they stand, or a span of one version."""

    document: str
    words: str | None = None
    start: int | None = None
    end: int | None = None
    version: int | None = None


@router.get("/redact")
def choose(visit: TheVisit, form: Annotated[RedactionForm, Query()]) -> Response:
    """Ask what to erase, or once that is given, show it for confirmation."""
    archive, document = visit.room.archive, stored(visit, form.document)
    part, error = form.model_dump(exclude_none=True, exclude={"document"}), None
    if part:
        try:
            taken = archive.redact(document.id, **part, dry_run=True)[0].words
            given = part | {"document": document.id}
            return visit.page("staff/redaction", document=document, taken=taken, fields=given)
        except UsageError as declining:
            error = declining
    stories = stories_in(archive.settings, archive.store.versions.document(document.id, document.version))
    return visit.page(
        *("staff/redact", 422 if error else 200),
        document=document,
        stories=[one for one in stories if count_letters(document.text[one.start : one.end])],
        words=form.words or "",
        error=error,
    )


@router.post("/redact")
def redact(visit: TheVisit, form: Annotated[RedactionForm, Form()]) -> Response:
    with declined():
        (done,) = visit.room.archive.redact(
            form.document, form.words, start=form.start, end=form.end, version=form.version
        )
    return removed(visit, "redacted", list(done.copies))
