"""Puts the reading room together, and runs it."""

import asyncio
import logging
import os
import socket
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, suppress
from importlib.metadata import version
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response
from fastapi.staticfiles import StaticFiles
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.exceptions import HTTPException

from reticent.archive import Archive
from reticent.runtime.errors import ReticentError
from reticent.server import api, browsing, cited_pages, finding, gathering, iiif, results
from reticent.server.connections import ImpatientProtocol
from reticent.server.guard import CrossOrigin, Guard
from reticent.server.problems import Problem
from reticent.server.responses import problem_reply
from reticent.server.room import Room
from reticent.server.staff import admit_staff

_PLAIN_FAULTS = {404: "no_page", 405: "wrong_method"}
log = logging.getLogger(__name__)


def create_app(archive: Archive, *, hosts: Collection[str] | None = None) -> FastAPI:
    """Return the reading room as an ASGI application. Given `hosts`, it answers to those names alone."""
    room = Room(archive)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        warming = asyncio.create_task(room.warm_up())
        yield
        warming.cancel()
        room.close()

    app = FastAPI(
        title=f"Reticent: {room.title(room.settings.language)}",
        summary="Answers with a quote, or refusals with a reason.",
        version=version("reticent"),
        servers=[{"url": room.settings.public_url}] if room.settings.public_url else None,
        lifespan=lifespan,
        # FastAPI's own pages about the API load their scripts from another site.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
    )
    app.state.room = room
    app.state.gatherings = gathering.Gatherings(archive)
    for router in (
        api.api,
        api.probes,
        results.router,
        finding.router,
        gathering.router,
        cited_pages.router,
        browsing.router,
        iiif.router,
    ):
        app.include_router(router)
    admit_staff(app, os.environ.get("RETICENT_STAFF_TOKEN"))
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    app.add_middleware(Guard, room=room, hosts=hosts)
    if room.settings.api_origins:
        app.add_middleware(CrossOrigin, origins=room.settings.api_origins)
    if room.settings.metrics:
        app.add_route("/metrics", lambda _: Response(room.metrics.exposed(), media_type=CONTENT_TYPE_LATEST))
    for fault in (Problem, HTTPException, RequestValidationError, ReticentError, Exception):
        app.add_exception_handler(fault, _explain)
    return app


def serve(archive: Archive, host: str = "127.0.0.1", port: int = 8000) -> None:
    """Serve an archive's pages and API at `host` and `port` until interrupted.

    Port 0 takes any free port, and the address is logged. The staff's pages exist only if the environment
    has `RETICENT_STAFF_TOKEN`. Raises `ReticentError` if it cannot listen there.
    """
    settings = archive.settings.server
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise ReticentError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another --port or --host."
        ) from error
    with listener:
        # asyncio sets this only on sockets of its own making. Without it, replies wait 40 ms for an ACK.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address, port = listener.getsockname()[:2]
        hosts = None
        if ip_address(address).is_loopback:
            hosts = {"localhost", address, host, urlsplit(settings.public_url or "").hostname or host}
        config = uvicorn.Config(
            create_app(archive, hosts=hosts),
            http=ImpatientProtocol,
            log_level="warning",
            # The address of a result holds its question.
            access_log=False,
            proxy_headers=bool(settings.proxies),
            forwarded_allow_ips=list(settings.proxies),
            server_header=False,
        )
        log.info(
            "Serving %s at http://%s:%d (Ctrl-C stops it)",
            archive.path,
            f"[{host}]" if ":" in host else host,
            port,
        )
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


async def _explain(request: Request, fault: Exception) -> Response:
    """Turn any exception into a reply. The cause of an unforeseen one goes only to the log."""
    match fault:
        case Problem():
            problem = fault
        case HTTPException():
            problem = Problem(fault.status_code, _PLAIN_FAULTS.get(fault.status_code, "unreadable"))
            problem.headers |= fault.headers or {}
        case RequestValidationError() if fault.errors()[0]["type"] == "json_invalid" or isinstance(
            fault.body, bytes
        ):
            problem = Problem(422, "not_json")
        case RequestValidationError():
            first = fault.errors()[0]
            field = ".".join(map(str, first["loc"][1:] or first["loc"]))
            problem = Problem(422, "bad_field", field=field[:100], cause=first["msg"])
            if not request.scope["path"].startswith("/api/"):
                problem = Problem(422, "bad_link", field=field[:100])
        case _:
            log.error("A request for %s failed: %s", request.scope["path"], fault)
            problem = Problem(500, "failed")
    return problem_reply(request, problem)
