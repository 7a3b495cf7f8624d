"""Reads SQuAD 1.1 and 2.0 JSON, and its translations such as XQuAD and PIAF."""

import re
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from reticent.corpora.layouts.datasets import Dataset, text_id
from reticent.corpora.layouts.question_rows import question_from
from reticent.records.documents import Document
from reticent.runtime.errors import InputError

_SIGN = re.compile(rb'"paragraphs"\s*:\s*\[\s*\{')
_HEAD = 1 << 16


class _Part(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class _Answer(_Part):
    text: str
    answer_start: int | None = None


class _Asked(_Part):
    id: str
    question: str
    answers: list[_Answer] = Field(default_factory=list)
    is_impossible: bool = False


class _Paragraph(_Part):
    context: str
    qas: list[_Asked]


class _Article(_Part):
    title: str | None = None
    paragraphs: list[_Paragraph]


class _File(_Part):
    """A SQuAD file: articles of paragraphs, each with its questions and their answers."""

    data: list[_Article]


def is_squad(path: Path) -> bool:
    """Say whether the beginning of a file looks like SQuAD."""
    with path.open("rb") as file:
        head = file.read(_HEAD)
    return bool(_SIGN.search(head)) and b'"data"' in head and b'"context"' in head


def read_squad(path: Path) -> Dataset:
    """Read a SQuAD file. Each paragraph becomes a document, and each article a group."""
    try:
        articles = _File.model_validate_json(path.read_bytes().removeprefix(b"\xef\xbb\xbf")).data
    except ValidationError as error:
        problem = error.errors()[0]
        place = ", at " + ".".join(map(str, problem["loc"])) if problem["loc"] else ""
        raise InputError(f"{path}{place}: {problem['msg']}. Correct it to the SQuAD layout.") from error
    dataset = Dataset()
    for a, article in enumerate(articles):
        for p, paragraph in enumerate(article.paragraphs):
            id = text_id(paragraph.context, article.title or "")
            dataset.clean[id] = Document(id, paragraph.context)
            for q, asked in enumerate(paragraph.qas):
                row: dict[str, object] = {"id": asked.id, "question": asked.question}
                row["group"] = article.title or f"article-{a}"
                if asked.is_impossible:
                    row |= {"answers": [], "kind": "near_miss"}
                elif "answers" in asked.model_fields_set:
                    answers = [(answer.text, answer.answer_start) for answer in asked.answers]
                    row |= answer_fields(id, paragraph.context, answers)
                dataset.questions.append(question_from(f"{path}, at data.{a}.paragraphs.{p}.qas.{q}", row))
    return dataset


def answer_fields(document: str, text: str, answers: list[tuple[str, int | None]]) -> dict[str, object]:
    """Return a question's `answers`, `evidence` and `document`, from answers with their offsets.

    Translated sets often have wrong offsets. Those are dropped, and the answer is later located by its words.
    """
    evidence = [
        {"document": document, "start": start, "end": start + len(answer)}
        for answer, start in answers
        if answer.strip() and start is not None and start >= 0 and text.startswith(answer, start)
    ]
    return {"answers": [answer for answer, _ in answers], "evidence": evidence, "document": document}
