"""Signing in with the token, and keeping other sites from acting in a signed-in browser."""

import hmac
import re
import secrets
import time
from typing import Annotated, Literal, get_args

from fastapi import APIRouter, Depends, Form, Request
from fastapi.responses import RedirectResponse, Response
from pydantic import BaseModel, ValidationError
from starlette.datastructures import FormData

from reticent.runtime.errors import UsageError
from reticent.server.problems import Problem
from reticent.server.rates import Rate, client_of
from reticent.server.responses import COOKIE, TheVisit, Visit

_SHORTEST_TOKEN = 16
_SECONDS_SIGNED_IN = 12 * 3600
_SIGN_INS_A_MINUTE = 10
_Path = Literal["/staff/correct", "/staff/date", "/staff/label", "/staff/labels", "/staff/draft"]
_TYPED_INTO = get_args(_Path)
_STAFF_PAGE = re.compile(r"/staff(?:/[\w-]+)+(?:\.jsonl)?(?:\?.*)?")

router = APIRouter()


class Held(BaseModel):
    """A form that was sent after its session had ended. It is kept so that nothing typed is lost."""

    path: _Path
    fields: list[tuple[str, str]]


class Sessions:
    """Who is signed in. That is kept in memory, so the restart that a new token needs signs everyone out."""

    def __init__(self, token: str) -> None:
        if len(token := token.strip()) < _SHORTEST_TOKEN:
            raise UsageError(
                f"RETICENT_STAFF_TOKEN has {len(token)} characters and could be guessed. "
                f"Use {_SHORTEST_TOKEN} or more, such as the output of: openssl rand -hex 24"
            )
        self._token = token
        self._attempts = Rate(_SIGN_INS_A_MINUTE)
        self._open: dict[str, tuple[str, float]] = {}

    def open(self, token: str, client: str) -> str | None:
        """Return the id of a new session, or None if the token is wrong."""
        self._attempts.spend(client)
        if not _same(token, self._token):
            return None
        now = time.time()
        session = secrets.token_urlsafe()
        self._open = {id: entry for id, entry in self._open.items() if entry[1] > now}
        self._open[session] = secrets.token_urlsafe(), now + _SECONDS_SIGNED_IN
        return session

    def form_key(self, session: str) -> str | None:
        """Return the secret that this session's forms carry, or None if it is not signed in."""
        key, expires = self._open.get(session, (None, 0.0))
        return key if expires > time.time() else None

    def close(self, session: str) -> None:
        self._open.pop(session, None)


async def from_this_site(request: Request) -> None:
    """Refuse a form that another site's page has sent."""
    # A sibling subdomain counts as the same site for cookies, so `same-site` is not enough.
    if request.method == "POST" and request.headers.get("sec-fetch-site", "none") not in (
        "same-origin",
        "none",
    ):
        raise Problem(403, "cross_site")


class Interrupted(Exception):
    """Says that staff must sign in first. It has the form that is `held`, or the page to show `then`."""

    def __init__(self, *, held: Held | None = None, then: str = "") -> None:
        self.held, self.then = held, then


async def staff_only(visit: TheVisit) -> None:
    """Let a request pass only if it is signed in and, if it is a form, carries the session's key."""
    request, sent = visit.request, visit.request.method == "POST"
    await from_this_site(request)
    form = await request.form() if sent else FormData()
    if visit.form_key and (not sent or _same(str(form.get("form_key")), visit.form_key)):
        return
    path, query = request.scope["path"], request.url.query
    if not sent:
        raise Interrupted(then=f"{path}?{query}" if query else path)
    if form.get("form_key") and path in _TYPED_INTO:
        fields = [(name, str(value)) for name, value in form.multi_items() if name != "form_key"]
        raise Interrupted(held=Held(path=path, fields=fields))
    raise Problem(403, "cross_site" if visit.form_key else "signed_out")


async def hold(request: Request, interruption: Exception) -> Response:
    """Answer an interrupted request with the page to sign in on."""
    assert isinstance(interruption, Interrupted)
    return Visit(request).page(
        "staff/sign_in", 403, refused=False, held=interruption.held, then=interruption.then
    )


@router.get("")
@router.get("/")
async def entrance(visit: TheVisit) -> Response:
    if visit.form_key:
        return visit.redirect("/staff/status")
    return visit.page("staff/sign_in", refused=False, held=None, then="")


@router.post("", dependencies=[Depends(from_this_site)])
async def sign_in(
    visit: TheVisit,
    token: Annotated[str, Form()] = "",
    held: Annotated[str, Form()] = "",
    then: Annotated[str, Form()] = "",
) -> Response:
    """Start a session, and go on with the form or the page that was interrupted."""
    sessions = visit.request.app.state.sessions
    try:
        typed = Held.model_validate_json(held) if held else None
    except ValidationError as error:
        raise Problem(422, "unreadable") from error
    session = sessions.open(token.strip(), client_of(visit.request))
    if session is None:
        return visit.page("staff/sign_in", 403, refused=True, held=typed, then=then)
    # The form is shown once more, and is sent only by the hand of whoever has signed in.
    visit.form_key = sessions.form_key(session)
    if typed:
        reply = visit.page("staff/sign_in", refused=False, held=typed, then="")
    elif _STAFF_PAGE.fullmatch(then):
        reply = RedirectResponse(visit.prefix + then, 303)
    else:
        reply = visit.redirect("/staff/status")
    secure = visit.home.startswith("https:")
    reply.set_cookie(
        COOKIE, session, path=visit.prefix or "/", secure=secure, httponly=True, samesite="strict"
    )
    return reply


@router.post("/sign-out", dependencies=[Depends(staff_only)])
async def sign_out(visit: TheVisit) -> Response:
    visit.request.app.state.sessions.close(visit.request.cookies[COOKIE])
    reply = visit.redirect("/")
    reply.delete_cookie(COOKIE, path=visit.prefix or "/")
    return reply


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode(errors="replace"))
