"""A threshold, what was certified about it, and for which system."""

import shlex
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

from reticent.runtime.errors import ArchiveError

_FORMAT = 1
ANSWERING_VERSION = 3
"""The code's part in `generation/fingerprint.py`. Raise it when an answer or its confidence changes."""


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
    from_marks: bool = False
    """Whether its questions were those that staff marked."""
    contradicted: bool = False
    """Whether the staff's present marks contradict it. It has then lapsed."""

    @property
    def lapsed(self) -> bool:
        return self.answering < ANSWERING_VERSION

    def is_contradicted_by(self, answered: int, wrong: int) -> bool:
        """Say whether so many wrong ones, among the marked answers at its threshold, overturn it.

        A certificate that rests on the marks falls once further mistakes make them fail its own test.
        One that rests on other questions falls once the marks prove a higher risk, with the same confidence.
        """
        if wrong <= (self.wrong if self.from_marks else 0):
            return False
        from scipy.special import bdtr, bdtrc

        if self.from_marks:
            return bool(bdtr(wrong, answered, self.risk) > 1 - self.confidence)
        return bool(bdtrc(wrong - 1, answered, self.risk) <= 1 - self.confidence)

    def why_unused(self) -> str:
        """Explain why an archive that has stored it does not use it."""
        if self.contradicted:
            return "The calibration has lapsed, because the staff's marks contradict it."
        other = "an earlier release" if self.lapsed else "other settings or models"
        return f"The calibration is for {other}, and is not used."

    def renewal(self, archive: Path, config: str | Path | None) -> str:
        """The command that makes one like it, for the settings in `config`."""
        words = ["reticent", "calibrate", str(archive), "--risk", f"{self.risk:g}"]
        words += ["--confidence", f"{self.confidence:g}", *(["--config", str(config)] if config else [])]
        return shlex.join(words if self.from_marks or self.contradicted else [*words, "--questions", "FILE"])

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"format": _FORMAT}

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> "Calibration":
        if record.get("format", _FORMAT) > _FORMAT:
            raise ArchiveError("The calibration was made by a newer release. Upgrade Reticent.")
        return cls(**{field.name: record[field.name] for field in fields(cls) if field.name in record})
