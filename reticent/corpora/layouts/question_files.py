"""Reads a file of questions in any layout, which it recognises by the names of the fields."""

from itertools import chain
from pathlib import Path

from reticent.corpora.layouts import context_rows, squad
from reticent.corpora.layouts.datasets import Dataset
from reticent.corpora.layouts.question_rows import question_rows, read_questions
from reticent.corpora.questions import Question, distinct
from reticent.runtime.errors import InputError


def load_questions(path: str | Path) -> list[Question]:
    """Read a table or list of questions, or those of a SQuAD, MultiOCR-QA or ChroniclingAmericaQA file."""
    path = Path(path)
    dataset = read_dataset(path)
    return distinct(dataset.questions if dataset else read_questions(path), path)


def read_dataset(path: Path) -> Dataset | None:
    """Read a file that holds both texts and questions. Return None for any other file."""
    if not path.is_file():
        return None
    if squad.is_squad(path):
        return squad.read_squad(path)
    rows = question_rows(path)
    try:
        first = next(rows)
    except (InputError, StopIteration):
        # Not a table of questions. If it should have been, its own reader says what is wrong.
        return None
    layout = context_rows.layout_of(first[1])
    return context_rows.read_contexts(chain([first], rows), layout) if layout else None
