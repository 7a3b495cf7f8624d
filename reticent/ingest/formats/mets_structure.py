"""The files, pages and articles that a METS lists, and the links between them."""

import re
from base64 import b64decode
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from lxml import etree

from reticent.ingest.files.markup import Element, attribute, name_of, safe_parser
from reticent.ingest.pages.articles import is_article
from reticent.ingest.pairing.references import is_image

_TEXT = re.compile(r"xml|alto|hocr|html|te?xt|\bocr$")
_SMALL = re.compile(r"thumb|min|teaser|preview")


@dataclass(frozen=True, slots=True)
class FileEntry:
    reference: str
    role: str
    """`text`, `image` or `other`."""
    rank: int
    picture: bool = False
    """Whether its media type is that of an image."""


class Structure:
    def __init__(self, root: Element) -> None:
        self.files = {file.get("ID"): listed for file in root.iter("{*}file") if (listed := _listed(file))}
        maps = list(root.iter("{*}structMap"))
        logical = [tree for tree in maps if "logical" in _label(tree)]
        physical = [tree for tree in maps if "physical" in _label(tree)]
        physical = physical or [tree for tree in maps if tree not in logical]
        self.trees = [*logical, *physical[:1]]
        self.pages = list(_pages(physical[0])) if physical else []
        self.articles = [unit for tree in logical[:1] or maps for unit in _articles(tree)]
        self._divisions = {division.get("ID"): division for division in root.iter("{*}div")}
        self._links: dict[str | None, list[str]] = defaultdict(list)
        for start, end in _links(root):
            # Some producers link from the page to the article.
            backwards = start in self._divisions and any(
                tree in physical for tree in self._divisions[start].iterancestors()
            )
            self._links[end if backwards else start].append(start if backwards else end)

    def targets(self, article: Element) -> Iterator[Element]:
        """The divisions that hold an article's text, in order: its own, and those that they link to."""
        yield article
        yield from (
            self._divisions[id] for id in self._links.get(article.get("ID"), ()) if id in self._divisions
        )
        for child in article.iterchildren("{*}div"):
            if not is_article(child.get("TYPE")):
                yield from self.targets(child)

    def files_of(self, division: Element) -> list[str]:
        ids = (pointer.get("FILEID") for pointer in division.iter("{*}fptr", "{*}area"))
        return [id for id in dict.fromkeys(ids) if id in self.files]


def kind_of(division: Element) -> str:
    return division.get("TYPE", "").lower().rpartition(":")[2]


def embedded_name(file: Element) -> str:
    """A reference to a text that the METS holds itself. No file can have it as its name."""
    return f"\0{file.get('ID')}"


def embedded_alto(file: Element) -> Element | None:
    """As XML, or in Base64."""
    if encoded := file.findtext("{*}FContent/{*}binData"):
        with suppress(ValueError, etree.XMLSyntaxError):
            root = etree.fromstring(b64decode(encoded), safe_parser())
            return root if name_of(root) == "alto" else None
    return file.find("{*}FContent/{*}xmlData/{*}alto")


def _label(tree: Element) -> str:
    return f"{tree.get('TYPE')} {tree.get('LABEL')} {tree.get('ID')}".lower()


def _listed(file: Element) -> FileEntry | None:
    places = [attribute(place, "href") or place.get("LOCREF") for place in file.iterchildren("{*}FLocat")]
    reference = min(filter(None, places), key=lambda place: place.startswith("http"), default=None)
    if not reference:
        return None if embedded_alto(file) is None else FileEntry(embedded_name(file), "text", 0)
    media = file.get("MIMETYPE", "").lower()
    use = (file.get("USE") or file.getparent().get("USE") or file.getparent().get("ID") or "").lower()
    name = reference.lower()
    if media.startswith("image/") or is_image(name):
        return FileEntry(reference, "image", bool(_SMALL.search(use)), media.startswith("image/"))
    if (
        "pdf" in media
        or name.endswith(".pdf")
        or not any(map(_TEXT.search, (media, use, name.rpartition(".")[2])))
    ):
        return FileEntry(reference, "other", 0)
    plain = "plain" in media or name.endswith(".txt")
    return FileEntry(
        reference, "text", 2 if plain else 0 if re.search(r"alto|fulltext|ocr$", f"{media} {use}") else 1
    )


def _pages(division: Element) -> Iterator[Element]:
    for child in division.iterchildren("{*}div"):
        if kind_of(child).endswith("page") or child.find("{*}div") is None:
            yield child
        else:
            yield from _pages(child)


def _articles(division: Element, within: bool = False) -> list[Element]:
    """Scored articles, and sections that have none within them."""
    found = []
    for child in division.iterchildren("{*}div"):
        marked = is_article(child.get("TYPE"))
        inner = _articles(child, within or marked)
        if marked or (kind_of(child) == "section" and not inner and not within):
            found.append(child)
        found += inner
    return found


def _links(root: Element) -> Iterator[tuple[str, str]]:
    for link in root.iterfind("{*}structLink/{*}smLink"):
        yield (attribute(link, "from") or "").lstrip("#"), (attribute(link, "to") or "").lstrip("#")
    for group in root.iterfind("{*}structLink/{*}smLinkGrp"):
        # The locators give the reading order. The arcs only repeat it, and their labels need not be distinct.
        ids = [
            (attribute(place, "href") or "").rpartition("#")[2]
            for place in group.iterfind("{*}smLocatorLink")
        ]
        yield from ((ids[0], id) for id in ids[1:])
