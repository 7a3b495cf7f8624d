"""Reads TEI P4 and P5 as the text stood on the page, and in articles where they are marked."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from reticent.ingest.files import Claim, File, ReadResult
from reticent.ingest.files.markup import Element, attribute, name_of, parse_xml, text_of, whole_number
from reticent.ingest.formats.registry import FileFormat
from reticent.ingest.metadata.issue_labels import is_article
from reticent.ingest.pages.articles import Article, Issue, issue_documents
from reticent.ingest.pages.page_text import BLOCK, LINE, SPACE, PageText, WordRange, raised_number
from reticent.ingest.pairing.linked_files import image_location, present
from reticent.records.languages import language_code

_GAPS = {
    **dict.fromkeys("div div1 div2 div3 p ab head lg list table byline dateline opener".split(), BLOCK),  # noqa: SIM905
    **dict.fromkeys("closer trailer sp figure titlePart docImprint argument epigraph zone".split(), BLOCK),  # noqa: SIM905
    **dict.fromkeys(("l", "line", "item", "row", "speaker", "salute", "signed", "addrLine"), LINE),
    **dict.fromkeys(("cell", "space", "gap", "label"), SPACE),
}
_UNREAD = {"teiHeader", "figDesc", "desc", "del", "index", "include", "ex"}
_UNPRINTED = {"del", "corr", "reg", "expan", "rdg"}
"""Among alternative readings, these come from the editor or from another copy of the text."""
_ASIDES = {"note", "fw"}


def _read(file: File) -> Iterator[ReadResult]:
    root = parse_xml(file)
    members = list(root.iter("{*}TEI", "{*}TEI.2")) or [root]
    for position, member in enumerate(members, 1):
        id = f"{file.id}:{attribute(member, 'id') or position}" if len(members) > 1 else file.id
        yield from _read_work(file, member, _issue(member, id))


def _read_work(file: File, root: Element, issue: Issue) -> Iterator[ReadResult]:
    """Yield one work's articles, or the work as a single document if it marks none."""
    bodies = root.findall("{*}text") or root.findall("{*}sourceDoc")
    units = [unit for body in bodies for unit in _articles(body) if file.settings.articles]
    writer = _Writer(root, set(units))
    for body in bodies:
        writer.read(body, None)
    surfaces = {attribute(part, "id"): part for part in root.iter("{*}surface", "{*}graphic", "{*}zone")}
    for page, reference in writer.facsimiles.items():
        yield from _attach_image(file, page, reference, surfaces)

    def ranges(unit: Element | None) -> list[WordRange]:
        spans = [*writer.ranges[unit, False], *writer.ranges[unit, True]]
        return [span for page, start, end in spans for span in page.take(start, end)]

    def article(position: int, unit: Element) -> Article:
        kind = unit.get("subtype") or unit.get("type") or "article"
        name = attribute(unit, "id") or f"{kind}{position}"
        title = text_of(unit.find("{*}head"))
        return Article(name, kind.lower(), ranges(unit), title, language_code(attribute(unit, "lang")))

    articles = [article(*numbered) for numbered in enumerate(units, 1)]
    if not units and file.settings.articles:
        articles = [Article("", "text", ranges(None), issue.title)]
    printed = [page for page in writer.pages if page.words] or writer.pages[:1]
    for item in issue_documents(file, replace(issue, title=None), printed, articles, alone=not units):
        yield item if writer.paged else file.found(replace(item.document, pages=()))


def _articles(element: Element) -> list[Element]:
    """Return the divisions that are typed as articles, and the sections that have none within them."""
    articles = []
    for child in element:
        inner = _articles(child)
        kinds = (child.get("type"), child.get("subtype")) if name_of(child).startswith("div") else ()
        if any(map(is_article, kinds)) or "item" in kinds or (not inner and "section" in kinds):
            articles.append(child)
            inner = [unit for unit in inner if unit.get("type") != "section"]
        articles += inner
    return articles


