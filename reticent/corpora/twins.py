"""A corpus: OCR documents, their clean twins and labelled questions."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from reticent.core.documents import Document
from reticent.core.errors import InputError
from reticent.core.settings import Settings
from reticent.corpora.locating import Locator
from reticent.corpora.questions import Question, load_questions
from reticent.ingest.delivery import read_documents


@dataclass(frozen=True, slots=True)
class Corpus:
    ocr: dict[str, Document]
    clean: dict[str, Document]
    """By the id of the OCR twin. Empty where there is no clean text."""
    questions: list[Question]
    """Each answerable one has answers and evidence."""
    problems: list[str] = field(default_factory=list)
    """What was doubtful or left out, in full sentences."""


def load_corpus(
    ocr: str | Path, clean: str | Path | None, questions: str | Path, settings: Settings | None = None
) -> Corpus:
    """Pair the twins, check the evidence, and locate answers that have no offsets."""
    settings = settings or Settings()
    asked = load_questions(questions)
    scans = {document.id: document for document in read_documents(Path(ocr), settings.ingest)}
    twins = (
        {document.id: document for document in read_documents(Path(clean), settings.ingest)} if clean else {}
    )
    return assemble(scans, twins, asked)


def assemble(ocr: dict[str, Document], clean: dict[str, Document], questions: Sequence[Question]) -> Corpus:
    if unlabelled := next((question for question in questions if not question.labelled), None):
        raise InputError(
            f'{unlabelled.place}: question "{unlabelled.id}" has no "answers", so it cannot be scored. '
            "Give its answers, or an empty list if the archive holds none."
        )
    problems = []
    if clean and (alone := ocr.keys() - clean.keys()):
        problems.append(f"OCR documents without a clean twin: {_some(alone)}.")
    if lost := clean.keys() - ocr.keys():
        problems.append(f"Clean documents without an OCR twin: {_some(lost)}.")
    locator = Locator(ocr, clean)
    placed = [found for question in questions if (found := locator.place(question))]
    return Corpus(ocr, clean, placed, problems + locator.problems)


def _some(ids: Collection[str]) -> str:
    shown: Iterable[str] = (f'"{id}"' for id in sorted(ids)[:3])
    return f"{len(ids):,} ({', '.join(shown)}{', ...' if len(ids) > 3 else ''})"
