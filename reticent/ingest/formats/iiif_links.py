"""Finds what a IIIF manifest or collection links to, in both Presentation 2 and 3."""

import re
from typing import Any

_LAYOUT = re.compile(r"alto|hocr|page\+xml|pagecontent|abbyy", re.IGNORECASE)
_ANY_TEXT = re.compile(r"\.(?:xml|txt)\b|(?:text|application)/xml|text/plain", re.IGNORECASE)

Resource = dict[str, Any]


def canvases_of(manifest: Any) -> list[Resource]:
    canvases = [item for item in objects(manifest, "items") if item.get("type", "Canvas") == "Canvas"]
    for sequence in objects(manifest, "sequences")[:1]:
        canvases += objects(sequence, "canvases")
    return canvases


def bodies_of(canvas: Resource) -> list[Resource]:
    """Return the resources that a canvas's annotations attach to it, such as its picture."""
    pages = objects(canvas, "items", "annotations")
    annotations = [one for page in pages for one in objects(page, "items")] + objects(canvas, "images")
    bodies = [body for annotation in annotations for body in objects(annotation, "body", "resource")]
    return bodies + [choice for body in bodies for choice in objects(body, "items", "default")]


def text_links(canvas: Resource) -> list[str]:
    """Return the addresses of a canvas's OCR files that have a layout, or else of any text files."""
    linked = [*objects(canvas, "seeAlso", "rendering"), *bodies_of(canvas)]
    links = [(id_of(one), str(one)) for one in linked if id_of(one) and not {"value", "chars"} & one.keys()]
    texts = [id for id, whole in links if _LAYOUT.search(whole) and not re.search(r"image/|Image\b", whole)]
    return texts or [id for id, whole in links if _ANY_TEXT.search(whole)]


def annotation_pages(canvas: Resource) -> list[Resource]:
    return objects(canvas, "annotations", "otherContent")


def is_embedded(page: Resource) -> bool:
    """Say whether an annotation page holds its annotations, and does not only give their address."""
    return "items" in page or "resources" in page


def objects(parent: Any, *names: str) -> list[Resource]:
    """Return the objects under these keys. Version 2 may give one for a list, or an address for an object."""
    values = [parent.get(name) for name in names] if isinstance(parent, dict) else []
    items = [item for value in values for item in (value if isinstance(value, list) else [value])]
    return [{"id": item} if isinstance(item, str) else item for item in items if isinstance(item, dict | str)]


def id_of(resource: Resource) -> str:
    return str(resource.get("id") or resource.get("@id") or "")
