"""Questions, filters and places in documents, checked as they come from an address or an API call."""

from contextlib import suppress
from typing import Annotated

from pydantic import BaseModel, Field

from reticent.records.dates import date_range, parse_date
from reticent.records.documents import Span
from reticent.records.evidence import MAX_QUESTION, Filters, question_length
from reticent.runtime.errors import ReticentError
from reticent.server.problems import Problem

MAX_HITS = 100
MAX_UNTICKED = 500
MAX_CHOICES = 100
SPELLINGS = {"exact", "without", "also"}
"""The fields of a request that choose which spellings `find` takes."""
_MAX_DATE = 60

Offset = Annotated[int, Field(ge=0, le=2**31)]
Version = Annotated[int, Field(ge=1, le=2**31)]


class Narrowing(BaseModel):
    """The filters of a request, as they were typed."""

    date_from: str | None = Field(None, description="Inclusive: `1887`, `1887-03` or `1887-03-21`.")
    date_to: str | None = Field(None, description="Inclusive, like `date_from`.")
    publications: list[str] = Field([], max_length=MAX_CHOICES, description="Only documents from these.")
    languages: list[str] = Field([], max_length=MAX_CHOICES, description="ISO 639-1 codes of documents.")

    def filters(self, language: str = "en") -> Filters:
        """Return them with their dates read as on a page in that language."""
        first, last = (
            typed_date(text, language) if text else None for text in (self.date_from, self.date_to)
        )
        if first and last and date_range(first)[0] > date_range(last)[1]:
            raise Problem(422, "dates_reversed")
        return Filters(first, last, tuple(self.publications), tuple(self.languages))


class Enquiry(Narrowing):
    """A question with its filters."""

    question: str = Field(description=f"At most {MAX_QUESTION} characters, in any language.")

    def checked(self, language: str = "en") -> tuple[str, Filters]:
        """Return the question and its filters, or raise the `Problem` with them."""
        if not self.question.strip():
            raise Problem(422, "blank_question")
        if (length := question_length(self.question)) > MAX_QUESTION:
            raise Problem(422, "long_question", limit=MAX_QUESTION, length=length)
        if any("\ud800" <= character <= "\udfff" for character in self.question):
            raise Problem(422, "bad_field", field="question", cause="it holds half of a surrogate pair")
        return self.question, self.filters(language)


class Place(BaseModel):
    """A stretch of one version of a document. Its fields, in an address, are a stable link."""

    document: str
    version: Version
    start: Offset
    end: Offset

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


def typed_date(text: str, language: str) -> str:
    """Return a typed date in ISO form. On a German or French page, 03.04.1881 is in April."""
    with suppress(ReticentError, ValueError):
        if len(text) <= _MAX_DATE:
            return parse_date(text.strip(), None if language == "en" else "dmy")
    raise Problem(422, "bad_date", text=text[:_MAX_DATE])
