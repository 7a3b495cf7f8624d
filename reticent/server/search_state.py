"""A reader's whole search as one record, which lives in the address of every page."""

from typing import Any, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from starlette.requests import Request

from reticent.index.positions import Sort
from reticent.records.evidence import Filters
from reticent.server.enquiries import MAX_CHOICES, MAX_HITS, MAX_UNTICKED, Enquiry
from reticent.server.problems import Problem

View = Literal["search", "ask", "gather", "similar"]
VIEWS = get_args(View)
"""The pages that show results. Each has the address `/NAME`, and the sentence `view.NAME` as its tab."""
_REPEATABLE = "publication", "language", "without", "also"


class SearchState(BaseModel):
    """The words, filters, spellings, order and page of a search. An alias is a field's name in an address."""

    model_config = ConfigDict(frozen=True)

    words: str = Field("", alias="q")
    date_from: str | None = Field(None, alias="from")
    date_to: str | None = Field(None, alias="to")
    publications: list[str] = Field([], alias="publication", max_length=MAX_CHOICES)
    languages: list[str] = Field([], alias="language", max_length=MAX_CHOICES)
    exact: bool = False
    without: list[str] = Field([], max_length=MAX_UNTICKED)
    also: list[str] = Field([], max_length=MAX_UNTICKED)
    sort: Sort = "relevance"
    k: int = Field(20, ge=1, le=MAX_HITS)
    view: View = Field("search", alias="back")
    """The result page that the reader is on, or came from."""
    page: int = Field(1, alias="back_page", ge=1, le=10**7)
    """The page of those results. On a result page itself, the address calls it `page`."""

    @classmethod
    def of(cls, request: Request) -> Self:
        """Read it from an address. Empty parameters count as absent, since forms send their empty fields."""
        query, view = request.query_params, request.scope["path"][1:]
        fields: dict[str, Any] = {name: value for name, value in query.multi_items() if value.strip()}
        fields |= {name: list(dict.fromkeys(filter(None, query.getlist(name)))) for name in _REPEATABLE}
        # A form sends only the boxes that are ticked, so it also says which spellings it listed.
        fields["without"] = sorted(
            {*fields["without"], *query.getlist("listed")} - {*query.getlist("ticked")}
        )
        if view in VIEWS:
            fields |= {"back": view, "back_page": fields.get("page", 1)}
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            field = str(error.errors()[0]["loc"][0]).removeprefix("back_")
            raise Problem(422, "bad_link", field=field) from error

    def parameters(self, *, place: bool = False) -> dict[str, Any]:
        """Return the parameters of its address. With `place`, they also name the result page to return to."""
        return self.model_dump(
            by_alias=True, exclude_defaults=True, exclude=None if place else {"view", "page"}
        )

    def checked(self, language: str) -> tuple[str, Filters]:
        """Return its words and filters, or raise the `Problem` with them. `language` is that of the page."""
        enquiry = Enquiry(question=self.words, **self.model_dump(include=set(Enquiry.model_fields)))
        return enquiry.checked(language)

    @property
    def filtered(self) -> bool:
        return bool(self.date_from or self.date_to or self.publications or self.languages)
