"""Reads a IIIF manifest of Presentation 2 or 3, whose text is in annotations or in OCR files beside it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from reticent.ingest.files import Claim, File, NoDocuments, ReadResult
from reticent.ingest.formats import iiif_links
from reticent.ingest.formats.iiif_annotations import annotated_page
from reticent.ingest.formats.iiif_links import Resource, id_of, is_embedded, objects
from reticent.ingest.formats.json import OPENING, load_values
from reticent.ingest.formats.registry import FileFormat, FileHead, Match
from reticent.ingest.metadata.issue_labels import issue_id, sole_language, split_label
from reticent.ingest.metadata.stated_dates import date_or_none, most_precise
from reticent.ingest.pages.articles import Issue, issue_documents
from reticent.ingest.pairing.linked_files import is_remote, present
from reticent.ingest.pairing.page_files import PageEntry, load_pages
from reticent.records.documents import ImageService
from reticent.records.languages import language_code

_DATE_LABELS = ("date", "date issued", "issued", "publication date", "datum", "erscheinungsdatum")
_MARKER = re.compile(r"iiif\.io\\?/api\\?/presentation|\"@?type\"\s*:\s*\"(?:sc:)?Manifest\"")
_LEVELS_OF_3 = "level0", "level1", "level2"
_ROW = re.compile(r'^\{.*"text"\s*:', re.MULTILINE)


def _probe(head: FileHead) -> Match | None:
    """Recognise a manifest, but not a table of documents whose rows merely mention IIIF."""
    signed = OPENING.match(head.text) and _MARKER.search(head.text)
    return Match.CONTENT if signed and not _ROW.search(head.text) else None


def _read(file: File) -> Iterator[ReadResult]:
    """Read each canvas from its OCR file if that was delivered, and otherwise from its annotations."""
    manifest = load_values(file)[0]
    if not (canvases := iiif_links.canvases_of(manifest)):
        raise NoDocuments("IIIF without canvases")
    entries, embedded = [_entry(*numbered) for numbered in enumerate(canvases, 1)], {}
    for at, canvas in enumerate(canvases):
        pages, paths = _annotation_pages(file, canvas)
        yield from map(Claim, paths)
        if not present(file, entries[at].texts) and (page := annotated_page(pages)).words:
            embedded[name := f"\0{at}"] = [page]
            entries[at] = replace(entries[at], texts=[name])
    loaded = load_pages(file, entries, embedded=embedded)
    yield from loaded.results
    for position, page in loaded.by_entry.items():
        size = [canvases[position].get(side) for side in ("width", "height")]
        if not page.width and all(isinstance(side, int) for side in size):
            page.width, page.height = size
    yield from issue_documents(file, _issue(file, manifest), loaded.pages)


def _annotation_pages(file: File, canvas: Resource) -> tuple[list[Resource], list[Path]]:
    """Return a canvas's annotation pages, embedded or delivered, and the files of the latter."""
    listed = iiif_links.annotation_pages(canvas)
    paths = present(file, [id_of(page) for page in listed if not is_embedded(page)])
    return [
        *filter(is_embedded, listed),
        *(page for path in paths for page in load_values(file.at(path))),
    ], paths


def _entry(position: int, canvas: Resource) -> PageEntry:
    texts, bodies = iiif_links.text_links(canvas), iiif_links.bodies_of(canvas)
    pictures = [body for body in bodies if "Image" in str(body.get("type") or body.get("@type"))]
    services = {id: service for picture in pictures for id, service in _services(picture, canvas) if id}
    return PageEntry(position, texts, list(services), services=services)


def _services(picture: Resource, canvas: Resource) -> Iterator[tuple[str, ImageService]]:
    """Yield the addresses of a canvas's picture with their image services, the most useful first.

    A service of level 0 cannot crop or scale, so the plain picture is preferred to it.
    """
    for service in objects(picture, "service")[:1]:
        description = str([service.get(name) for name in ("@context", "type", "@type", "profile")])
        version = (
            3 if re.search(r"Service3|image/3", description) or service.get("profile") in _LEVELS_OF_3 else 2
        )
        level = int(match[1]) if (match := re.search(r"level([012])", description)) else 0
        # Version 1 of the Image API has other addresses, so it is treated as a plain picture.
        level *= not re.search(r"Service1|image/1|image-api/", description)
        sources = service, picture if re.search("/full/(full|max)/", id_of(picture)) else {}, canvas
        sizes = ([one.get(side) for side in ("width", "height")] for one in sources)
        size = next((size for size in sizes if all(isinstance(side, int) and side > 0 for side in size)), ())
        if level or not id_of(picture) or id_of(picture) == id_of(service):
            yield id_of(service), ImageService(version, level, *size)
            if id_of(picture) == id_of(service):
                return
    yield id_of(picture), ImageService()


def _issue(file: File, manifest: Resource) -> Issue:
    """Take an issue's details from the manifest's label, metadata and `navDate`."""
    fields = {
        label.casefold(): _texts(entry.get("value"))
        for entry in objects(manifest, "metadata")
        for label in _texts(entry.get("label"))
    }
    publication, labelled = split_label(next(iter(_texts(manifest.get("label"))), None))
    stated = [date for label in _DATE_LABELS for date in fields.get(label, ())]
    single = [date for date in stated if "/" not in (date_or_none(date) or "/")]
    # navDate ranks low, as it must name a day even where none is known. A range may be the whole title's.
    dates = [labelled, *single, *_texts(manifest.get("navDate")), most_precise(stated)]
    date = next(filter(None, dates), None)
    id = issue_id(file, publication, date, [id_of(manifest)] if is_remote(id_of(manifest)) else [])
    return Issue(id, publication, date, sole_language(map(language_code, fields.get("language", ()))))


def _texts(value: Any) -> list[str]:
    """Return the strings in a label or value, which may be a string, a list or a map of languages."""
    if isinstance(value, dict):
        value = value.get("@value") or list(value.values())
    if isinstance(value, list):
        return [text for inner in value for text in _texts(inner)]
    return [value.strip()] if isinstance(value, str) and value.strip() else []


FORMAT = FileFormat(probe=_probe, other_suffixes=(".json",), read=_read, manifest=True)
