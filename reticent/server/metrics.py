"""Counts for Prometheus. No label holds anything that a visitor typed."""

import time
from collections.abc import Mapping

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from reticent.records.answers import Answer
from reticent.server.workers import Workers

_SECONDS = 0.01, 0.05, 0.1, 0.25, 0.5, 1, 2, 4, 8, 16, 32


class Metrics:
    def __init__(self, queues: Mapping[str, Workers]) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter("reticent_requests", "Requests.", ["route", "status"], registry=registry)
        self.seconds = Histogram(
            "reticent_request_seconds", "Time to reply.", ["route"], buckets=_SECONDS, registry=registry
        )
        self._questions = Counter("reticent_questions", "Questions asked.", ["status"], registry=registry)
        self._refusals = Counter("reticent_refusals", "Refusals.", ["reason"], registry=registry)
        waiting = Gauge("reticent_queue", "Jobs that wait or run.", ["work"], registry=registry)
        for name, workers in queues.items():
            waiting.labels(name).set_function(workers.present)

    def count(self, answer: Answer) -> None:
        self._questions.labels(answer.status).inc()
        if answer.reason:
            self._refusals.labels(answer.reason).inc()

    def exposed(self) -> bytes:
        return generate_latest(self._registry)


class Timing:
    """Counts each request under its route's pattern, never under its address."""

    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app, self._metrics = app, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began, status = time.monotonic(), 500

        async def noting(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._app(scope, receive, noting)
        finally:
            if scope["type"] == "http":
                route = getattr(scope.get("route"), "path", "other")
                self._metrics.requests.labels(route, status).inc()
                self._metrics.seconds.labels(route).observe(time.monotonic() - began)
