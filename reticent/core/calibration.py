"""A threshold, what was certified about it, and for which system."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any

from reticent.core.errors import ArchiveError

_FORMAT = 1
ANSWERING_VERSION = 2
"""Raise it with any change of code that changes an answer or its confidence."""


@dataclass(frozen=True, slots=True)
class Calibration:
    """With probability `confidence`, at most `risk` of the answers that reach `threshold` are wrong."""

    threshold: float | None
    """None where nothing could be certified. Answers are then not calibrated."""
    risk: float
    confidence: float
    questions: int
    answered: int
    wrong: int
    pipeline: str = ""
    """The fingerprint of the settings and model revisions that answered."""
    state: str = ""
    """The state of the archive that was searched."""
    certifiable_risk: float | None = None
    """Where nothing was certified: the lowest risk that these questions would have certified."""
    groups: int | None = None
    """The sources that the questions came from. The bound takes questions to be independent."""
    answering: int = 1
    """The version of the answering code. A later one lapses the calibration."""

    @property
    def lapsed(self) -> bool:
        return self.answering < ANSWERING_VERSION

    def renewal(self, archive: str) -> str:
        """The command that makes one like it. Without `--questions` it takes the staff's marks."""
        levels = f"--risk {self.risk:g} --confidence {self.confidence:g}"
        return f"reticent calibrate {archive} {levels} --questions FILE"

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"format": _FORMAT}

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> "Calibration":
        if record.get("format", _FORMAT) > _FORMAT:
            raise ArchiveError("The calibration was made by a newer release. Upgrade Reticent.")
        return cls(**{field.name: record[field.name] for field in fields(cls) if field.name in record})
