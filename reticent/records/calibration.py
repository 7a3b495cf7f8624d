"""The record of a calibration: a threshold, what was certified about it, and for which system."""

import shlex
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

from reticent.runtime.errors import ArchiveError

_FORMAT = 1
ANSWERING_VERSION = 3
"""The version of the code that answers. Raise it when an answer or its confidence changes.

It is a part of the fingerprint in `generation/fingerprint.py`, so raising it lapses stored calibrations.
"""


@dataclass(frozen=True, slots=True)
class Calibration:
    """A threshold on confidence, with its certificate.

    With probability `confidence`, at most `risk` of the answers that reach `threshold` are wrong.
    """

    threshold: float | None
    """The least confidence at which an answer is given, or None if none could be certified."""
    risk: float
    """The share of answers that may be wrong."""
    confidence: float
    """The probability with which the bound on the risk holds."""
    questions: int
    """The number of questions that it was calibrated on."""
    answered: int
    """How many of those questions are answered at the threshold."""
    wrong: int
    """How many of those answers are wrong."""
    pipeline: str = ""
    """The fingerprint of the settings and model revisions that answered."""
    state: str = ""
    """The state of the archive that was searched."""
    certifiable_risk: float | None = None
    """The lowest risk that these questions would have certified, if they certified no threshold."""
    groups: int | None = None
    """The number of sources that the questions came from. The bound takes questions to be independent."""
    answering: int = 1
    """The version of the code that answered. The calibration lapses when that version is raised."""
    from_marks: bool = False
    """Whether its questions were those that staff marked."""
    contradicted: bool = False
    """Whether the staff's present marks contradict it. It has then lapsed."""

    @property
    def lapsed(self) -> bool:
        """Whether it was made by a release that answered differently, and so no longer holds."""
        return self.answering < ANSWERING_VERSION

    def is_contradicted_by(self, answered: int, wrong: int) -> bool:
        """Say whether the staff's marks overturn it, given that `wrong` of `answered` answers are wrong.

        The counts are of the marked answers that reach its threshold. A certificate that rests on the marks
        falls once further mistakes make them fail its own test. One that rests on other questions falls once
        the marks prove a higher risk, with the same confidence.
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
        """Return the command that calibrates the archive again in the same way, with the settings in
        `config`.
        """
        words = ["reticent", "calibrate", str(archive), "--risk", f"{self.risk:g}"]
        words += ["--confidence", f"{self.confidence:g}", *(["--config", str(config)] if config else [])]
        return shlex.join(words if self.from_marks or self.contradicted else [*words, "--questions", "FILE"])

    def to_json(self) -> dict[str, Any]:
        """Return its fields as JSON values, with the number of the format in which they are stored."""
        return asdict(self) | {"format": _FORMAT}

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> "Calibration":
        """Rebuild a calibration from what `to_json` gave, in this release or an earlier one."""
        if record.get("format", _FORMAT) > _FORMAT:
            raise ArchiveError("The calibration was made by a newer release. Upgrade Reticent.")
        return cls(**{field.name: record[field.name] for field in fields(cls) if field.name in record})
