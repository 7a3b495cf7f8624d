"""Questions from rows, whether typed into a spreadsheet or written as JSON."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from unicodedata import normalize

from reticent.core.errors import InputError
from reticent.core.languages import language_code
from reticent.corpora.questions import Gold, Question
from reticent.ingest.tables import read_rows


def read_questions(path: Path) -> Iterator[Question]:
    for place, row in read_rows(path, ("id", "question")):
        yield question_from(place, row)


def question_from(place: str, row: Mapping[str, Any]) -> Question:
    try:
        id, text = text_of(row.get("id"), "id"), text_of(row.get("question"), "question")
        if not id or not text:
            raise ValueError(f"the {'question' if id else 'id'} is empty. Fill it in, or remove the row")
        evidence = _evidence(row)
        return Question(
            id,
            text,
            language=language_code(_label(row, "language")),
            answers=_answers(row.get("answers", row.get("answer"))),
            evidence=evidence,
            group=text_of(row.get("group"), "group"),
            kind=_label(row, "kind"),
            split=_label(row, "split"),
            labelled=bool(evidence) or "answers" in row or "answer" in row,
            document=None if evidence else text_of(row.get("document"), "document") or None,
            place=place,
        )
    except ValueError as error:
        raise InputError(f"{place}: {error}.") from error


def text_of(value: Any, name: str) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, dict | list):
        raise ValueError(f'"{name}" holds a list or an object. Give it as text')
    return "" if value is None else str(value).strip()


def _label(row: Mapping[str, Any], name: str) -> str | None:
    """Typed by hand, so "Test." must not become a split of its own."""
    return normalize("NFKC", text_of(row.get(name), name)).lower().strip(" .,;:") or None


def _listed(value: Any, name: str) -> list[Any]:
    """A cell holds one value, or several as a JSON list."""
    if isinstance(value, str) and value.strip().startswith(('["', "['", "[{", "[]", "[ ", "{")):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            raise ValueError(
                f'"{name}" looks like a list but is not JSON. Write it with double quotes: ["a", "b"]'
            ) from None
    return list(value) if isinstance(value, list | tuple) else [] if value in (None, "") else [value]


def _answers(value: Any) -> tuple[str, ...]:
    answers = (text_of(answer, "answers") for answer in _listed(value, "answers"))
    return tuple(dict.fromkeys(filter(None, answers)))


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
