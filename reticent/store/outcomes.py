"""How each marked question was last answered. A certificate lapses if these outcomes contradict it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from reticent.records.calibration import Calibration
from reticent.store.database import Database


class Outcome(NamedTuple):
    """A candidate's confidence, and whether it was right. It holds nothing of any document."""

    confidence: float
    right: bool


class Outcomes:
    """The store's table of outcomes, by pipeline and question."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, pipeline: str, outcomes: Mapping[str, Outcome | None]) -> None:
        """Store outcomes by question id. None stands for a question that has no candidate, or is skipped."""
        with self._database.transaction():
            for question, outcome in outcomes.items():
                sql = "DELETE FROM outcomes WHERE pipeline = ? AND question = ?"
                self._database.run(sql, pipeline, question)
                if outcome:
                    row = pipeline, question, float(outcome.confidence), not outcome.right
                    self._database.run("INSERT INTO outcomes VALUES (?, ?, ?, ?)", *row)

    def checked(self, calibration: Calibration) -> Calibration:
        """Return the calibration, flagged `contradicted` if the marks at its threshold contradict it."""
        ((answered, wrong),) = self._database.rows(
            "SELECT COUNT(*), IFNULL(SUM(wrong), 0) FROM outcomes WHERE pipeline = ? AND confidence >= ?",
            calibration.pipeline,
            calibration.threshold,
        )
        if calibration.is_contradicted_by(answered, wrong):
            return replace(calibration, contradicted=True)
        return calibration
