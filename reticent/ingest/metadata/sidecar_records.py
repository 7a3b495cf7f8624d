"""Fills in a document's title, date, publication and language from a record beside it, or from its path."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from reticent.ingest.files import File
from reticent.ingest.files.markup import Element, name_of, parse_xml, text_of
from reticent.ingest.formats.json import load_values
from reticent.ingest.formats.registry import item_name
from reticent.ingest.metadata.issue_labels import unless_placeholder
from reticent.ingest.metadata.mods import describe
from reticent.ingest.metadata.stated_dates import AS_WRITTEN, date_or_none, read_date
from reticent.ingest.pairing.linked_files import few_neighbours, present, sidecars
from reticent.ingest.pairing.paperwork import DSPACE_RECORD, is_dspace_item, is_note
from reticent.records.documents import Document
from reticent.runtime.errors import InputError

_ROOTS = "metadata", "dc", "dublin_core", "mods", "record", "rdf", "trpdocmetadata"
_NAMED_AS_RECORD = re.compile(r"[._-](?:meta|metadata|dc|mods)\.(?:xml|json)$", re.IGNORECASE)
_FOLDER_RECORD = re.compile(r"(?:metadata|dublin_core|dc|mods)\.(?:xml|json)", re.IGNORECASE)
_FIELDS = {
    "title": ("title",),
    "date": ("date", "issued", "year", "date.issued", "date.created"),
    "language": ("language", "lang"),
    "publication": ("publication", "newspaper", "journaltitle"),
}
_LARGEST_RECORD = 200_000
# Later years in a path are mostly those of the scanning.
_YEAR = r"(?P<year>1[5-9]\d\d)"
_MONTH, _DAY = r"(?P<month>0[1-9]|1[0-2])", r"(?P<day>0[1-9]|[12]\d|3[01])"
_IN_A_PATH = [
    re.compile(pattern)
    for pattern in (
        rf"(?<!\d){_YEAR}(?P<apart>[-_./]?){_MONTH}(?P=apart){_DAY}(?!\d)",
        rf"/{_YEAR}/?{_MONTH}{_DAY}(?:0\d)?[/.]",
        rf"(?<!\d){_DAY}\.{_MONTH}\.{_YEAR}(?!\d)",
        rf"/{_YEAR}(?:[-_]{_MONTH})?/",
    )
]
_FOLDERS_UP = 5


def sidecar_details(file: File) -> tuple[dict[str, str], list[Path]]:
    """Return the details that records of the same name or folder give, and those records' paths."""
    details: dict[str, str] = {}
    records: list[Path] = []
    for path in dict.fromkeys([*sidecars(file), *_folder_records(file)]):
        if path.suffix.lower() in (".xml", ".json") and path.stat().st_size <= _LARGEST_RECORD:
            try:
                fields_read = _record(file.at(path))
            except InputError:
                continue  # It is reported when its own turn comes.
            if fields_read:
                details, records = fields_read | details, [*records, path]
    return details, records


def _folder_records(file: File) -> list[Path]:
    """Return records such as `metadata.xml`, which describe a file only if it is the folder's item."""
    folder = file.path.parent
    if is_dspace_item(folder):
        return present(file, [DSPACE_RECORD])
    names = [name for name in few_neighbours(file) if not is_note(name)]
    records = list(filter(_FOLDER_RECORD.fullmatch, names))
    alone = {item_name(name) for name in names if name not in records} == {item_name(file.path.name)}
    return present(file, records) if alone else []


def with_details(document: Document, file: File, details: dict[str, str]) -> Document:
    """Complete a document from `details` and from its file's path, and drop placeholders.

    A record's title replaces that of a page or a whole text, but never an article's headline. Every other
    detail is used only where the document has none.
    """
    whole = document.extra.get("kind", "page") in ("page", "text")
    title = (details.get("title") if whole else None) or unless_placeholder(document.title)
    date, extra = document.date, document.extra
    if not date and (written := details.get("date")):
        date, as_written = read_date(file, written)
        extra = {**as_written, **extra}
    if not date and AS_WRITTEN not in extra and (date := _date_in_path(file)):
        extra = {**extra, "date_source": "path"}
    publication = unless_placeholder(document.publication) or details.get("publication")
    language = document.language or details.get("language")
    return replace(document, title=title, date=date, publication=publication, language=language, extra=extra)


def _date_in_path(file: File) -> str | None:
    """Return the most precise date in a file's path, and of several the one nearest to the file."""
    path = "/" + "/".join([*file.folders()[:_FOLDERS_UP][::-1], file.path.name])
    for pattern in _IN_A_PATH:
        for match in reversed(list(pattern.finditer(path))):
            parts = (match.groupdict().get(name) for name in ("year", "month", "day"))
            if date := date_or_none("-".join(filter(None, parts))):
                return date
    return None


def _record(file: File) -> dict[str, str]:
    """Return the details in a JSON or XML record. They are empty if the file is something else."""
    fields: dict[str, Any] = {}
    if file.suffix == ".json":
        record = next(iter(load_values(file)), None)
        record = record.get("metadata", record) if isinstance(record, dict) else None
        if isinstance(record, dict) and (_NAMED_AS_RECORD.search(file.name) or "text" not in record):
            fields = {name.lower(): value for name, value in record.items()}
    elif name_of(root := parse_xml(file)).lower() in _ROOTS:
        if name_of(root) == "mods":
            mods = describe(root)
            fields = {"title": mods.title, "publication": mods.host}
            fields |= {"date": mods.dates, "language": mods.languages}
        else:
            fields = {_field_name(element): text_of(element) for element in reversed(list(root.iter()))}
    values = {
        field: next(filter(None, (_first(fields.get(name)) for name in names)), None)
        for field, names in _FIELDS.items()
    }
    return {field: value for field, value in values.items() if value}


def _field_name(element: Element) -> str:
    """Return a field's name. DSpace gives it in attributes, and qualifies its own dates of deposit."""
    name, qualifier = element.get("element"), element.get("qualifier") or "none"
    if name is None:
        return name_of(element).lower()
    return str(name if qualifier in ("none", "iso") else f"{name}.{qualifier}")


def _first(value: Any) -> str | None:
    value = next(iter(value), None) if isinstance(value, list | tuple) else value
    return unless_placeholder(str(value)) if isinstance(value, str | int) else None
