"""Pages, links, downloads and errors, in the visitor's language."""

import base64
import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Annotated, Any
from urllib.parse import urlencode, urlsplit

from fastapi import Depends, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse, RedirectResponse, Response, StreamingResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from reticent.records.citations import Citation
from reticent.records.dates import is_day, listed_year
from reticent.records.evidence import Filters
from reticent.server.excerpts import opening
from reticent.server.problems import Problem
from reticent.server.room import MAX_CITED, Room
from reticent.server.scans import Scan, Size, scan_of
from reticent.server.search_state import VIEWS, SearchState
from reticent.server.translations import LANGUAGES, direction, preferred_language, wording
from reticent.server.workers import Workers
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
_TEMPLATES.filters["readable"] = readable
_TEMPLATES.globals |= {
    "direction": direction,
    "languages": LANGUAGES,
    "views": VIEWS,
    "max_cited": MAX_CITED,
    "opening": opening,
    "scan_of": scan_of,
    "is_day": is_day,
    "listed_year": listed_year,
    "paragraphs": re.compile(r"(\n\s*\n)").split,
    "line_end_hyphens": re.compile(r"([¬\xad]\n|(?<=[^\W\d])[-⸗]\n(?=[a-zß-ÿſ]))").split,
}


class Visit:
    """One request for a page. The language and the search travel in the address, so readers get no cookie."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.room: Room = request.app.state.room
        self.search = SearchState.model_validate({})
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
        """The secret that the forms of signed-in staff send back. Readers have none."""
        self._image_origins: set[str] = set()

    def link(self, path: str, /, **query: Any) -> str:
        """Return the address of a page with the language and the search, which `query` overrides.

        The front page and the staff's pages start afresh.
        """
        afresh = path == "/" or path.startswith("/staff")
        carried = {} if afresh else self.search.parameters(place=path[1:] not in VIEWS)
        if query.get("q", self.search.words) != self.search.words:
            # Spellings that were added for other words would widen the new search unseen.
            carried.pop("also", None)
        return _address(self.prefix + path, carried | {"lang": self.chosen_language} | query)

    def here(self, **changes: Any) -> str:
        """Return the address of this page, with some of its parameters changed."""
        given = self.request.query_params
        # What has just been `done` is said once, and not again on the next page.
        changes.setdefault("done", None)
        # The address of a missing page is anyone's invention, and "//host" would lead off the site.
        path = self.request.scope["path"] if "route" in self.request.scope else "/"
        return _address(self.prefix + path, {name: given.getlist(name) for name in given} | changes)

    def stable_link(self, citation: Citation) -> str:
        """Return the lasting address of a quote, or of its document if it is longer than a link may name."""
        if 0 < citation.end - citation.start <= MAX_CITED:
            return citation.link(self.home)
        return _address(f"{self.home}/article", {"document": citation.document, "version": citation.version})

    def iiif_address(self, document: str) -> str:
        """Return the base of a document's IIIF addresses. Proxies decode slashes, so the id is in base 64."""
        return f"{self.home}/iiif/{base64.urlsafe_b64encode(document.encode()).decode().rstrip('=')}"

    def image(self, scan: Scan, size: Size) -> str:
        """Return the address of a scan's image, and let this page load images from its server."""
        if scan.remote:
            self._image_origins.add(scan.remote.origin)
            return scan.remote_address(size)
        place = scan.span._asdict() if size == "cutting" else {"number": scan.page.number, size: True}
        return _address(f"{self.prefix}/scan", {"document": scan.document, "version": scan.version} | place)

    def reference(self, citation: Citation) -> str:
        """Return a quote's source and link, to paste into a footnote."""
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
        return " ".join(". ".join(filter(None, sentences)).split())

    def page(self, template: str, status: int = 200, **values: Any) -> Response:
        """Render a template. Beside `values` it gets `visit`, `search`, `link` and `t`, the sentences."""
        html = _TEMPLATES.get_template(f"{template}.html").render(
            visit=self, search=self.search, link=self.link, t=self.t, **values
        )
        for_staff = self.form_key or self.request.scope["path"].startswith("/staff")
        framing = () if for_staff else self.room.settings.frame_origins
        headers = {
            "Content-Language": self.t.language,
            "Content-Security-Policy": content_policy(self._image_origins, framing),
        }
        return HTMLResponse(html.encode(errors="replace"), status, headers)

    def redirect(self, path: str, /, **query: Any) -> Response:
        return RedirectResponse(self.link(path, **query), 303)

    async def queued(self, workers: Workers, reply: Callable[[str, Filters], Response]) -> Response:
        """Call `reply` with the search's words and filters, in its turn. A `Problem` gives the form back."""
        try:
            return await workers.do(partial(reply, *self.search.checked(self.t.language)), self.request)
        except Problem as problem:
            page = await run_in_threadpool(self.page, "unmet", problem.status, problem=problem)
            page.headers.update(problem.headers)
            return page


async def _visit_of(request: Request) -> Visit:
    visit = Visit(request)
    visit.search = SearchState.of(request)
    return visit


TheVisit = Annotated[Visit, Depends(_visit_of)]


def content_policy(image_origins: Iterable[str] = (), frame_origins: Iterable[str] = ()) -> str:
    """Return a content security policy that allows this server's own files, and images from those origins."""
    images = " ".join(["'self'", *sorted(image_origins)])
    framing = " ".join(frame_origins) or "'none'"
    return (
        f"default-src 'none'; style-src 'self' {_VIEWER_STYLE}; script-src 'self'; img-src {images}; "
        f"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors {framing}"
    )


def json_reply(record: Any, status: int = 200) -> Response:
    return Response(json.dumps(record, allow_nan=False), status, media_type="application/json")


def download(filename: str, pieces: Iterable[str], media_type: str) -> Response:
    """Send a file of any length as it is made. `filename` must never be a reader's or a document's words."""
    return StreamingResponse(
        (piece.encode(errors="replace") for piece in pieces),
        headers={"Content-Disposition": f'attachment; filename="{filename}"'},
        media_type=f"{media_type}; charset=utf-8",
    )


def download_json_lines(filename: str, records: Iterable[Any]) -> Response:
    """Send records as a file of JSON Lines."""
    lines = (json.dumps(one, ensure_ascii=False) + "\n" for one in records)
    return download(filename, lines, "application/jsonl")


def problem_reply(request: Request, problem: Problem) -> Response:
    """Tell a program of a problem in JSON, and a person on a page."""
    if request.scope["path"].startswith(("/api/", "/iiif/", "/readyz")):
        detail = wording("en")(f"problem.{problem.name}", **problem.values)
        reply = json_reply({"error": problem.name, "detail": detail}, problem.status)
    else:
        visit = Visit(request)
        with suppress(Problem):
            visit.search = SearchState.of(request)
        reply = visit.page("problem", problem.status, problem=problem)
    reply.headers.update(problem.headers)
    return reply


def _address(path: str, query: dict[str, Any]) -> str:
    given = {name: value for name, value in query.items() if value not in (None, "", [], [""])}
    return f"{path}?{urlencode(given, doseq=True)}" if given else path
