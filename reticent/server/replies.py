"""Pages, downloads and errors, in the visitor's language."""

import json
import re
from collections.abc import Iterable
from typing import Annotated, Any
from urllib.parse import urlencode, urlsplit

from fastapi import Depends, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response, StreamingResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from reticent.records.citations import Citation
from reticent.server.problems import Problem
from reticent.server.room import Room
from reticent.server.translations import LANGUAGES, direction, preferred_language, wording
from reticent.text.views import readable

COOKIE = "reticent_staff"
_VIEWER_STYLE = "'sha256-9xTiqzfwFaL2SGb1rmr8gysEwVVjIvqWAgmZgqFqpEE='"
"""The one style that OpenSeadragon writes into a page."""
_TEMPLATES = Environment(
    loader=PackageLoader("reticent.server"),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals |= {
    "direction": direction,
    "languages": LANGUAGES,
    "paragraphs": re.compile(r"(\n\s*\n)").split,
}


class Visit:
    """One request for a page. The language travels in the address, so readers get no cookie."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.room: Room = request.app.state.room
        settings = self.room.settings
        chosen = request.query_params.get("lang")
        self.chosen_language = chosen if chosen in LANGUAGES else None
        accepted = preferred_language(request.headers.get("accept-language", ""), settings.language)
        self.t = wording(self.chosen_language or accepted)
        self.title = self.room.title(self.t.language)
        self.home = settings.public_url or str(request.base_url).rstrip("/")
        self.prefix = urlsplit(self.home).path
        sessions = request.app.state.sessions
        self.has_staff = sessions is not None
        self.form_key: str | None = sessions and sessions.form_key(request.cookies.get(COOKIE, ""))
        """Only staff have one. Their forms send it back."""

    def link(self, path: str, /, **query: Any) -> str:
        return _address(self.prefix + path, query | {"lang": query.get("lang", self.chosen_language)})

    def stable_link(self, citation: Citation) -> str:
        place = {name: getattr(citation, name) for name in ("document", "version", "start", "end")}
        return _address(f"{self.home}/quote", place)

    def reference(self, citation: Citation) -> str:
        """A citation to paste into a footnote."""
        t = self.t
        source = (
            citation.title,
            citation.publication,
            citation.date and t.date(citation.date),
            citation.page is not None and t("source.page", number=citation.pages),
        )
        sentences = (
            ", ".join(part for part in source if part),
            f"{self.title}, {t('source.identity', id=citation.document, version=citation.version)}",
            self.stable_link(citation),
        )
        quote = t("source.quoted", text=one_line(readable(citation.quote)))
        return f"{quote} {one_line('. '.join(filter(None, sentences)))}"

    def here(self, **changes: Any) -> str:
        """This page, with some of its parameters changed."""
        given = self.request.query_params
        # The address of a missing page is anyone's invention, and "//host" would lead off the site.
        path = self.request.scope["path"] if "route" in self.request.scope else "/"
        return self.link(path, **{name: given.getlist(name) for name in given} | changes)

    def page(
        self, template: str, status: int = 200, image_origins: Iterable[str] = (), **values: Any
    ) -> Response:
        html = _TEMPLATES.get_template(f"{template}.html").render(
            visit=self, t=self.t, link=self.link, **values
        )
        for_staff = self.form_key or self.request.scope["path"].startswith("/staff")
        framing = () if for_staff else self.room.settings.frame_origins
        headers = {
            "Content-Language": self.t.language,
            "Content-Security-Policy": content_policy(image_origins, framing),
        }
        return HTMLResponse(html.encode(errors="replace"), status, headers)

    def redirect(self, path: str, /, **query: Any) -> Response:
        return RedirectResponse(self.link(path, **query), 303)


async def visit_of(request: Request) -> Visit:
    return Visit(request)


TheVisit = Annotated[Visit, Depends(visit_of)]


def content_policy(image_origins: Iterable[str] = (), frame_origins: Iterable[str] = ()) -> str:
    images = " ".join(["'self'", *sorted(set(image_origins))])
    framing = " ".join(frame_origins) or "'none'"
    return (
        f"default-src 'none'; style-src 'self' {_VIEWER_STYLE}; script-src 'self'; img-src {images}; "
        f"form-action 'self'; base-uri 'none'; frame-ancestors {framing}"
    )


def json_reply(record: Any, status: int = 200) -> Response:
    return Response(json.dumps(record, allow_nan=False), status, media_type="application/json")


def download(filename: str, pieces: Iterable[str], media_type: str) -> Response:
    """Of any length, sent as it is read."""
    encoded = (piece.encode(errors="replace") for piece in pieces)
    return StreamingResponse(
        encoded, headers=_attachment(filename), media_type=f"{media_type}; charset=utf-8"
    )


def problem_reply(request: Request, problem: Problem) -> Response:
    if request.scope["path"].startswith(("/api/", "/iiif/", "/readyz")):
        detail = wording("en")(f"problem.{problem.name}", **problem.values)
        reply = json_reply({"error": problem.name, "detail": detail}, problem.status)
    else:
        reply = Visit(request).page("problem", problem.status, problem=problem)
    reply.headers.update(problem.headers)
    return reply


def json_lines(filename: str, records: Iterable[Any]) -> Response:
    return download(
        filename, (json.dumps(one, ensure_ascii=False) + "\n" for one in records), "application/jsonl"
    )


def one_line(text: str) -> str:
    return " ".join(text.split())


def _attachment(filename: str) -> dict[str, str]:
    """`filename` is always one of ours, never a reader's or a document's words."""
    return {"Content-Disposition": f'attachment; filename="{filename}"'}


def _address(path: str, query: dict[str, Any]) -> str:
    given = {name: value for name, value in query.items() if value not in (None, "", [], [""])}
    return f"{path}?{urlencode(given, doseq=True)}" if given else path
