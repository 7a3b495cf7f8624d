"""Parses the structure of a METS: its files, pages, articles and records, and the links between them."""

import re
from base64 import b64decode
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from lxml import etree

from reticent.ingest.files import File
from reticent.ingest.files.markup import Element, attribute, name_of, safe_parser, whole_number
from reticent.ingest.metadata.issue_labels import is_article
from reticent.ingest.metadata.mods import Description, describe
from reticent.ingest.pairing.linked_files import is_image
from reticent.ingest.pairing.page_files import PageEntry
from reticent.records.documents import ImageService

_TEXT = re.compile(r"xml|alto|hocr|html|te?xt|\bocr$")
_SMALL = re.compile(r"thumb|min|teaser|preview")
_ROLES = "text", "image", "other"
_CONTAINERS = "issue", "volume", "year", "month", "day", "edition"


@dataclass(frozen=True, slots=True)
class FileEntry:
    """A file that the METS lists. Among a page's files in one role, the lowest rank is the best."""

    reference: str
    role: str
    """One of `text`, `image` and `other`."""
    rank: int
    has_image_type: bool = False


class Structure:
    """One METS record. `pages` and `articles` are its divisions, and `files` and `records` go by id."""

    def __init__(self, file: File, root: Element) -> None:
        self.file, self.root = file, root
        self.files = {one.get("ID"): listed for one in root.iter("{*}file") if (listed := _file_entry(one))}
        self.records = {section.get("ID"): describe(section) for section in root.iter("{*}dmdSec", "{*}md")}
        maps = list(root.iter("{*}structMap"))
        logical = [tree for tree in maps if "logical" in _label(tree)]
        physical = [tree for tree in maps if "physical" in _label(tree)]
        physical = physical or [tree for tree in maps if tree not in logical]
        self._trees = [*logical, *physical[:1]]
        self.pages = list(_pages(physical[0])) if physical else []
        order = {page: whole_number(page.get("ORDER")) for page in self.pages}
        if None not in order.values() and len(set(order.values())) == len(order):
            self.pages.sort(key=lambda page: order[page] or 0)
        self.articles = [article for tree in logical[:1] or maps for article in _articles(tree)]
        self._divisions = {division.get("ID"): division for division in root.iter("{*}div")}
        self._links: dict[str | None, list[str]] = defaultdict(list)
        for start, end in _links(root):
            # Some producers link from the page to the article.
            backwards = start in self._divisions and any(
                tree in physical for tree in self._divisions[start].iterancestors()
            )
            self._links[end if backwards else start].append(start if backwards else end)

    def page_entries(self) -> list[PageEntry]:
        """Return an entry for each of `pages`, and then for each text file that no page division names."""
        cited = {area.get("FILEID") for area in self.root.iter("{*}area") if area.get("BEGIN")}
        groups, numbers = [self.files_of(page) for page in self.pages], self._page_numbers()
        placed = {id for group in groups for id in group}
        has_text = any(self.files[id].role == "text" for id in placed)
        for id, listed in self.files.items():
            if listed.role == "text" and id not in placed and (id in cited or not has_text):
                groups.append([id])
                numbers.append(len(groups) - (0 if has_text else len(self.pages)))
        entries = []
        for number, group in zip(numbers, groups, strict=True):
            group.sort(key=lambda id: (id not in cited, self.files[id].rank))
            files = [self.files[id] for id in group]
            texts, images, others = ([one.reference for one in files if one.role == role] for role in _ROLES)
            # An image's address without a suffix would otherwise be taken for a IIIF service.
            plain = (one.reference for one in files if one.has_image_type and not is_image(one.reference))
            entries.append(PageEntry(number, texts, images, others, dict.fromkeys(plain, ImageService())))
        return entries

    def _page_numbers(self) -> list[int]:
        """Number the pages by their place in the issue. ORDERLABEL comes from OCR, and is often wrong."""
        given = [
            whole_number(page.get("ORDER"))
            or next((one.page for one in self.records_of(page) if one.page), 0)
            for page in self.pages
        ]
        usable = all(number > 0 for number in given) and len(set(given)) == len(given)
        return given if usable else list(range(1, len(given) + 1))

    def containers(self, divisions: Iterable[Element] | None = None) -> list[Element]:
        """Return the divisions around the content, such as newspaper, volume and issue, outermost first."""
        result = []
        for parent in self._trees if divisions is None else divisions:
            children = parent.findall("{*}div")
            for child in children:
                kind = kind_of(child)
                may_contain = (kind in _CONTAINERS or len(children) == 1) and kind != "section"
                if divisions is None or (may_contain and not is_article(kind) and child not in self.pages):
                    result += [child, *self.containers([child])]
        return result

    def records_of(self, division: Element) -> list[Description]:
        """Return the descriptive records that a division points at."""
        ids = (division.get("DMDID") or division.get("MDID") or "").split()
        return [self.records[id] for id in ids if id in self.records]

    def targets(self, article: Element) -> Iterator[Element]:
        """Yield the divisions that hold an article's text: its own, and those that they link to."""
        yield article
        linked = self._links.get(article.get("ID"), ())
        yield from (self._divisions[id] for id in linked if id in self._divisions)
        for child in article.iterchildren("{*}div"):
            if not is_article(child.get("TYPE")):
                yield from self.targets(child)

    def files_of(self, division: Element) -> list[str]:
        """Return the ids of the files that a division points at."""
        ids = (pointer.get("FILEID") for pointer in division.iter("{*}fptr", "{*}area"))
        return [id for id in dict.fromkeys(ids) if id in self.files]


