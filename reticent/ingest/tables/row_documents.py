"""Makes a document of each row of a table in any format, including the tables that `export` writes."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from reticent.ingest.files import File, NoDocuments, ReadResult, Sourced
from reticent.ingest.formats.registry import FileFormat, detect
from reticent.ingest.metadata.issue_labels import unless_placeholder
from reticent.ingest.pairing.linked_files import is_remote
from reticent.ingest.tables.date_column import DateColumn
from reticent.ingest.tables.header import MissingColumn, column_key
from reticent.records.documents import Document, Page, WordBox
from reticent.records.languages import language_codes
from reticent.runtime.errors import InputError
from reticent.settings.ingest import Ingest

_NAMES = {
    "id": ("id", "_id", "doc_id", "document_id", "identifier"),
    "text": ("text", "full_text", "fulltext", "ocr_text", "content", "contents", "body"),
    "language": ("language", "lang"),
    "date": ("date", "publication_date", "issue_date", "year"),
    "publication": ("publication", "newspaper"),
    "title": ("title", "headline"),
}
_DETAILS = "language", "publication", "title"
_OTHER_DATA = {"question", "expected_output", "word_num"}
"""Columns that mark a file of questions, or the table that Tesseract writes beside its pages."""
_ABOUT_FILES = re.compile(r"manifest|meta|inventory|checksum|file_?list|delivery|report", re.IGNORECASE)
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d\d")


class _Layout(BaseModel):
    """The pages and word boxes that an exported row may have in its field `layout`."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)
    pages: tuple[Page, ...]
    words: tuple[WordBox, ...] = ()


def read_rows(
    path: str | Path, required: Sequence[str | tuple[str, ...]]
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield each row of a table with its place for messages, and with its column names in lower case.

    `required` lists the columns that must be there, each as a name or as a tuple of the names that it may
    have. Raises InputError at the first faulty row.
    """
    file, read = File(Path(path), Path(path).parent, Ingest(), named=True), None
    with suppress(NoDocuments):
        read = detect(file).rows
    if not read:
        raise InputError(f"{file} is not a table. Give JSON Lines, JSON, CSV, TSV, Excel or Parquet.")
    for place, row in read(file, [[name] if isinstance(name, str) else name for name in required]):
        if isinstance(row, InputError):
            raise row
        yield place, {column_key(name): value for name, value in row.items()}


def row_documents(file: File, format: FileFormat) -> Iterator[ReadResult]:
    """Yield a document or a failure for each row. A table of other data is skipped unless named."""
    table = _Table(file, format)
    try:
        for place, row in table.rows():
            if isinstance(row, InputError):
                yield file.failed(row)
                continue
            try:
                yield Sourced(table.document(place, row), place, str(file))
            except InputError as error:
                yield file.failed(f"{place}: {error}")
        table.dates.report()
    except MissingColumn as error:
        if not file.named and (
            isinstance(error, NoDocuments)
            or _ABOUT_FILES.search(file.name)
            or _OTHER_DATA & set(map(column_key, error.columns))
        ):
            raise NoDocuments("it holds data other than documents") from error
        flags = " and ".join(
            f"--{field}-column" for field, names in table.names.items() if names[0] in error.missing
        )
        advice = f"Say which to use with {flags}."
        if file.suffix == ".json":
            advice += " But if its items are one document's paragraphs or pages, export that as Markdown."
        raise InputError(f"{error.fault} {advice}") from error


class _Table:
    """Knows which columns of one table hold the documents' fields, and converts its rows."""

    def __init__(self, file: File, format: FileFormat) -> None:
        assert format.rows
        self._file, self._format = file, format
        chosen = {field: getattr(file.settings, f"{field}_column") for field in _NAMES}
        taken = {column_key(name) for name in chosen.values() if name}
        self.names = {
            field: [name] if name else [usual for usual in _NAMES[field] if usual not in taken] or [field]
            for field, name in chosen.items()
        }
        wanted = [names for field, names in self.names.items() if chosen[field] or field in ("id", "text")]
        self.rows = partial(format.rows, file, wanted)
        self.dates = DateColumn(self._date_cells, file.settings.date_order)

    def document(self, place: str, row: dict[str, Any]) -> Document:
        """Make a document of a row, or raise InputError with what is wrong with it."""
        fields, extra = self._split(row)
        id, text = _cell_text(fields["id"], "id"), fields["text"]
        if not id:
            raise InputError("the id is empty. Fill it in, or remove the row.")
        if _ROUNDED.fullmatch(id):
            raise InputError(f"the id {id} was rounded by a spreadsheet. Save that column as text.")
        if not isinstance(text, str):
            text = _cell_text(text, "text")
        if text is None or (not text.strip() and not self._format.has_null):
            raise InputError(f'"{id}" has no text. Fill it in, or remove the row.')
        language, publication, title = (_cell_text(fields[name], name) for name in _DETAILS)
        date, kept = self.dates.read(place, fields["date"], row)
        languages = ", ".join(language_codes(language)) or None
        document = Document(id, text, languages, date, unless_placeholder(publication), title, extra | kept)
        return self._with_layout(document)

    def _split(self, row: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
        """Split a row into the document's own fields and the other columns, which are kept as extras."""
        keys = {column_key(name): name for name in row}
        used = {
            field: next((keys[key] for key in map(column_key, names) if key in keys), None)
            for field, names in self.names.items()
        }
        # An unused column that has a field's name, such as `text`, is renamed so that export can keep both.
        extra = {
            f"source_{name}" if column_key(name) in _NAMES else name: value
            for name, value in row.items()
            if name not in used.values() and (value != "" or self._format.sparse)
        }
        return {field: None if name is None else row[name] for field, name in used.items()}, extra

    def _date_cells(self) -> Iterator[Any]:
        return (self._split(row)[0]["date"] for _, row in self.rows() if isinstance(row, dict))

    def _with_layout(self, document: Document) -> Document:
        """Restore the pages and word boxes of an exported document from its field `layout`."""
        given = document.extra.get("layout")
        if not (isinstance(given, dict) and "pages" in given):
            return document
        try:
            layout = _Layout(**given)
        except ValidationError as error:
            raise InputError(
                f'"layout" is not as export wrote it: {error.errors()[0]["msg"]}. Remove it.'
            ) from error
        parts: list[Page | WordBox] = [*layout.pages, *layout.words]
        size = len(document.text)
        if any(not 0 <= part.start <= part.end <= size for part in parts):
            raise InputError(
                '"layout" reaches beyond the text, which must have been edited since. Remove it.'
            )
        # A package may not point at files outside itself.
        pages = (
            replace(page, image=None) if self._file.package and not is_remote(page.image or "") else page
            for page in layout.pages
        )
        extra = {name: value for name, value in document.extra.items() if name not in ("layout", "pages")}
        return replace(document, pages=tuple(pages), words=layout.words, extra=extra)


def _cell_text(value: Any, field: str) -> str | None:
    """Return a cell as a trimmed string, or None if it is empty. `field` names it in an error."""
    if isinstance(value, list) and field == "language" and all(isinstance(one, str) for one in value):
        value = ", ".join(value)
    if isinstance(value, list) and len(value) <= 1 and field != "text":
        value = next(iter(value), None)
    if isinstance(value, dict | list | bool):
        raise InputError(f"the {field} is not text. Give it as one string.")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return None if value is None else str(value).strip() or None
