"""What reading a delivery yields: documents with their sources, and what became of each file."""

from dataclasses import dataclass
from typing import Literal

from reticent.records.documents import Document


@dataclass(frozen=True, slots=True)
class Sourced:
    """A document, with the file that it was read from."""

    document: Document
    place: str
    """The file and row, as messages name them."""
    path: str
    name: str = ""
    """Empty if the user gave the id. Otherwise the id with its file's suffix, to use if it is taken."""


@dataclass(frozen=True, slots=True)
class FileOutcome:
    """What became of one delivered file, and why. `part` means that it was read as a part of another."""

    path: str
    status: Literal["read", "part", "skipped", "failed"]
    reason: str = ""
