"""Reads tables in which each question's row repeats its text: MultiOCR-QA, ChroniclingAmericaQA, SQuAD."""

from collections.abc import Iterable, Mapping
from itertools import zip_longest
from typing import Any, NamedTuple

from reticent.corpora.layouts.datasets import Dataset, text_id
from reticent.corpora.layouts.question_rows import question_from, text_of, truth_column
from reticent.corpora.layouts.squad import answer_fields
from reticent.records.dates import parse_date
from reticent.records.documents import Document
from reticent.runtime.errors import InputError


class Layout(NamedTuple):
    """The names of the columns for the clean text, the OCR text and the source's id, in lower case."""

    clean: str
    ocr: str | None
    document: str


_LAYOUTS = (
    Layout("correctedocr_text", "rawocr_text", "document_id"),
    Layout("context", "raw_ocr", "para_id"),
    Layout("context", None, "title"),
)


def layout_of(row: Mapping[str, Any]) -> Layout | None:
    """Recognise the layout from a row, or return None for a plain table of questions."""
    names = {name.lower() for name in row}
    # In a question file, which names its documents or is DeepEval's, "context" is a remark.
    if "question" not in names or names & {"evidence", "document", "expected_output"}:
        return None
    # HotpotQA's context is a list of several texts.
    if isinstance(row.get("context"), list | dict) or "supporting_facts" in names:
        return None
    return next((layout for layout in _LAYOUTS if {layout.clean, layout.ocr or layout.clean} <= names), None)


def read_contexts(rows: Iterable[tuple[str, Mapping[str, Any]]], layout: Layout) -> Dataset:
    """Read the rows, each with its place, keeping every distinct text once."""
    dataset = Dataset()
    for number, (place, row) in enumerate(rows, 1):
        try:
            fields = _add(dataset, {name.lower(): value for name, value in row.items()}, layout)
        except (ValueError, InputError) as error:
            raise InputError(f"{place}: {str(error).rstrip('.')}.") from error
        dataset.questions.append(question_from(place, {"id": number} | fields))
    return dataset


def _add(dataset: Dataset, row: Mapping[str, Any], layout: Layout) -> dict[str, Any]:
    """Add the row's texts to the data set, and return the fields of its question."""
    clean = _text(row, layout.clean)
    source = text_of(row.get(layout.document), layout.document)
    # One source id may cover several paragraphs, and one paragraph may have been read twice.
    id = text_id(clean + _text(row, layout.ocr) if layout.ocr else clean, source)
    if id not in dataset.clean:
        date = text_of(row.get("publication_date"), "publication_date")
        about = text_of(row.get("language"), "language").lower() or None, parse_date(date) if date else None
        dataset.clean[id] = Document(id, clean, *about)
        if layout.ocr:
            dataset.ocr[id] = Document(id, _text(row, layout.ocr), *about)
    fields = {"group": source, **row, "document": id}
    if isinstance(answers := row.get("answers"), Mapping) and truth_column(row) == "answers":
        texts, starts = answers.get("text", ""), answers.get("answer_start") or []
        if not (_is_list_of(texts, str) and _is_list_of(starts, int) and len(starts) <= len(texts)):
            raise ValueError('"answers" needs two lists of one length, "text" and "answer_start". Correct it')
        fields |= answer_fields(id, clean, list(zip_longest(texts, starts)))
    elif row.get("org_answer"):
        # ChroniclingAmericaQA's "answer" is tidied, and this is how it stands in the text.
        fields["answers"] = [row["org_answer"], row.get("answer")]
    return fields


def _is_list_of(value: Any, kind: type) -> bool:
    return isinstance(value, list) and all(isinstance(item, kind) for item in value)


def _text(row: Mapping[str, Any], name: str) -> str:
    if not isinstance(text := row.get(name), str) or not text.strip():
        raise ValueError(f'"{name}" holds no text. Fill it in, or remove the row')
    return text
