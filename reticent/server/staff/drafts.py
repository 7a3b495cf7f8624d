"""Staff accept, edit or drop the questions that a language model drafted."""

from typing import Annotated, Any

from fastapi import APIRouter, Form
from fastapi.responses import Response
from pydantic import BaseModel

from reticent.calibration.drafting import Drafting, Status
from reticent.records.citations import Citation
from reticent.runtime.errors import UsageError
from reticent.server.excerpts import passages_of
from reticent.server.responses import TheVisit, Visit, download_json_lines

router = APIRouter()


class Review(BaseModel):
    """A decision on a draft, with its question and answer as staff left them."""

    id: str
    status: Status
    question: str = ""
    answer: str = ""


@router.get("/draft")
async def next_draft(visit: TheVisit, id: str | None = None) -> Response:
    return await visit.room.ranking.do(lambda: _page(visit, id, form=None, error=None), visit.request)


@router.post("/draft")
def review(visit: TheVisit, form: Annotated[Review, Form()]) -> Response:
    try:
        Drafting(visit.room.archive).review(form.id, form.status, question=form.question, answer=form.answer)
    except UsageError as error:
        return _page(visit, form.id, status=422, form=form, error=error)
    return visit.redirect("/staff/draft")


@router.get("/drafts.jsonl")
def question_file(visit: TheVisit) -> Response:
    questions = Drafting(visit.room.archive).questions(accepted=True)
    return download_json_lines("drafts.jsonl", (question.to_json() for question in questions))


def _page(visit: Visit, id: str | None, **values: Any) -> Response:
    """Render that draft, or the next that is waiting."""
    archive = visit.room.archive
    drafts = (drafting := Drafting(archive)).drafts()
    waiting = [one for one in drafts if one.status == "waiting"]
    if not (draft := next((one for one in drafts if one.id == id), None) or next(iter(waiting), None)):
        return visit.redirect("/staff/labels")
    # A question that is meant to have no answer must have none in any other passage either.
    found = archive.search(draft.question, archive.settings.reading.hits).passages
    return visit.page(
        "staff/draft",
        draft=draft,
        passage=drafting.passage(draft),
        nearest=passages_of(archive, map(Citation.of, found), draft.question),
        waiting=len(waiting),
        **values,
    )