class _Writer:
    """Writes a work's text onto pages, and notes which article each stretch belongs to."""

    def __init__(self, root: Element, units: set[Element]) -> None:
        self._units = units
        breaks = list(root.iter("{*}pb"))
        # Of several editions' page breaks, those with facsimiles are the printed ones, or else the commonest.
        editions = Counter(mark.get("ed") for mark in breaks if mark.get("facs"))
        editions = editions or Counter(mark.get("ed") for mark in breaks)
        self._edition = editions.most_common(1)[0][0] if editions else None
        self._joined = False
        self.paged = False
        self.pages = [PageText()]
        self.facsimiles: dict[PageText, str] = {}
        self.ranges: dict[tuple[Element, bool], list[WordRange]] = defaultdict(list)

    def read(self, element: Element, unit: Element | None, aside: bool = False) -> None:
        """Write an element that lies in the article `unit`. An `aside` is a note or a running head."""
        name = name_of(element)
        if name in ("pb", "lb", "cb"):
            self._break(element, name)
            return
        unit = element if element in self._units else unit
        # A note or running head would part the sentence that it stands in, so it follows the article.
        before = self.pages[-1].pending if name in _ASIDES else None
        gap = BLOCK if name in _ASIDES else _GAPS.get(name, "")
        aside |= name in _ASIDES
        self.pages[-1].gap(gap)
        if name in ("choice", "app", "subst"):
            printed = [child for child in element if name_of(child) not in _UNPRINTED] or list(element)
            for reading in printed[:1]:
                self.read(reading, unit, aside)
        else:
            self._write(element.text, unit, aside)
            for child in element:
                if name_of(child) == "supplied":
                    lost = text_of(child) and child.get("reason") != "omitted"
                    self._write("[…]" if lost else "", unit, aside)
                elif _is_raised(child) and (raised := raised_number(text_of(child))):
                    self._write(raised, unit, aside)
                elif name_of(child) not in _UNREAD and not _is_editorial(child):
                    self.read(child, unit, aside)
                self._write(child.tail, unit, aside)
                if not child.tail and _needs_space(child, child.getnext()):
                    self.pages[-1].gap(SPACE)
        self.pages[-1].gap(gap)
        if before is not None:
            self.pages[-1].pending = before

    def _write(self, text: str | None, unit: Element | None, aside: bool) -> None:
        page = self.pages[-1]
        if self._joined and not aside:
            text = (text or "").lstrip()
            self._joined = not text
        start = len(page.words)
        page.write(text)
        if len(page.words) > start:
            self.ranges[unit, aside].append(WordRange(page, start, start + 1))

    def _break(self, mark: Element, name: str) -> None:
        """Handle a page, line or column break. With `break="no"`, a word goes on across it."""
        page = self.pages[-1]
        if name == "pb" and mark.get("ed") == self._edition:
            position = page.number + 1 if self.paged or page.words else 1
            stated = whole_number(mark.get("n", "").strip("[]"))
            if stated and not self.paged:
                page.number = max(stated - 1, 1)
            page = PageText(stated or position, pending=page.pending)
            self.pages.append(page)
            self.facsimiles[page] = mark.get("facs", "")
            self.paged = True
        if mark.get("break") == "no":
            last = next((page.words[-1][1] for page in self.pages[:-3:-1] if page.words), "")
            page.pending = LINE if last.endswith(("-", "¬", "⸗")) else ""
            self._joined = True
        elif not self._joined:
            page.gap(LINE)


def _is_editorial(element: Element) -> bool:
    """Say whether an element is an editor's note: typed so, or credited to anyone but the author."""
    labels = f"{element.get('type', '')} {element.get('resp', '')}".lower()
    by_another = element.get("resp") and "auth" not in labels
    return name_of(element) == "note" and bool("editor" in labels or "comment" in labels or by_another)


def _needs_space(one: Element, following: Element | None) -> bool:
    """Say whether two words or sentences need the space that a tokenised text may leave out."""
    if following is None or name_of(following) not in ("w", "s") or name_of(one) not in ("w", "s", "pc"):
        return False
    return one.get("join") not in ("right", "both") and following.get("join") not in ("left", "both")


def _attach_image(
    file: File, page: PageText, reference: str, surfaces: dict[str | None, Element]
) -> Iterator[Claim]:
    """Give a page the image that its `facs` names, directly or through a surface, and claim that."""
    names = reference.split()[:1]
    if names and names[0].startswith("#"):
        surface = surfaces.get(names[0][1:])
        names = [] if surface is None else [graphic.get("url", "") for graphic in surface.iter("{*}graphic")]
    local = present(file, names)
    page.image = image_location(file, local, names)
    page.image_name = names[0] if names else None
    yield from map(Claim, local)


def _is_raised(element: Element) -> bool:
    styles = " ".join(element.get(name, "") for name in ("rend", "rendition", "style"))
    return name_of(element) in ("hi", "ref") and bool(re.search(r"\bsup(?:er(?:script)?)?\b", styles))


def _issue(root: Element, id: str) -> Issue:
    """Take a work's details from `sourceDesc`. The header's own date and publisher are the edition's."""
    described = "{*}teiHeader/{*}fileDesc/{*}sourceDesc//"
    titles = [title for title in root.iterfind(described + "{*}title") if title.get("type") != "sub"]
    journals = [title for title in titles if title.get("level") == "j"]
    journals += root.findall(described + "{*}seriesStmt/{*}title")
    dates = [*root.iterfind(described + "{*}date"), *root.iterfind("{*}text//{*}docDate")]
    for event in ("correspAction", "creation"):
        dates += root.findall(f"{{*}}teiHeader//{{*}}{event}/{{*}}date")
    written, bounds = next(filter(lambda pair: pair[0], map(_date, dates)), (None, None))
    text = root.find("{*}text")
    return Issue(
        id,
        text_of(journals[0]) if journals else None,
        written,
        language_code(None if text is None else attribute(text, "lang")),
        text_of(root.find("{*}teiHeader/{*}fileDesc/{*}titleStmt/{*}title")),
        {"date_range": bounds},
    )


def _date(date: Element) -> tuple[str | None, str | None]:
    """Return a date element's date as written, and the same again if it is a range."""
    ends = date.get("notBefore") or date.get("from"), date.get("notAfter") or date.get("to")
    if (when := date.get("when") or date.get("when-iso") or date.get("value")) or not any(ends):
        return when or text_of(date), None
    bounds = "/".join(end or ".." for end in ends)
    return bounds, bounds


FORMAT = FileFormat(roots=("tei", "tei.2", "teicorpus"), other_suffixes=(".teip5",), read=_read)
