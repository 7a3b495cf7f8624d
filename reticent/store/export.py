"""A document as `reticent export` prints it, which `reticent ingest` reads back."""

from typing import Any

from reticent.records.documents import Document


def exported(document: Document) -> dict[str, Any]:
    """The source's other fields follow the archive's own."""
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
    return record | {name: value for name, value in document.extra.items() if name not in record}