def kind_of(division: Element) -> str:
    """Return a division's type in lower case, without any prefix."""
    return division.get("TYPE", "").lower().rpartition(":")[2]


def embedded_name(file: Element) -> str:
    """Return a reference to a text that the METS itself holds. No file can have it as its name."""
    return f"\0{file.get('ID')}"


def embedded_alto(file: Element) -> Element | None:
    """Return the ALTO that a `file` element holds as XML or in Base64, if it holds any."""
    if encoded := file.findtext("{*}FContent/{*}binData"):
        with suppress(ValueError, etree.XMLSyntaxError):
            root = etree.fromstring(b64decode(encoded), safe_parser())
            return root if name_of(root) == "alto" else None
    return file.find("{*}FContent/{*}xmlData/{*}alto")


def _label(tree: Element) -> str:
    return f"{tree.get('TYPE')} {tree.get('LABEL')} {tree.get('ID')}".lower()


def _file_entry(file: Element) -> FileEntry | None:
    """Work out a file's role. Full images rank above thumbnails, and ALTO above other texts."""
    places = [attribute(place, "href") or place.get("LOCREF") for place in file.iterchildren("{*}FLocat")]
    reference = min(filter(None, places), key=lambda place: place.startswith("http"), default=None)
    if not reference:
        return None if embedded_alto(file) is None else FileEntry(embedded_name(file), "text", 0)
    media = file.get("MIMETYPE", "").lower()
    use = (file.get("USE") or file.getparent().get("USE") or file.getparent().get("ID") or "").lower()
    name = reference.lower()
    if media.startswith("image/") or is_image(name):
        return FileEntry(reference, "image", bool(_SMALL.search(use)), media.startswith("image/"))
    is_text = any(map(_TEXT.search, (media, use, name.rpartition(".")[2])))
    if "pdf" in media or name.endswith(".pdf") or not is_text:
        return FileEntry(reference, "other", 0)
    if "plain" in media or name.endswith(".txt"):
        return FileEntry(reference, "text", 2)
    return FileEntry(reference, "text", 0 if re.search(r"alto|fulltext|ocr$", f"{media} {use}") else 1)


def _pages(division: Element) -> Iterator[Element]:
    """Yield the divisions that are typed as pages, or that have no divisions within them."""
    for child in division.iterchildren("{*}div"):
        if kind_of(child).endswith("page") or child.find("{*}div") is None:
            yield child
        else:
            yield from _pages(child)


def _articles(division: Element, within: bool = False) -> list[Element]:
    """Return the divisions that are typed as articles, and the sections that have none within them."""
    articles = []
    for child in division.iterchildren("{*}div"):
        marked = is_article(child.get("TYPE"))
        inner = _articles(child, within or marked)
        if marked or (kind_of(child) == "section" and not inner and not within):
            articles.append(child)
        articles += inner
    return articles


def _links(root: Element) -> Iterator[tuple[str, str]]:
    """Yield the ids at both ends of each link between divisions."""
    for link in root.iterfind("{*}structLink/{*}smLink"):
        yield (attribute(link, "from") or "").lstrip("#"), (attribute(link, "to") or "").lstrip("#")
    for group in root.iterfind("{*}structLink/{*}smLinkGrp"):
        # The locators give the reading order. The arcs only repeat it, and their labels need not be distinct.
        places = group.iterfind("{*}smLocatorLink")
        ids = [(attribute(place, "href") or "").rpartition("#")[2] for place in places]
        yield from ((ids[0], id) for id in ids[1:])
