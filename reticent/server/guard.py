"""What every request passes on its way in, and every reply on its way out."""

import asyncio
import time
from collections.abc import Collection, Sequence

from starlette.datastructures import MutableHeaders
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from reticent.server.problems import Problem
from reticent.server.rates import Rate, client_of
from reticent.server.responses import content_policy, problem_reply
from reticent.server.room import Room

_SECONDS_FOR_A_BODY = 30
_IMAGES_A_PAGE = 5
"""Images have a limit of their own, so many times higher, since a page of results has twenty thumbnails."""
_PROBES = ("/healthz", "/readyz")
_HEADERS = {
    # A withdrawn document must not live on in a browser's or a proxy's cache.
    "Cache-Control": "no-store",
    "Content-Security-Policy": content_policy(),
    # The address holds the question, which is no business of an image server's.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """Middleware that checks each request's host, rate and size, counts it, and adds security headers."""

    def __init__(self, app: ASGIApp, room: Room, hosts: Collection[str] | None) -> None:
        self._app, self._hosts, self._metrics, settings = app, hosts, room.metrics, room.settings
        self._body_bytes = settings.body_bytes
        self._pages = Rate(settings.requests_per_minute)
        self._images = Rate(_IMAGES_A_PAGE * settings.requests_per_minute)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        if scope["method"] == "HEAD":
            # Link checkers ask so. The ASGI server sees the scope it made, and drops the body.
            scope = {**scope, "method": "GET"}
        static = scope["path"].startswith("/static/")
        began, status = time.monotonic(), 500

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                headers = MutableHeaders(scope=message)
                for name, value in (_HEADERS | ({"Cache-Control": "no-cache"} if static else {})).items():
                    headers.setdefault(name, value)
            await send(message)

        request = Request(scope, receive)
        try:
            if not static and scope["path"] not in _PROBES:
                self._admit(request)
            unread: list[Message] = [{"type": "http.request", "body": await self._body(request)}]

            async def receive_again() -> Message:
                return unread.pop() if unread else await receive()

            await self._app(scope, receive_again, send_with_headers)
        except Problem as problem:
            await problem_reply(request, problem)(scope, receive, send_with_headers)
        except ClientDisconnect:
            status = 499  # As nginx logs a client that has left.
        finally:
            self._metrics.count_request(scope, status, time.monotonic() - began)

    def _admit(self, request: Request) -> None:
        # Otherwise any site could point its own name at loopback and read a private archive.
        if self._hosts is not None and request.url.hostname not in self._hosts:
            raise Problem(400, "unknown_host")
        (self._images if request.scope["path"] == "/scan" else self._pages).spend(client_of(request))

    async def _body(self, request: Request) -> bytes:
        """Read the whole body, unless it is too large or too slow."""
        too_large = Problem(413, "too_large", limit=self._body_bytes)
        if int(request.headers.get("content-length", 0)) > self._body_bytes:
            raise too_large
        body = bytearray()
        try:
            async with asyncio.timeout(_SECONDS_FOR_A_BODY):
                async for chunk in request.stream():
                    body += chunk
                    if len(body) > self._body_bytes:
                        raise too_large
        except TimeoutError as error:
            raise Problem(408, "too_slow") from error
        return bytes(body)


class CrossOrigin:
    """Middleware that lets scripts from those origins call the API and IIIF, which use no cookie."""

    def __init__(self, app: ASGIApp, origins: Sequence[str]) -> None:
        self._app = app
        self._open = CORSMiddleware(
            app, origins, allow_methods=["GET", "POST"], expose_headers=["Retry-After"]
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_open = scope["type"] == "http" and scope["path"].startswith(("/api/", "/iiif/"))
        await (self._open if is_open else self._app)(scope, receive, send)
