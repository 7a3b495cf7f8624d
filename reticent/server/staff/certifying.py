"""Staff certify a threshold on their marks, for the settings that this server answers with."""

import asyncio
import logging
import threading
from collections.abc import AsyncIterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, FastAPI, Form
from fastapi.responses import Response

from reticent.archive import Archive
from reticent.calibration.labelling import Labelling
from reticent.eval.statistics.learn_then_test import fewest_answers
from reticent.records.calibration import Calibration
from reticent.server.replies import TheVisit
from reticent.server.standing import calibration_standing

_RISK, _CONFIDENCE = 0.2, 0.9
_SECONDS_BETWEEN_LOOKS = 3
_log = logging.getLogger(__name__)


@dataclass(slots=True)
class Attempt:
    """One certification: how far it has come, and then its result or why it failed."""

    risk: float
    done: int = 0
    total: int = 0
    result: Calibration | None = None
    failure: str | None = None

    @property
    def running(self) -> bool:
        return self.result is None and self.failure is None


class Certifying:
    """Runs one certification at a time in the background, since it takes longer than a browser waits."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="certifying")
        self._starting, self._closing = threading.Lock(), threading.Event()
        self.latest: Attempt | None = None

    def start(self, risk: float, confidence: float) -> Attempt:
        """Start an attempt, or return the one that is running."""
        with self._starting:
            if not (self.latest and self.latest.running):
                self.latest = Attempt(risk)
                self._thread.submit(self._run, self.latest, confidence)
            return self.latest

    def close(self) -> None:
        """Stop after the question in hand. A later attempt resumes there."""
        self._closing.set()
        self._thread.shutdown()

    def _run(self, attempt: Attempt, confidence: float) -> None:
        def progress(done: int, total: int) -> None:
            if self._closing.is_set():
                raise CancelledError("the server is stopping")
            attempt.done, attempt.total = done, total

        try:
            from reticent.calibration.calibrating import calibrate

            attempt.result = calibrate(
                self._archive, risk=attempt.risk, confidence=confidence, progress=progress
            )
        except Exception as error:
            _log.error("A certification did not finish: %s", error)
            attempt.failure = str(error) or type(error).__name__


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    yield
    await asyncio.to_thread(app.state.certifying.close)


router = APIRouter(lifespan=_lifespan)


@router.get("/certify")
def certification(visit: TheVisit, busy: bool = False) -> Response:
    archive, attempt = visit.room.archive, visit.request.app.state.certifying.latest
    if attempt and attempt.running:
        reply = visit.page("staff/certifying", attempt=attempt, busy=busy)
        reply.headers["Refresh"] = str(_SECONDS_BETWEEN_LOOKS)
        return reply
    labels, stored, result = (
        Labelling(archive).labels(),
        archive.store.calibration(),
        attempt and attempt.result,
    )
    return visit.page(
        "staff/certify",
        standing=calibration_standing(archive),
        calibration=archive.calibration,
        attempt=attempt,
        busy=busy,
        fewest=result and fewest_answers(result.risk, result.confidence),
        marked=sum(label.verdict in ("right", "wrong") for label in labels),
        reopened=sum(label.reopened for label in labels),
        waiting=sum(not label.verdict and not label.reopened for label in labels),
        percent=f"{100 * (stored.risk if stored else _RISK):g}",
    )


@router.post("/certify")
def certify(visit: TheVisit, percent: Annotated[float, Form(ge=0.1, le=99)]) -> Response:
    stored, risk = visit.room.archive.store.calibration(), round(percent / 100, 6)
    attempt = visit.request.app.state.certifying.start(risk, stored.confidence if stored else _CONFIDENCE)
    return visit.redirect("/staff/certify", busy=attempt.risk != risk or None)
