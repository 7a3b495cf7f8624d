"""What reading a delivery yields."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from reticent.core.documents import Document
from reticent.core.errors import InputError


@dataclass(frozen=True, slots=True)
class Sourced:
    document: Document
    place: str
    """File and row, for messages."""
    path: str


@dataclass(frozen=True, slots=True)
class FileOutcome:
    path: str
    status: Literal["read", "part", "skipped", "failed"]
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Claim:
    """Another file belongs to the one being read, and is not to be read on its own."""

    path: Path
    failure: str | None = None


Finding = Sourced | FileOutcome | Claim


class NotText(InputError):
    """A sound file that holds no documents. It is skipped."""
