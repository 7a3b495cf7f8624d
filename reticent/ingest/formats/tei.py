"""TEI P4 and P5: the text as it stood on the page, in articles where they are marked."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from reticent.core.languages import language_code
from reticent.ingest.files import File
from reticent.ingest.formats.markup import Element, attribute, name_of, parse_xml, text_of
from reticent.ingest.issues import Article, Issue, documents, is_article
from reticent.ingest.outcomes import Claim, Finding
from reticent.ingest.references import address, is_remote, resolve
from reticent.ingest.sheets import BLOCK, LINE, SPACE, Run, Sheet, whole_number

_GAPS = {
    **dict.fromkeys("div div1 div2 div3 p ab head lg list table byline dateline opener".split(), BLOCK),  # noqa: SIM905
    **dict.fromkeys("closer trailer sp figure titlePart docImprint argument epigraph zone".split(), BLOCK),  # noqa: SIM905
    **dict.fromkeys(("l", "line", "item", "row", "speaker", "salute", "signed", "addrLine"), LINE),
    **dict.fromkeys(("cell", "space", "gap", "label"), SPACE),
}
_SILENT = {"teiHeader", "figDesc", "desc", "del", "index", "include"}
_UNPRINTED = {"del", "corr", "reg", "expan", "rdg"}
"""Among alternatives, these are the editor's or another witness's."""
_ASIDES = {"note", "fw"}


def read(file: File) -> Iterator[Finding]:
    root = parse_xml(file)
    members = list(root.iter("{*}TEI", "{*}TEI.2")) or [root]
    for position, member in enumerate(members, 1):
        id = f"{file.id}:{attribute(member, 'id') or position}" if len(members) > 1 else file.id
        yield from _work(file, member, _issue(member, id))


def _work(file: File, root: Element, issue: Issue) -> Iterator[Finding]:
    bodies = root.findall("{*}text") or root.findall("{*}sourceDoc")
    units = [unit for body in bodies for unit in _articles(body) if file.settings.articles]
    flow = _Flow(root, set(units))
    for body in bodies:
        flow.read(body, None)
    surfaces = {attribute(part, "id"): part for part in root.iter("{*}surface", "{*}graphic", "{*}zone")}
    for sheet, reference in flow.facsimiles.items():
        yield from _attach_image(file, sheet, reference, surfaces)

    def runs(unit: Element | None) -> list[Run]:
        spans = [*flow.runs[unit, False], *flow.runs[unit, True]]
        return [run for sheet, start, end in spans for run in sheet.take(start, end)]

    def article(position: int, unit: Element) -> Article:
        kind = unit.get("subtype") or unit.get("type") or "article"
        name = attribute(unit, "id") or f"{kind}{position}"
        title = text_of(unit.find("{*}head"))
        return Article(name, kind.lower(), runs(unit), title, language_code(attribute(unit, "lang")))

    articles = [article(*numbered) for numbered in enumerate(units, 1)]
    if not units and file.settings.articles:
        articles = [Article("", "text", runs(None), issue.title)]
    printed = [sheet for sheet in flow.sheets if sheet.words] or flow.sheets[:1]
    for document in documents(file, replace(issue, title=None), printed, articles, alone=not units):
        yield file.found(document if flow.paged else replace(document, pages=()))


def _articles(element: Element) -> list[Element]:
    """Marked articles, and sections that have none within them."""
    found = []
    for child in element:
        inner = _articles(child)
        kinds = (child.get("type"), child.get("subtype")) if name_of(child).startswith("div") else ()
        if any(map(is_article, kinds)) or "item" in kinds or (not inner and "section" in kinds):
            found.append(child)
            inner = [unit for unit in inner if unit.get("type") != "section"]
        found += inner
    return found


class _Flow:
    """Writes the text onto pages, and notes which article each stretch belongs to."""

    def __init__(self, root: Element, units: set[Element]) -> None:
        self._units = units
        breaks = list(root.iter("{*}pb"))
        # Of several editions' page breaks, those with facsimiles are the printed ones, or else the commonest.
        editions = Counter(mark.get("ed") for mark in breaks if mark.get("facs"))
        editions = editions or Counter(mark.get("ed") for mark in breaks)
        self._edition = editions.most_common(1)[0][0] if editions else None
        self._joined = False
        self.paged = False
        self.sheets = [Sheet()]
        self.facsimiles: dict[Sheet, str] = {}
        self.runs: dict[tuple[Element, bool], list[Run]] = defaultdict(list)

    def read(self, element: Element, unit: Element | None, aside: bool = False) -> None:
        name = name_of(element)
        if name in ("pb", "lb", "cb"):
            self._break(element, name)
            return
        unit = element if element in self._units else unit
        # A note or running head would part the sentence that it stands in, so it follows the article.
        before = self.sheets[-1].pending if name in _ASIDES else None
        gap = BLOCK if name in _ASIDES else _GAPS.get(name, "")
        aside |= name in _ASIDES
        self.sheets[-1].gap(gap)
        if name in ("choice", "app", "subst"):
            for reading in (
                [child for child in element if name_of(child) not in _UNPRINTED] or list(element)
            )[:1]:
                self.read(reading, unit, aside)
        else:
            self._write(element.text, unit, aside)
            for child in element:
                if name_of(child) not in _SILENT:
                    self.read(child, unit, aside)
                self._write(child.tail, unit, aside)
                if not child.tail and _parted(child, child.getnext()):
                    self.sheets[-1].gap(SPACE)
        self.sheets[-1].gap(gap)
        if before is not None:
            self.sheets[-1].pending = before

    def _write(self, text: str | None, unit: Element | None, aside: bool) -> None:
        sheet = self.sheets[-1]
        if self._joined and not aside:
            text = (text or "").lstrip()
            self._joined = not text
        start = len(sheet.words)
        sheet.write(text)
        if len(sheet.words) > start:
            self.runs[unit, aside].append(Run(sheet, start, start + 1))

    def _break(self, mark: Element, name: str) -> None:
        sheet = self.sheets[-1]
        if name == "pb" and mark.get("ed") == self._edition:
            position = sheet.number + 1 if self.paged or sheet.words else 1
            stated = whole_number(mark.get("n", "").strip("[]"))
            if stated and not self.paged:
                sheet.number = max(stated - 1, 1)
            sheet = Sheet(stated or position, pending=sheet.pending)
            self.sheets.append(sheet)
            self.facsimiles[sheet] = mark.get("facs", "")
            self.paged = True
        if mark.get("break") == "no":
            last = next((page.words[-1][1] for page in self.sheets[:-3:-1] if page.words), "")
            sheet.pending = LINE if last.endswith(("-", "¬", "⸗")) else ""
            self._joined = True
        elif not self._joined:
            sheet.gap(LINE)


def _parted(one: Element, following: Element | None) -> bool:
    """Tokenised texts may leave out the space between words and between sentences."""
    if following is None or name_of(following) not in ("w", "s") or name_of(one) not in ("w", "s", "pc"):
        return False
    return one.get("join") not in ("right", "both") and following.get("join") not in ("left", "both")


def _attach_image(
    file: File, sheet: Sheet, reference: str, surfaces: dict[str | None, Element]
) -> Iterator[Claim]:
    names = reference.split()[:1]
    if names and names[0].startswith("#"):
        surface = surfaces.get(names[0][1:])
        names = [] if surface is None else [graphic.get("url", "") for graphic in surface.iter("{*}graphic")]
    local = [path for name in names if (path := resolve(file, name))]
    sheet.image = (address(file, local[0]) if local else None) or next(filter(is_remote, names), None)
    sheet.image_name = names[0] if names else None
    yield from map(Claim, local)


def _issue(root: Element, id: str) -> Issue:
    """The header's own date and publisher are the edition's. The source's are in sourceDesc."""
    described = "{*}teiHeader/{*}fileDesc/{*}sourceDesc//"
    titles = [title for title in root.iterfind(described + "{*}title") if title.get("type") != "sub"]
    journals = [title for title in titles if title.get("level") == "j"]
    journals += root.findall(described + "{*}seriesStmt/{*}title")
    dates = [*root.iterfind(described + "{*}date"), *root.iterfind("{*}text//{*}docDate")]
    dates += root.findall("{*}teiHeader//{*}correspAction/{*}date") + root.findall(
        "{*}teiHeader//{*}creation/{*}date"
    )
    written = (
        date.get("when") or date.get("when-iso") or date.get("value") or text_of(date) for date in dates
    )
    text = root.find("{*}text")
    return Issue(
        id,
        text_of(journals[0]) if journals else None,
        next(filter(None, written), None),
        language_code(None if text is None else attribute(text, "lang")),
        text_of(root.find("{*}teiHeader/{*}fileDesc/{*}titleStmt/{*}title")),
    )
