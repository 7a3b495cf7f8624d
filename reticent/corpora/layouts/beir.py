"""Reads a BEIR folder: corpus.jsonl, queries.jsonl, and graded documents in qrels/SPLIT.tsv."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from reticent.corpora.layouts.question_rows import question_from, text_of
from reticent.corpora.questions import distinct
from reticent.corpora.twins import Corpus
from reticent.ingest.tables import read_rows
from reticent.records.documents import Document
from reticent.runtime.errors import InputError


def load_beir(folder: Path, split: str) -> Corpus:
    """Load the queries that the split judges. They have graded documents in place of answers."""
    qrels = folder / "qrels" / f"{split}.tsv"
    if not qrels.is_file():
        splits = ", ".join(sorted(path.stem for path in folder.glob("qrels/*.tsv")))
        remedy = f"Set split to one of: {splits}" if splits else "Name the folder that holds corpus.jsonl"
        raise InputError(f"{qrels} does not exist. {remedy}.")
    documents, empty = _documents(folder / "corpus.jsonl")
    path = folder / "queries.jsonl"
    rows = _fields(path, "_id", "text")
    queries = distinct((question_from(place, {"id": id, "question": text}) for place, id, text in rows), path)
    known = {query.id for query in queries}
    judged = set()
    grades: dict[str, dict[str, int]] = {}
    for place, query, document, grade in _fields(qrels, "query-id", "corpus-id", "score"):
        if query not in known:
            raise InputError(f'{place}: query "{query}" is not in {path}. Add it, or remove the row.')
        if not (digits := grade.removesuffix(".0")).removeprefix("-").isdecimal():
            raise InputError(f'{place}: the score is "{grade}". Give a whole number.')
        judged.add(query)
        if int(digits) > 0:
            grades.setdefault(query, {})[document] = int(digits)
    problems = [f"Documents without text, which cannot be found: {empty:,}."] if empty else []
    if absent := {id for graded in grades.values() for id in graded} - documents.keys():
        problems.append(f'Relevant documents that cannot be found: {len(absent):,}, such as "{min(absent)}".')
    if hopeless := judged - grades.keys():
        problems.append(f"Queries left out because no document is relevant to them: {len(hopeless):,}.")
    questions = [replace(query, split=split) for query in queries if query.id in grades]
    return Corpus(documents, {}, questions, problems, grades)


def _documents(path: Path) -> tuple[dict[str, Document], int]:
    """Return the documents, each with its title before its text as in BEIR, and the number of empty ones."""
    documents: dict[str, Document] = {}
    empty = 0
    for place, id, text, title in _fields(path, "_id", "text", optional="title"):
        if not id or id in documents:
            raise InputError(f'{place}: the id "{id}" is empty or was used before. Give each text its own.')
        if whole := f"{title}\n{text}".strip():
            documents[id] = Document(id, whole)
        else:
            empty += 1
    return documents, empty


def _fields(path: Path, *names: str, optional: str | None = None) -> Iterator[tuple[str, ...]]:
    """Yield each row's place, followed by those of its cells as text."""
    for place, row in read_rows(path, names):
        try:
            yield place, *(text_of(row.get(name), name) for name in (*names, optional) if name)
        except ValueError as error:
            raise InputError(f"{place}: {error}.") from error
