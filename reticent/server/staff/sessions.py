"""Signing in with the token, and keeping other sites from acting in a signed-in browser."""

import hmac
import secrets
import time
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request
from fastapi.responses import Response

from reticent.core.errors import UsageError
from reticent.server.problems import Problem
from reticent.server.rates import Rate, client_of
from reticent.server.replies import COOKIE, TheVisit

_SHORTEST_TOKEN = 16
_SECONDS_SIGNED_IN = 12 * 3600
_SIGN_INS_A_MINUTE = 10

router = APIRouter()


class Sessions:
    """Kept in memory: a restart, which a new token needs, signs everyone out."""

    def __init__(self, token: str) -> None:
        if len(token) < _SHORTEST_TOKEN:
            raise UsageError(
                f"RETICENT_STAFF_TOKEN has {len(token)} characters and could be guessed. "
                f"Use {_SHORTEST_TOKEN} or more, such as the output of: openssl rand -hex 24"
            )
        self._token = token
        self._attempts = Rate(_SIGN_INS_A_MINUTE)
        self._open: dict[str, tuple[str, float]] = {}

    def open(self, token: str, client: str) -> str | None:
        self._attempts.spend(client)
        if not _same(token, self._token):
            return None
        now = time.time()
        session = secrets.token_urlsafe()
        self._open = {id: entry for id, entry in self._open.items() if entry[1] > now}
        self._open[session] = secrets.token_urlsafe(), now + _SECONDS_SIGNED_IN
        return session

    def form_key(self, session: str) -> str | None:
        """The secret that this session's forms carry, or None if it is not signed in."""
        key, expires = self._open.get(session, (None, 0.0))
        return key if expires > time.time() else None

    def close(self, session: str) -> None:
        self._open.pop(session, None)


async def from_this_site(request: Request) -> None:
    # A sibling subdomain counts as the same site for cookies, so `same-site` is not enough.
    if request.method == "POST" and request.headers.get("sec-fetch-site", "none") not in (
        "same-origin",
        "none",
    ):
        raise Problem(403, "cross_site")


async def staff_only(visit: TheVisit) -> None:
    request = visit.request
    if visit.form_key is None:
        raise Problem(403, "signed_out")
    await from_this_site(request)
    if request.method == "POST" and not _same(str((await request.form()).get("form_key")), visit.form_key):
        raise Problem(403, "cross_site")


@router.get("")
async def entrance(visit: TheVisit) -> Response:
    return visit.redirect("/staff/status") if visit.form_key else visit.page("staff/sign_in", refused=False)


@router.post("", dependencies=[Depends(from_this_site)])
async def sign_in(visit: TheVisit, token: Annotated[str, Form()] = "") -> Response:
    session = visit.request.app.state.sessions.open(token, client_of(visit.request))
    if session is None:
        return visit.page("staff/sign_in", 403, refused=True)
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
