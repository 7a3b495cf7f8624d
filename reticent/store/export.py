"""A document as `reticent export` prints it, which `reticent ingest` reads back."""

from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter, ValidationError

from reticent.records.documents import Dispute, Document

_DISPUTES = TypeAdapter(tuple[Dispute, ...])


def exported(document: Document) -> dict[str, Any]:
    """Turn a document into a JSON object: the archive's own fields, and then the others of its source."""
    record: dict[str, Any] = {
        "id": document.id,
        "text": document.text,
        "language": document.language,
        "date": document.date,
        "publication": document.publication,
        "title": document.title,
    }
    if document.pages:
        record["pages"] = list(dict.fromkeys(page.number for page in document.pages))
    if document.disputes:
        record["disputes"] = [dispute._asdict() for dispute in document.disputes]
    return record | {name: value for name, value in document.extra.items() if name not in record}


def with_exported_disputes(document: Document) -> Document:
    """Take up the `disputes` that an export gave a document. Any other field of that name stays a field."""
    if not document.extra.get("disputes"):
        return document
    extra = dict(document.extra)
    try:
        return replace(document, disputes=_DISPUTES.validate_python(extra.pop("disputes")), extra=extra)
    except ValidationError:
        return document
