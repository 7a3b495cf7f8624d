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
    """The path of the file."""
    name: str = ""
    """The id with its file's suffix, for use if the id is taken. It is empty if the user gave the id."""


@dataclass(frozen=True, slots=True)
class FileOutcome:
    """What became of one delivered file."""

    path: str
    """The path of the file."""
    status: Literal["read", "part", "skipped", "failed"]
    """`read`, `skipped`, `failed`, or `part` if it was read as a part of another file."""
    reason: str = ""
    """An explanation for people, where one is needed."""
