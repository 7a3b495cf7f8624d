"""A question with its filters, as it comes from a page's address or an API call."""

from typing import Annotated

from fastapi import Query
from pydantic import BaseModel, Field

from reticent.records.dates import Order, date_range, parse_date
from reticent.records.documents import Span
from reticent.records.evidence import MAX_QUESTION, Filters, question_length
from reticent.runtime.errors import ReticentError
from reticent.server.problems import Problem

MAX_HITS = 100
MAX_UNTICKED = 500
_MAX_DATE = 60
_MAX_CHOICES = 100

Offset = Annotated[int, Field(ge=0, le=2**31)]


class Narrowing(BaseModel):
    date_from: str | None = Field(None, description="Inclusive: `1887`, `1887-03` or `1887-03-21`.")
    date_to: str | None = Field(None, description="Inclusive, like `date_from`.")
    publications: list[str] = Field([], max_length=_MAX_CHOICES, description="Only documents from these.")
    languages: list[str] = Field([], max_length=_MAX_CHOICES, description="ISO 639-1 codes of documents.")

    def filters(self, language: str = "en") -> Filters:
        """On a German or French page, 03.04.1881 is in April."""
        first, last = (
            _date(text, None if language == "en" else "dmy") for text in (self.date_from, self.date_to)
        )
        if first and last and date_range(first)[0] > date_range(last)[1]:
            raise Problem(422, "dates_reversed")
        return Filters(first, last, tuple(self.publications), tuple(self.languages))


class Enquiry(Narrowing):
    question: str = Field(description=f"At most {MAX_QUESTION} characters, in any language.")

    def checked(self, language: str = "en") -> tuple[str, Filters]:
        if not self.question.strip():
            raise Problem(422, "blank_question")
        if (length := question_length(self.question)) > MAX_QUESTION:
            raise Problem(422, "long_question", limit=MAX_QUESTION, length=length)
        if any("\ud800" <= character <= "\udfff" for character in self.question):
            raise Problem(422, "bad_field", field="question", cause="it holds half of a surrogate pair")
        return self.question, self.filters(language)

    @property
    def filtered(self) -> bool:
        return bool(self.date_from or self.date_to or self.publications or self.languages)


async def enquiry_in_address(
    q: str = "",
    date_from: Annotated[str, Query(alias="from")] = "",
    date_to: Annotated[str, Query(alias="to")] = "",
    publication: Annotated[tuple[str, ...], Query(max_length=_MAX_CHOICES)] = (),
    language: Annotated[tuple[str, ...], Query(max_length=_MAX_CHOICES)] = (),
) -> Enquiry:
    """A form sends its empty fields too."""
    return Enquiry(
        question=q,
        date_from=date_from.strip() or None,
        date_to=date_to.strip() or None,
        publications=list(filter(None, publication)),
        languages=list(filter(None, language)),
    )


class Place(BaseModel):
    """A stretch of one version of a document. Its fields, in an address, are a stable link."""

    document: str
    version: int = Field(ge=1, le=2**31)
    start: Offset
    end: Offset

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


def _date(text: str | None, order: Order | None) -> str | None:
    if not text:
        return None
    try:
        if len(text) <= _MAX_DATE:
            return parse_date(text, order)
    except (ReticentError, ValueError):
        pass
    raise Problem(422, "bad_date", text=text[:_MAX_DATE])
