"""Staff certify a threshold on their marks, for the settings that this server answers with."""

import logging
import threading
from concurrent.futures import CancelledError
from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import Response

from reticent.calibration.labelling import Labelling
from reticent.calibration.standing import calibration_standing
from reticent.eval.statistics.learn_then_test import fewest_answers
from reticent.records.calibration import Calibration
from reticent.server.responses import TheVisit
from reticent.server.room import Room

_RISK, _CONFIDENCE = 0.2, 0.9
_SECONDS_BETWEEN_LOOKS = 3
_starting = threading.Lock()
_log = logging.getLogger(__name__)
router = APIRouter()


class Certification(threading.Thread):
    """Certifies a risk in the background, since that takes longer than a browser waits.

    It has asked `done` of `total` questions, and ends with a `result` or a `failure`.
    """

    def __init__(self, room: Room, risk: float, confidence: float) -> None:
        super().__init__(name="certifying")
        self._room, self.risk, self._confidence = room, risk, confidence
        self.done = self.total = 0
        self.result: Calibration | None = None
        self.failure: str | None = None

    def run(self) -> None:
        try:
            from reticent.calibration.calibrating import calibrate

            self.result = calibrate(
                self._room.archive, risk=self.risk, confidence=self._confidence, progress=self._progress
            )
        except Exception as error:
            _log.error("A certification did not finish: %s", error)
            self.failure = str(error) or type(error).__name__

    def _progress(self, done: int, total: int) -> None:
        if self._room.closed:
            # A later certification resumes here.
            raise CancelledError("the server is stopping")
        self.done, self.total = done, total


@router.get("/certify")
def certification(visit: TheVisit, busy: bool = False) -> Response:
    """Show the progress of a running certification, or else the last result and the form to start one."""
    archive, attempt = visit.room.archive, visit.room.background
    assert attempt is None or isinstance(attempt, Certification)
    if attempt and attempt.is_alive():
        reply = visit.page("staff/certifying", attempt=attempt, busy=busy)
        reply.headers["Refresh"] = str(_SECONDS_BETWEEN_LOOKS)
        return reply
    labels, stored = Labelling(archive).labels(), archive.store.calibration()
    result = attempt.result if attempt else None
    return visit.page(
        "staff/certify",
        standing=calibration_standing(archive),
        calibration=archive.calibration,
        attempt=attempt,
        busy=busy,
        fewest=result and fewest_answers(result.risk, result.confidence),
        marked=sum(label.verdict in ("right", "wrong") for label in labels),
        reopened=sum(label.reopened for label in labels),
        waiting=sum(label.never_marked for label in labels),
        percent=f"{100 * (stored.risk if stored else _RISK):g}",
    )


@router.post("/certify")
def certify(visit: TheVisit, percent: Annotated[float, Form(ge=0.1, le=99)]) -> Response:
    """Start a certification, unless one is running."""
    room, risk = visit.room, round(percent / 100, 6)
    with _starting:
        if isinstance(running := room.background, Certification) and running.is_alive():
            return visit.redirect("/staff/certify", busy=running.risk != risk or None)
        stored = room.archive.store.calibration()
        room.background = Certification(room, risk, stored.confidence if stored else _CONFIDENCE)
        room.background.start()
    return visit.redirect("/staff/certify")
