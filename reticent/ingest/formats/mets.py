"""METS: an issue's articles, cut from the pages that it names."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from reticent.ingest.files import File
from reticent.ingest.formats.markup import Element, name_of, parse_xml
from reticent.ingest.formats.mets_structure import Structure, kind_of
from reticent.ingest.formats.mods import Description, describe
from reticent.ingest.formats.pages import Gathered, Leaf, gather
from reticent.ingest.inventory import Inventory
from reticent.ingest.issues import (
    Article,
    Issue,
    catalogued_date,
    documents,
    is_article,
    issue_id,
    split_label,
)
from reticent.ingest.outcomes import Claim, Finding, NotText
from reticent.ingest.references import resolve
from reticent.ingest.sheets import Run, Sheet, compose, number, whole_number

_log = logging.getLogger(__name__)
_HEADINGS = ("title", "headline", "heading")
_LONGEST_HEADLINE = 300


def read(file: File, inventory: Inventory) -> Iterator[Finding]:
    root = parse_xml(file, keep_space=False)
    if not (records := list(root.iter("{*}mets", "{*}METS"))):
        raise NotText("a harvest without a METS record")
    for record in records:
        yield from _issue(file, record, inventory)


def _issue(file: File, root: Element, inventory: Inventory) -> Iterator[Finding]:
    for held in root.iterfind("{*}fileSec//{*}file/{*}FContent/.."):
        if held.get("ID") and held.find("{*}FLocat") is None:
            yield file.failed(
                f'{file}, line {held.sourceline}: "{held.get("ID")}" is embedded in the METS, where it '
                "is not read. Deliver it as a file of its own."
            )
    mets = _Mets(file, root)
    pages = gather(file, mets.leaves(), inventory)
    yield from pages.findings
    if pages.sheets:
        # Such as the PDF of the whole issue.
        others = (listed.reference for listed in mets.structure.files.values() if listed.role != "text")
        yield from (Claim(path) for name in others if (path := resolve(file, name)))
        articles = mets.articles(pages) if file.settings.articles else []
        yield from map(file.found, documents(file, mets.issue(), pages.sheets, articles))


class _Mets:
    def __init__(self, file: File, root: Element) -> None:
        self._file, self._root = file, root
        self.structure = Structure(root)
        self._records = {section.get("ID"): describe(section) for section in root.iter("{*}dmdSec", "{*}md")}
        self._pages = self.structure.pages
        order = [whole_number(page.get("ORDER")) for page in self._pages]
        if None not in order and len(set(order)) == len(order):
            self._pages = sorted(self._pages, key=lambda page: whole_number(page.get("ORDER")) or 0)

    def leaves(self) -> list[Leaf]:
        files = self.structure.files
        areas = self._root.iter("{*}area")
        cited = dict.fromkeys(area.get("FILEID") for area in areas if area.get("BEGIN"))
        groups = [self.structure.files_of(page) for page in self._pages]
        numbers = self._page_numbers()
        # Whatever the structure, a text that it leaves out is still a page.
        placed = {id for group in groups for id in group}
        has_text = any(files[id].role == "text" for id in placed)
        for id, listed in files.items():
            if listed.role == "text" and id not in placed and (id in cited or not has_text):
                groups.append([id])
                numbers.append(len(groups) - (0 if has_text else len(self._pages)))
        leaves = []
        for position, group in zip(numbers, groups, strict=True):
            ranked = [files[id] for id in sorted(group, key=lambda id: (id not in cited, files[id].rank))]
            by_role = (
                [one.reference for one in ranked if one.role == role] for role in ("text", "image", "other")
            )
            leaves.append(Leaf(position, *by_role))
        return leaves

    def issue(self) -> Issue:
        frames = [division for tree in self.structure.trees for division in _frames(tree, self._pages)]
        records = [record for division in frames for record in self._described(division)]
        used = {id for division in self._root.iter("{*}div") for id in division.get("DMDID", "").split()}
        records += [record for id, record in self._records.items() if id not in used]
        labels = [split_label(element.get("LABEL")) for element in (self._root, *frames)]
        titles = [*(record.host for record in records), *(split_label(record.title)[0] for record in records)]
        publication = next(filter(None, [*titles, *(name for name, _ in labels)]), None)
        dates = [date for record in records for date in record.dates]
        dates += [split_label(division.get("ORDERLABEL"))[1] or "" for division in frames]
        date = _most_precise([*dates, *(date for _, date in labels)])
        languages = {language for record in records for language in record.languages}
        identity = [self._root.get("OBJID"), *(name for record in records for name in record.identifiers)]
        id = issue_id(self._file, publication, date, identity)
        return Issue(id, publication, date, languages.pop() if len(languages) == 1 else None)

    def articles(self, pages: Gathered) -> list[Article]:
        sheets = {page: pages.by_leaf.get(position) for position, page in enumerate(self._pages)}
        by_file = {id: sheet for page, sheet in sheets.items() for id in self.structure.files_of(page)}
        runs: dict[Element, list[Run]] = {}
        whole: dict[Element, dict[Sheet | None, None]] = {}
        incomplete = set()
        for unit in self.structure.articles:
            parts = dict.fromkeys(self.structure.targets(unit))
            pointers = [
                pointer for part in parts if part not in sheets for pointer in part.iterfind("{*}fptr")
            ]
            runs[unit] = [
                run for part in parts if part not in sheets for run in self._taken(part, pages, by_file)
            ]
            files = [area.get("FILEID") for pointer in pointers for area in pointer.iter()]
            whole[unit] = dict.fromkeys(
                [
                    *(sheets[part] for part in parts if part in sheets),
                    *(by_file[id] for id in files if id in by_file),
                ]
            )
            if None in whole[unit]:
                incomplete.add(unit)
        # Where links go only to whole pages, a page that two articles share cannot be given to either.
        sharing = Counter(sheet for linked in whole.values() for sheet in linked)
        for unit, linked in whole.items():
            if not runs[unit] and not any(area.get("BEGIN") for area in unit.iter("{*}area")):
                runs[unit] = [
                    run for sheet in linked if sheet and sharing[sheet] == 1 for run in sheet.rest()
                ]
        return [
            replace(
                self._article(position, unit, runs[unit], pages), extra={"incomplete": unit in incomplete}
            )
            for position, unit in enumerate(runs, 1)
        ]

    def _article(self, position: int, unit: Element, runs: list[Run], pages: Gathered) -> Article:
        records = self._described(unit)
        languages = {language for record in records for language in record.languages}
        label = " ".join(unit.get("LABEL", "").split())
        issues = [division for division in unit.iterancestors("{*}div") if kind_of(division) == "issue"]
        dates = [date for division in issues for record in self._described(division) for date in record.dates]
        return Article(
            unit.get("ID") or f"{kind_of(unit)}{position}",
            "advertisement" if re.match("(?:free)?ad", kind_of(unit)) else kind_of(unit),
            runs,
            label
            or next((record.title for record in records if record.title), None)
            or self._headline(unit, pages),
            languages.pop() if len(languages) == 1 else None,
            next((date for date in dates if len(catalogued_date(date) or "") == len("1887-03-21")), None),
        )

    def _headline(self, unit: Element, pages: Gathered) -> str | None:
        heading = next((part for part in unit.iterchildren("{*}div") if kind_of(part) in _HEADINGS), None)
        areas = () if heading is None else heading.iter("{*}area")
        text = compose("", [run for area in areas for run in self._span(area, pages)], {}).text
        return " ".join(text.split())[:_LONGEST_HEADLINE] or None

    def _taken(self, division: Element, pages: Gathered, by_file: dict[str, Sheet | None]) -> Iterator[Run]:
        areas = [area for pointer in division.iterchildren("{*}fptr") for area in pointer.iter("{*}area")]
        spans = [span for area in areas for span in self._span(area, pages)]
        if not any(area.get("BEGIN") for area in areas):
            spans = [
                span
                for area in areas
                for span in _inside(by_file.get(area.get("FILEID")), area.get("COORDS", ""))
            ]
        for span in spans:
            yield from span.sheet.take(span.start, span.end) if span.start < span.end else [span]

    def _span(self, area: Element, pages: Gathered) -> list[Run]:
        listed, begin = self.structure.files.get(area.get("FILEID")), area.get("BEGIN")
        sheets = pages.by_reference.get(listed.reference, []) if listed and begin else []
        for sheet in sheets:
            if (first := sheet.spans.get(begin)) and (last := sheet.spans.get(area.get("END") or begin)):
                return [Run(sheet, min(first[0], last[0]), max(first[1], last[1]))]
        if sheets:
            _log.warning(
                '%s points at "%s", which its page lacks. Any such text stays with the page.',
                self._file,
                begin,
            )
        return []

    def _page_numbers(self) -> list[int]:
        """The place in the issue. ORDERLABEL is what OCR made of the printed number, and often wrong."""
        stated = [
            whole_number(page.get("ORDER"))
            or next((one.page for one in self._described(page) if one.page), 0)
            for page in self._pages
        ]
        sound = all(position > 0 for position in stated) and len(set(stated)) == len(stated)
        return stated if sound else list(range(1, len(stated) + 1))

    def _described(self, division: Element) -> list[Description]:
        ids = (division.get("DMDID") or division.get("MDID") or "").split()
        return [self._records[id] for id in ids if id in self._records]


def _frames(division: Element, pages: Sequence[Element]) -> Iterator[Element]:
    """The divisions around the content: newspaper, volume, issue."""
    children = division.findall("{*}div")
    for child in children:
        kind = kind_of(child)
        outermost = name_of(division) == "structMap"
        around = kind in ("issue", "volume", "year", "month", "day", "edition") or len(children) == 1
        if outermost or (around and not is_article(kind) and kind != "section" and child not in pages):
            yield child
            yield from _frames(child, pages)


def _most_precise(dates: Iterable[str | None]) -> str | None:
    """A record of the whole newspaper has the year in which it began."""
    return max(filter(None, dates), key=lambda date: len(catalogued_date(date) or ""), default=None)


def _inside(sheet: Sheet | None, corners: str) -> Iterator[Run]:
    """The words within a rectangle of the page's image."""
    sides = [side for side in map(number, re.split(r"[,\s]+", corners.strip())) if side is not None]
    if sheet and sheet.unit == "pixel" and len(sides) == 4:
        for index, (_, _, box) in enumerate(sheet.words):
            if (
                box
                and sides[0] <= box[0] + box[2] / 2 <= sides[2]
                and sides[1] <= box[1] + box[3] / 2 <= sides[3]
            ):
                yield Run(sheet, index, index + 1)
