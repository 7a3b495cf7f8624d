"""Reads questions from the rows of a table, whether typed into a spreadsheet or written as JSON."""

import ast
import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from unicodedata import normalize

from reticent.corpora.questions import Gold, Question
from reticent.ingest.files import File
from reticent.ingest.tables import read_rows
from reticent.ingest.tables.header import MissingColumn, column_key
from reticent.records.languages import language_code
from reticent.runtime.errors import InputError
from reticent.settings.ingest import Ingest

_QUESTION_COLUMNS = "question", "user_input", "query", "input"
_ID_COLUMNS = "id", "_id", "qid", "question_id", "query_id"
_TRUTH_COLUMNS = (
    "ground_truth",
    "ground_truths",
    "reference_answer",
    "gold_answer",
    "golden_answers",
    "expected_output",
)
_RUN_COLUMNS = {"contexts", "retrieved_contexts", "response", "user_input"}
"""Columns of a file that records a system's run, as RAGAS's do. Its `answer` is what that system said."""
_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\"""")


def read_questions(path: Path) -> Iterator[Question]:
    """Yield the questions of a table or a text file. Without ids, they are numbered from 1."""
    for number, (place, row) in enumerate(question_rows(path), 1):
        yield question_from(place, {"id": number} | row)


def question_rows(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield each row with its place. Its `question` and `id` get those names, whatever the file's are."""
    try:
        # Hugging Face's viewer wraps each row in another.
        wrapped = ("row",) if path.suffix.lower() == ".json" else ()
        for place, row in read_rows(path, [_QUESTION_COLUMNS + wrapped]):
            if isinstance(row.get("row"), dict):
                row = {column_key(name): value for name, value in row["row"].items()}
            for own, names in ("question", _QUESTION_COLUMNS), ("id", _ID_COLUMNS):
                row |= next(({own: row[name]} for name in names if name in row), {})
            yield from _by_column(place, row) if isinstance(row.get("question"), list) else [(place, row)]
    except MissingColumn:
        if path.suffix.lower() not in (".txt", ".text", ""):
            raise
        yield from _by_line(path)


def _by_column(place: str, columns: Mapping[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield the rows of a table that is given as a list for each column, as `Dataset.from_dict` takes it."""
    count = len(columns["question"])
    if odd := next((name for name, cells in columns.items() if not _has(cells, count)), None):
        raise InputError(f'{place}: "question" lists {count} values, and "{odd}" does not. Make them agree.')
    for at in range(count):
        yield f"{place}, question {at + 1}", {name: cells[at] for name, cells in columns.items()}


def _has(cells: Any, count: int) -> bool:
    return isinstance(cells, list) and len(cells) == count


def _by_line(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield the rows of a text file that has a question on each line."""
    for number, line in enumerate(File(path, path.parent, Ingest(), named=True).lines(), 1):
        if "\t" in line.strip():
            raise InputError(
                f'{path}, line {number} has columns. Name them in a first line: "id", "question".'
            )
        if line.strip():
            yield f"{path}, line {number}", {"question": line}


def question_from(place: str, row: Mapping[str, Any]) -> Question:
    """Make a question of a row, or raise an `InputError` that names its `place`."""
    try:
        id, text = text_of(row.get("id"), "id"), text_of(row.get("question"), "question")
        if not id or not text:
            raise ValueError(f"the {'question' if id else 'id'} is empty. Fill it in, or remove the row")
        evidence, truth = _evidence(row), truth_column(row)
        return Question(
            id,
            text,
            language=language_code(_label(row, "language")),
            answers=_answers(row[truth], truth) if truth else (),
            evidence=evidence,
            group=text_of(row.get("group"), "group"),
            kind=_label(row, "kind"),
            split=_label(row, "split"),
            labelled=bool(evidence or truth),
            document=None if evidence else text_of(row.get("document"), "document") or None,
            place=place,
            form=_label(row, "form"),
            written_by=text_of(row.get("written_by"), "written_by") or None,
        )
    except ValueError as error:
        raise InputError(f"{place}: {error}.") from error


def truth_column(row: Mapping[str, Any]) -> str | None:
    """Name the column that has the gold answers, if the row has one.

    `reference` counts only in the record of a system's run. Elsewhere it may be a shelf mark.
    """
    others = ("answers", "answer") if _RUN_COLUMNS.isdisjoint(row) else ("reference", "answers")
    return next((name for name in (*_TRUTH_COLUMNS, *others) if name in row), None)


def text_of(value: Any, name: str) -> str:
    """Return a cell as text. A whole number that a spreadsheet made a float loses its ".0"."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, dict | list):
        raise ValueError(f'"{name}" holds a list or an object. Give it as text')
    return "" if value is None else str(value).strip()


def _label(row: Mapping[str, Any], name: str) -> str | None:
    """Normalise a label that was typed by hand, so that "Test." does not become a split of its own."""
    return normalize("NFKC", text_of(row.get(name), name)).lower().strip(" .,;:") or None


def _listed(value: Any, name: str) -> list[Any]:
    """List a cell's values. It holds one, or several in the way that JSON, pandas or NumPy write a list."""
    if isinstance(value, str) and value.strip().startswith(('["', "['", "[{", "[]", "[ ", "{")):
        try:
            if re.fullmatch(r"\s*\[[\s,]*\]\s*", _QUOTED.sub("", value)) and "'" in value.strip()[:3]:
                return [ast.literal_eval(text) for text in _QUOTED.findall(value)]
            value = json.loads(value)
        except (ValueError, SyntaxError, RecursionError):
            raise ValueError(
                f'"{name}" looks like a list but is not JSON. Write it with double quotes: ["a", "b"]'
            ) from None
    return list(value) if isinstance(value, list | tuple) else [] if value in (None, "") else [value]


def _answers(value: Any, name: str) -> tuple[str, ...]:
    answers = []
    for answer in _listed(value, name):
        # SQuAD's rows have their answers under `text`, and TriviaQA's under `value` and `aliases`.
        parts = [
            answer[key] for key in ("text", "value", "aliases") if isinstance(answer, dict) and key in answer
        ]
        answers += [one for part in parts or [answer] for one in (part if isinstance(part, list) else [part])]
    return tuple(dict.fromkeys(filter(None, (text_of(answer, name) for answer in answers))))


def _evidence(row: Mapping[str, Any]) -> tuple[Gold, ...]:
    spans = _listed(row.get("evidence"), "evidence")
    if not spans and any(row.get(name) not in (None, "") for name in ("start", "end")):
        spans = [row]
    return tuple(dict.fromkeys(map(_gold, spans)))


def _gold(span: Any) -> Gold:
    if not isinstance(span, Mapping) or not text_of(span.get("document"), "document"):
        raise ValueError("evidence needs a document, a start and an end. Give all three, or leave it out")
    start, end = (_offset(span.get(name), name) for name in ("start", "end"))
    if start >= end:
        raise ValueError(f"evidence starts at {start} and ends at {end}. The end must be the larger")
    return Gold(text_of(span["document"], "document"), start, end)


def _offset(value: Any, name: str) -> int:
    digits = text_of(value, name).removesuffix(".0")
    if not digits.isdecimal():
        raise ValueError(f'{name} is "{digits}". Give the number of characters before it, in plain digits')
    return int(digits)
