"""IIIF Presentation 2 and 3: a manifest whose canvases link to OCR files that lie beside it."""

import re
from collections.abc import Iterator
from typing import Any

from reticent.core.documents import ImageService
from reticent.core.languages import language_code
from reticent.ingest.files import File, NoDocuments, ReadResult
from reticent.ingest.formats.json import OPENING, load
from reticent.ingest.issues import (
    Issue,
    catalogued_date,
    issue_documents,
    issue_id,
    sole_language,
    split_label,
)
from reticent.ingest.pages import PageEntry, load_pages
from reticent.ingest.references import is_remote
from reticent.ingest.registry import FileFormat, FileHead, Match

_LAYOUT = re.compile(r"alto|hocr|page\+xml|pagecontent|abbyy", re.IGNORECASE)
_ANY_TEXT = re.compile(r"\.(?:xml|txt)\b|(?:text|application)/xml|text/plain", re.IGNORECASE)
_DATE_LABELS = ("date", "date issued", "issued", "publication date", "datum", "erscheinungsdatum")
_SIGN = re.compile(r"iiif\.io\\?/api\\?/presentation|\"@?type\"\s*:\s*\"(?:sc:)?Manifest\"")
_LEVELS_OF_3 = "level0", "level1", "level2"
_ROW = re.compile(r'^\{.*"text"\s*:', re.MULTILINE)


def _probe(head: FileHead) -> Match | None:
    signed = OPENING.match(head.text) and _SIGN.search(head.text)
    return Match.CONTENT if signed and not _ROW.search(head.text) else None


def _read(file: File) -> Iterator[ReadResult]:
    manifest = load(file)[0]
    canvases = [item for item in _objects(manifest, "items") if item.get("type", "Canvas") == "Canvas"]
    for sequence in _objects(manifest, "sequences")[:1]:
        canvases += _objects(sequence, "canvases")
    if not canvases:
        raise NoDocuments("IIIF without canvases")
    loaded = load_pages(file, [_entry(*numbered) for numbered in enumerate(canvases, 1)])
    yield from loaded.items
    for position, page in loaded.by_entry.items():
        size = [canvases[position].get(side) for side in ("width", "height")]
        if not page.width and all(isinstance(side, int) for side in size):
            page.width, page.height = size
    yield from issue_documents(file, _issue(file, manifest), loaded.pages)


def _entry(position: int, canvas: dict[str, Any]) -> PageEntry:
    notes = [note for page in _objects(canvas, "items", "annotations") for note in _objects(page, "items")]
    notes += _objects(canvas, "images")
    bodies = [body for note in notes for body in _objects(note, "body", "resource")]
    bodies += [choice for body in bodies for choice in _objects(body, "items", "default")]
    links = [
        (_id(link), str(link)) for link in [*_objects(canvas, "seeAlso", "rendering"), *bodies] if _id(link)
    ]
    texts = [id for id, said in links if _LAYOUT.search(said) and not re.search(r"image/|Image\b", said)]
    texts = texts or [id for id, said in links if _ANY_TEXT.search(said)]
    pictures = [body for body in bodies if "Image" in str(body.get("type") or body.get("@type"))]
    services = {id: service for picture in pictures for id, service in _services(picture, canvas) if id}
    return PageEntry(position, texts, list(services), services=services)


def _services(picture: dict[str, Any], canvas: dict[str, Any]) -> Iterator[tuple[str, ImageService]]:
    """The most useful first. A service of level 0 offers nothing that the picture does not."""
    for service in _objects(picture, "service")[:1]:
        said = str([service.get(name) for name in ("@context", "type", "@type", "profile")])
        version = 3 if re.search(r"Service3|image/3", said) or service.get("profile") in _LEVELS_OF_3 else 2
        level = int(found[1]) if (found := re.search(r"level([012])", said)) else 0
        # Version 1 names its files otherwise.
        level *= not re.search(r"Service1|image/1|image-api/", said)
        sources = service, picture if re.search("/full/(full|max)/", _id(picture)) else {}, canvas
        sizes = ([one.get(side) for side in ("width", "height")] for one in sources)
        size = next((size for size in sizes if all(isinstance(side, int) and side > 0 for side in size)), ())
        if level or not _id(picture) or _id(picture) == _id(service):
            yield _id(service), ImageService(version, level, *size)
            if _id(picture) == _id(service):
                return
    yield _id(picture), ImageService()


def _issue(file: File, manifest: dict[str, Any]) -> Issue:
    fields = {
        label.casefold(): _texts(entry.get("value"))
        for entry in _objects(manifest, "metadata")
        for label in _texts(entry.get("label"))
    }
    publication, labelled = split_label(next(iter(_texts(manifest.get("label"))), None))
    stated = [date for label in _DATE_LABELS for date in fields.get(label, ()) if catalogued_date(date)]
    # navDate must be a full date even where only the year is known, so it comes last.
    date = next(filter(None, [labelled, *stated, *_texts(manifest.get("navDate"))]), None)
    id = issue_id(file, publication, date, [_id(manifest)] if is_remote(_id(manifest)) else [])
    return Issue(id, publication, date, sole_language(map(language_code, fields.get("language", ()))))


def _objects(parent: Any, *names: str) -> list[dict[str, Any]]:
    """Version 2 allows one value for a list, and an address for an object."""
    values = [parent.get(name) for name in names] if isinstance(parent, dict) else []
    items = [item for value in values for item in (value if isinstance(value, list) else [value])]
    return [{"id": item} if isinstance(item, str) else item for item in items if isinstance(item, dict | str)]


def _id(resource: dict[str, Any]) -> str:
    return str(resource.get("id") or resource.get("@id") or "")


def _texts(value: Any) -> list[str]:
    if isinstance(value, dict):
        value = value.get("@value") or list(value.values())
    if isinstance(value, list):
        return [text for inner in value for text in _texts(inner)]
    return [value.strip()] if isinstance(value, str) and value.strip() else []


FORMAT = FileFormat(probe=_probe, other_suffixes=(".json",), read=_read, manifest=True)
