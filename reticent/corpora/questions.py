"""A question with its labels, and the JSON Lines form in which question files are written."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from reticent.runtime.errors import InputError
from reticent.runtime.files import json_lines, write_atomically


class Gold(NamedTuple):
    """The place of a gold answer in the clean twin, or in the OCR text of a document that has no twin."""

    document: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Question:
    """A question and its labels. Without `answers` and `evidence`, the archive holds no answer to it."""

    id: str
    question: str
    language: str | None = None
    answers: tuple[str, ...] = ()
    evidence: tuple[Gold, ...] = ()
    group: str = ""
    """Joins the questions that share a source. By default it is the gold document, or else the id."""
    kind: str | None = None
    split: str | None = None
    labelled: bool = True
    """False if the file says nothing of answers, which does not mean that there are none."""
    document: str | None = None
    """The document that holds the answer, if the file names one but gives no offsets."""
    place: str = field(default="", compare=False)
    """The file and row that it came from, for messages."""
    form: str | None = None
    """How it is phrased, such as `why` or `keywords`."""
    written_by: str | None = None

    def __post_init__(self) -> None:
        if not self.group:
            source = self.evidence[0].document if self.evidence else self.document
            object.__setattr__(self, "group", source or self.id)

    @property
    def documents(self) -> set[str]:
        """The ids of the documents that its labels name."""
        return {gold.document for gold in self.evidence} or {self.document or ""} - {""}

    @property
    def answerable(self) -> bool:
        return bool(self.answers or self.evidence)

    def to_json(self) -> dict[str, Any]:
        fields: dict[str, Any] = {"id": self.id, "question": self.question, "language": self.language}
        if self.labelled:
            fields |= {"answers": list(self.answers), "evidence": [gold._asdict() for gold in self.evidence]}
        fields |= {"document": self.document, "group": self.group, "kind": self.kind, "split": self.split}
        fields |= {"form": self.form, "written_by": self.written_by}
        return {name: value for name, value in fields.items() if value is not None}


def distinct(questions: Iterable[Question], path: Path) -> list[Question]:
    """List the questions of the file at `path`. Raise `InputError` if there are none, or an id repeats."""
    by_id: dict[str, Question] = {}
    for question in questions:
        first = by_id.setdefault(question.id, question)
        if first is not question:
            raise InputError(
                f'{question.place}: the id "{question.id}" is also that of {first.place}. '
                "Give each question its own id."
            )
    if not by_id:
        raise InputError(f"{path} holds no questions. Give one a line, or a table with the column question.")
    return list(by_id.values())


def require_labels(questions: Iterable[Question]) -> None:
    """Raise `InputError` if a question's file says nothing of its answers."""
    if unlabelled := next((question for question in questions if not question.labelled), None):
        raise InputError(
            f'{unlabelled.place}: question "{unlabelled.id}" has no "answers", so it cannot be scored. '
            "Give its answers, or an empty list if the archive holds none."
        )


def write_questions(path: Path, questions: Iterable[Question]) -> None:
    write_atomically(path, json_lines(question.to_json() for question in questions))
