"""What a IIIF manifest or collection links to, in Presentation 2 and 3."""

import re
from typing import Any

_LAYOUT = re.compile(r"alto|hocr|page\+xml|pagecontent|abbyy", re.IGNORECASE)
_ANY_TEXT = re.compile(r"\.(?:xml|txt)\b|(?:text|application)/xml|text/plain", re.IGNORECASE)

Resource = dict[str, Any]


def canvases_of(manifest: Any) -> list[Resource]:
    canvases = [item for item in objects(manifest, "items") if item.get("type", "Canvas") == "Canvas"]
    return canvases + [
        one for sequence in objects(manifest, "sequences")[:1] for one in objects(sequence, "canvases")
    ]


def bodies_of(canvas: Resource) -> list[Resource]:
    notes = [note for page in objects(canvas, "items", "annotations") for note in objects(page, "items")]
    bodies = [
        body for note in notes + objects(canvas, "images") for body in objects(note, "body", "resource")
    ]
    return bodies + [choice for body in bodies for choice in objects(body, "items", "default")]


def text_links(canvas: Resource) -> list[str]:
    """Its OCR files: those with a layout, or else any text."""
    linked = [*objects(canvas, "seeAlso", "rendering"), *bodies_of(canvas)]
    links = [
        (id_of(link), str(link))
        for link in linked
        if id_of(link) and not ("value" in link or "chars" in link)
    ]
    texts = [id for id, said in links if _LAYOUT.search(said) and not re.search(r"image/|Image\b", said)]
    return texts or [id for id, said in links if _ANY_TEXT.search(said)]


def annotation_pages(canvas: Resource) -> list[Resource]:
    return objects(canvas, "annotations", "otherContent")


def is_held(page: Resource) -> bool:
    """Whether an annotation page holds its annotations, and does not only give their address."""
    return "items" in page or "resources" in page


def objects(parent: Any, *names: str) -> list[dict[str, Any]]:
    """Version 2 allows one value for a list, and an address for an object."""
    values = [parent.get(name) for name in names] if isinstance(parent, dict) else []
    items = [item for value in values for item in (value if isinstance(value, list) else [value])]
    return [{"id": item} if isinstance(item, str) else item for item in items if isinstance(item, dict | str)]


def id_of(resource: dict[str, Any]) -> str:
    return str(resource.get("id") or resource.get("@id") or "")
