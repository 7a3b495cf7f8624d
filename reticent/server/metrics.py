"""Counts for Prometheus. No label holds anything that a visitor typed."""

from collections.abc import Mapping

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest
from starlette.types import Scope

from reticent.records.answers import Answer
from reticent.server.workers import Workers

_SECONDS = 0.01, 0.05, 0.1, 0.25, 0.5, 1, 2, 4, 8, 16, 32


class Metrics:
    """The counters of one server: its requests, its answers and the lengths of its queues."""

    def __init__(self, queues: Mapping[str, Workers]) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._requests = Counter("reticent_requests", "Requests.", ["route", "status"], registry=registry)
        self._seconds = Histogram(
            "reticent_request_seconds", "Time to reply.", ["route"], buckets=_SECONDS, registry=registry
        )
        self._questions = Counter("reticent_questions", "Questions asked.", ["status"], registry=registry)
        self._refusals = Counter("reticent_refusals", "Refusals.", ["reason"], registry=registry)
        waiting = Gauge("reticent_queue", "Jobs that wait or run.", ["work"], registry=registry)
        for name, workers in queues.items():
            waiting.labels(name).set_function(workers.present)

    def count_request(self, scope: Scope, status: int, seconds: float) -> None:
        """Count a request under its route's pattern, never under its address."""
        route = getattr(scope.get("route"), "path", "other")
        self._requests.labels(route, status).inc()
        self._seconds.labels(route).observe(seconds)

    def count_answer(self, answer: Answer) -> None:
        self._questions.labels(answer.status).inc()
        if answer.reason:
            self._refusals.labels(answer.reason).inc()

    def exposed(self) -> bytes:
        return generate_latest(self._registry)
