"""Staff judge a sample of candidates. These are the only pages that show a withheld one."""

from collections import Counter
from typing import Annotated, Any

from fastapi import APIRouter, Form
from fastapi.responses import Response
from pydantic import BaseModel

from reticent.calibration.drafting import Drafting
from reticent.calibration.labelling import Labelling, MarkedMeanwhile, Verdict, questions_in
from reticent.records.answers import Finding
from reticent.records.citations import Citation
from reticent.runtime.errors import UsageError
from reticent.server.excerpts import passages_of, quotes_of
from reticent.server.responses import TheVisit, Visit, download_json_lines
from reticent.server.room import Room
from reticent.server.staff.documents import declined

router = APIRouter()


class Mark(BaseModel):
    """A verdict on a candidate, with the true answer and its document if staff know them."""

    id: str
    verdict: Verdict
    answer: str = ""
    document: str = ""
    candidate: str = ""
    """Names the candidate that the page showed: the archive may have changed since."""
    seen: str = ""
    """The stamp of the mark that the page showed: a colleague may have marked the question since."""


@router.get("/labels")
def sample(visit: TheVisit, drawn: int | None = None) -> Response:
    return _sample_page(visit, drawn=drawn, typed="", error=None)


def _sample_page(visit: Visit, **values: Any) -> Response:
    labels = Labelling(visit.room.archive).labels()
    counts = Counter(label.verdict for label in labels)
    drafts = Counter(draft.status for draft in Drafting(visit.room.archive).drafts())
    return visit.page(
        "staff/labels",
        labels=labels,
        counts=counts,
        drafts=drafts,
        reopened=sum(label.reopened for label in labels),
        logged=_has_log(visit.room),
        **values,
    )


@router.post("/labels")
def draw(
    visit: TheVisit,
    size: Annotated[int, Form(ge=1)],
    questions: Annotated[str, Form()] = "",
    from_log: Annotated[bool, Form()] = False,
    after: Annotated[int | None, Form(ge=0)] = None,
) -> Response:
    """Add questions to the sample. `after` is the size that was shown, so a double click draws once."""
    pool, log = questions.splitlines(), visit.room.question_log
    if from_log and log and _has_log(visit.room):
        pool += questions_in(log)
    try:
        drawn = Labelling(visit.room.archive).draw(pool, size, more=True, after=after)
    except UsageError as error:
        return _sample_page(visit, status=422, drawn=None, typed=questions, error=error)
    return visit.redirect("/staff/labels", drawn=drawn)


@router.get("/labels.jsonl")
def question_file(visit: TheVisit) -> Response:
    with declined():
        questions = Labelling(visit.room.archive).questions(complete=True)
    return download_json_lines("labels.jsonl", (question.to_json() for question in questions))


@router.get("/label")
async def next_candidate(visit: TheVisit, id: str | None = None) -> Response:
    return await visit.room.answering.do(
        lambda: _candidate_page(visit, id, form=None, error=None), visit.request
    )


@router.post("/label")
async def mark(visit: TheVisit, form: Annotated[Mark, Form()]) -> Response:
    """Save a verdict, unless the candidate or a colleague's mark has changed since the page was shown."""

    def reply() -> Response:
        labelling = Labelling(visit.room.archive)
        try:
            candidate = labelling.attempt(form.id).candidate
            if form.candidate != _identity(candidate):
                raise UsageError("The archive has changed, and with it the candidate. Judge this one.")
            labelling.mark(
                form.id,
                form.verdict,
                candidate,
                answer=form.answer,
                document=form.document.strip(),
                seen=form.seen,
            )
        except MarkedMeanwhile:
            return _candidate_page(visit, form.id, status=409, form=form, error=None, overtaken=True)
        except UsageError as error:
            return _candidate_page(visit, form.id, status=422, form=form, error=error)
        return visit.redirect("/staff/label")

    return await visit.room.answering.do(reply, visit.request)


def _candidate_page(visit: Visit, id: str | None, *, overtaken: bool = False, **values: Any) -> Response:
    """Render the candidate of that question, or of the next that is waiting."""
    archive = visit.room.archive
    labelling = Labelling(archive)
    waiting = labelling.waiting()
    if not id and not waiting:
        return visit.redirect("/staff/labels")
    id = id or waiting[0]
    with declined():
        seen, earlier = labelling.stamps().get(id), labelling.earlier(id)
        answer = labelling.attempt(id)
    quotes = quotes_of(archive, answer.candidate) if answer.candidate else []
    nearest = map(Citation.of, archive.search(answer.question, archive.settings.reading.hits).passages)
    # Neither the confidence nor whether it was withheld is shown: either would sway the verdict.
    return visit.page(
        "staff/label",
        id=answer.id,
        question=answer.question,
        candidate=answer.candidate,
        identity=_identity(answer.candidate),
        quotes=quotes,
        nearest=passages_of(archive, nearest, answer.question),
        waiting=len(waiting),
        earlier=earlier,
        seen=seen,
        overtaken=overtaken,
        **values,
    )


def _identity(candidate: Finding | None) -> str:
    """Return a text that names a candidate by its place, for the form to send back."""
    if candidate is None:
        return ""
    source = candidate.citations[0]
    return ascii((source.document, source.version, candidate.start, candidate.end))


def _has_log(room: Room) -> bool:
    return bool(room.question_log and room.question_log.is_file() and room.question_log.stat().st_size)
