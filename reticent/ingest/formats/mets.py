"""METS: an issue's articles, cut from the pages that it names."""

import logging
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from rapidfuzz import fuzz

from reticent.ingest.files.delivered import Claim, File, NoDocuments, ReadResult
from reticent.ingest.files.markup import Element, name_of, number, parse_xml, text_of, whole_number
from reticent.ingest.formats import alto
from reticent.ingest.formats.mets_structure import Structure, embedded_alto, embedded_name, kind_of
from reticent.ingest.formats.registry import FileFormat
from reticent.ingest.metadata.mods import Description, describe
from reticent.ingest.metadata.stated_dates import is_day, most_precise
from reticent.ingest.pages.articles import (
    Article,
    Issue,
    is_article,
    issue_documents,
    issue_id,
    publication_in,
    sole_language,
    split_label,
    stated,
)
from reticent.ingest.pages.page_text import PageText, WordRange, compose
from reticent.ingest.pairing.page_files import LoadedPages, PageEntry, load_pages
from reticent.ingest.pairing.references import is_image, is_scan, resolve, sidecars
from reticent.records.documents import ImageService
from reticent.records.languages import language_codes
from reticent.text.views import fold

_log = logging.getLogger(__name__)
_HEADINGS = ("title", "headline", "heading")
_LONGEST_HEADLINE = 300
_FOLDERS_UP, _ALIKE = 5, 80


def _read(file: File) -> Iterator[ReadResult]:
    root = parse_xml(file, keep_space=False)
    if not (records := list(root.iter("{*}mets", "{*}METS"))):
        raise NoDocuments("a harvest without a METS record")
    for record in records:
        yield from _issue(file, record)


def _issue(file: File, root: Element) -> Iterator[ReadResult]:
    embedded = {}
    for held in root.iterfind("{*}fileSec//{*}file/{*}FContent/.."):
        if (page := embedded_alto(held)) is not None:
            embedded[embedded_name(held)] = alto.pages_in(page, file)
        elif held.get("ID") and held.find("{*}FLocat") is None:
            yield file.failed(
                f'{file}, line {held.sourceline}: "{held.get("ID")}" is embedded in the METS, where only '
                "ALTO is read. Deliver it as a file of its own."
            )
    mets = contents = _Mets(file, root)
    entries, home = mets.entries(), file
    if not mets.structure.articles and (path := _table_of_contents(file)):
        yield Claim(path)
        contents = _Mets(file.at(path), parse_xml(file.at(path), keep_space=False))
        home = contents.home(file)
        entries = _with_uncited(contents.entries(), home, entries, file)
    others = (listed.reference for listed in mets.structure.files.values() if listed.role != "text")
    loaded = load_pages(home, entries, others, embedded)
    yield from loaded.items
    if loaded.pages:
        yield from (Claim(path) for path in sidecars(file) if is_scan(path.name))
        articles = contents.articles(loaded) if file.settings.articles else []
        issue, more = mets.issue(), contents.issue()
        publication = issue.publication or more.publication or contents.named_by_folder(loaded)
        issue = replace(issue, publication=publication, date=issue.date or more.date)
        yield from issue_documents(file, issue, loaded.pages, articles)


def _table_of_contents(file: File) -> Path | None:
    """Gallica's manifest lists the pages, and a second METS in `toc/` the articles."""
    paths = [path for path in file.path.parent.glob("[tT][oO][cC]/*.xml") if not path.is_symlink()]
    return paths[0] if len(paths) == 1 and b"mets" in file.at(paths[0]).head().lower() else None


def _with_uncited(cited: list[PageEntry], home: File, every: list[PageEntry], file: File) -> list[PageEntry]:
    """The pages of a table of contents, with the manifest's numbers and images, and those that it lacks."""

    def moved(entry: PageEntry) -> PageEntry:
        def seen(name: str) -> str:
            return os.path.relpath(path, home.path.parent) if (path := resolve(file, name)) else name

        return replace(entry, texts=[*map(seen, entry.texts)], images=[*map(seen, entry.images)])

    left = {resolve(file, entry.texts[0]) or entry.number: moved(entry) for entry in every if entry.texts}
    found = [
        (entry, left.pop(resolve(home, entry.texts[0]) or 0, None) if entry.texts else None)
        for entry in cited
    ]
    return [*(replace(own, texts=entry.texts) if own else entry for entry, own in found), *left.values()]


class _Mets:
    def __init__(self, file: File, root: Element) -> None:
        self._file, self._root = file, root
        self.structure = Structure(root)
        self._records = {section.get("ID"): describe(section) for section in root.iter("{*}dmdSec", "{*}md")}
        self._divisions = self.structure.pages
        order = [whole_number(division.get("ORDER")) for division in self._divisions]
        if None not in order and len(set(order)) == len(order):
            self._divisions = sorted(
                self._divisions, key=lambda division: whole_number(division.get("ORDER")) or 0
            )

    def entries(self) -> list[PageEntry]:
        files = self.structure.files
        areas = self._root.iter("{*}area")
        cited = dict.fromkeys(area.get("FILEID") for area in areas if area.get("BEGIN"))
        groups = [self.structure.files_of(division) for division in self._divisions]
        numbers = self._page_numbers()
        # Whatever the structure, a text that it leaves out is still a page.
        placed = {id for group in groups for id in group}
        has_text = any(files[id].role == "text" for id in placed)
        for id, listed in files.items():
            if listed.role == "text" and id not in placed and (id in cited or not has_text):
                groups.append([id])
                numbers.append(len(groups) - (0 if has_text else len(self._divisions)))
        entries = []
        for position, group in zip(numbers, groups, strict=True):
            ranked = [files[id] for id in sorted(group, key=lambda id: (id not in cited, files[id].rank))]
            texts, images, others = (
                [one.reference for one in ranked if one.role == role] for role in ("text", "image", "other")
            )
            # Only where the address would suggest a service.
            services = {
                one.reference: ImageService() for one in ranked if one.picture and not is_image(one.reference)
            }
            entries.append(PageEntry(position, texts, images, others, services))
        return entries

    def home(self, manifest: File) -> File:
        """Where its references start from: its own folder, or that of the manifest."""
        texts = [listed.reference for listed in self.structure.files.values() if listed.role == "text"]
        return self._file if any(resolve(self._file, name) for name in texts[:5]) else manifest

    def issue(self) -> Issue:
        containers = [
            division for tree in self.structure.trees for division in _containers(tree, self._divisions)
        ]
        records = [record for division in containers for record in self._described(division)]
        used = {id for division in self._root.iter("{*}div") for id in division.get("DMDID", "").split()}
        records += [record for id, record in self._records.items() if id not in used]
        labels = [split_label(element.get("LABEL")) for element in (self._root, *containers)]
        titles = [*(record.host for record in records), *(split_label(record.title)[0] for record in records)]
        names = list(filter(None, [*titles, *(name for name, _ in labels)]))
        publication = next(filter(None, map(publication_in, names)), None)
        dates = [date for record in records for date in record.dates]
        dates += [split_label(division.get("ORDERLABEL"))[1] or "" for division in containers]
        # A record of the whole newspaper has the year in which it began.
        date = most_precise([*dates, *(date for _, date in labels)])
        identity = [self._root.get("OBJID"), *(name for record in records for name in record.identifiers)]
        id = issue_id(self._file, next(iter(names), None), date, identity)
        language = sole_language(code for record in records for code in record.languages)
        # Transkribus describes a document in its own terms.
        title, named = (
            text_of(self._root.find(f".//{{*}}trpDocMetadata/{{*}}{name}")) for name in ("title", "language")
        )
        return Issue(id, publication, date, language or sole_language(language_codes(named)), title)

    def named_by_folder(self, loaded: LoadedPages) -> str | None:
        """Gallica names no newspaper. The name of a folder around it serves, if the masthead agrees."""
        sections = (division for division in self._root.iter("{*}div") if kind_of(division) == "titlesection")
        printed = fold(next(filter(None, (self._headline(one, loaded) for one in sections)), ""))
        names = (re.sub(r"[-_]+", " ", name) for name in self._file.folders()[:_FOLDERS_UP])
        return next((name for name in names if printed and fuzz.ratio(fold(name), printed) >= _ALIKE), None)

    def articles(self, loaded: LoadedPages) -> list[Article]:
        pages = {division: loaded.by_entry.get(position) for position, division in enumerate(self._divisions)}
        by_file = {id: page for division, page in pages.items() for id in self.structure.files_of(division)}
        ranges: dict[Element, list[WordRange]] = {}
        whole: dict[Element, dict[PageText | None, None]] = {}
        for unit in self.structure.articles:
            targets = dict.fromkeys(self.structure.targets(unit))
            parts = [part for part in targets if part not in pages]
            ranges[unit] = [span for part in parts for span in self._taken(part, loaded, by_file)]
            pointers = [pointer for part in parts for pointer in part.iterfind("{*}fptr")]
            files = [area.get("FILEID") for pointer in pointers for area in pointer.iter()]
            whole[unit] = dict.fromkeys(pages[part] for part in targets if part in pages)
            whole[unit] |= dict.fromkeys(by_file[id] for id in files if id in by_file)
        # Where links go only to whole pages, a page that two articles share cannot be given to either.
        sharing = Counter(page for linked in whole.values() for page in linked)
        for unit, linked in whole.items():
            if not ranges[unit] and not any(area.get("BEGIN") for area in unit.iter("{*}area")):
                ranges[unit] = [
                    span for page in linked if page and sharing[page] == 1 for span in page.rest()
                ]
        return [
            self._article(position, unit, ranges[unit], loaded, incomplete=None in whole[unit])
            for position, unit in enumerate(ranges, 1)
        ]

    def _article(
        self, position: int, unit: Element, ranges: list[WordRange], loaded: LoadedPages, incomplete: bool
    ) -> Article:
        records = self._described(unit)
        label = stated(" ".join(unit.get("LABEL", "").split()))
        issues = [division for division in unit.iterancestors("{*}div") if kind_of(division) == "issue"]
        dates = [date for division in issues for record in self._described(division) for date in record.dates]
        return Article(
            unit.get("ID") or f"{kind_of(unit)}{position}",
            "advertisement" if re.match("(?:free)?ad", kind_of(unit)) else kind_of(unit),
            ranges,
            label
            or next((record.title for record in records if stated(record.title)), None)
            or self._headline(unit, loaded),
            sole_language(code for record in records for code in record.languages),
            next(filter(is_day, dates), None),
            {"incomplete": incomplete},
        )

    def _headline(self, unit: Element, loaded: LoadedPages) -> str | None:
        heading = next((part for part in unit.iterchildren("{*}div") if kind_of(part) in _HEADINGS), None)
        areas = () if heading is None else heading.iter("{*}area")
        text = compose("", [span for area in areas for span in self._span(area, loaded)], {}).text
        return " ".join(text.split())[:_LONGEST_HEADLINE] or None

    def _taken(
        self, division: Element, loaded: LoadedPages, by_file: dict[str, PageText | None]
    ) -> Iterator[WordRange]:
        areas = [area for pointer in division.iterchildren("{*}fptr") for area in pointer.iter("{*}area")]
        spans = [span for area in areas for span in self._span(area, loaded)]
        if not any(area.get("BEGIN") for area in areas):
            for area in areas:
                spans += _inside(by_file.get(area.get("FILEID")), area.get("COORDS", ""))
        for span in spans:
            yield from span.page.take(span.start, span.end) if span.start < span.end else [span]

    def _span(self, area: Element, loaded: LoadedPages) -> list[WordRange]:
        listed, begin = self.structure.files.get(area.get("FILEID")), area.get("BEGIN")
        pages = loaded.by_reference.get(listed.reference, []) if listed and begin else []
        for page in pages:
            if (first := page.spans.get(begin)) and (last := page.spans.get(area.get("END") or begin)):
                return [WordRange(page, min(first[0], last[0]), max(first[1], last[1]))]
        if pages:
            _log.warning(
                '%s points at "%s", which its page lacks. Any such text stays with the page.',
                self._file,
                begin,
            )
        return []

    def _page_numbers(self) -> list[int]:
        """The place in the issue. ORDERLABEL is what OCR made of the printed number, and often wrong."""
        given = [
            whole_number(division.get("ORDER"))
            or next((one.page for one in self._described(division) if one.page), 0)
            for division in self._divisions
        ]
        sound = all(position > 0 for position in given) and len(set(given)) == len(given)
        return given if sound else list(range(1, len(given) + 1))

    def _described(self, division: Element) -> list[Description]:
        ids = (division.get("DMDID") or division.get("MDID") or "").split()
        return [self._records[id] for id in ids if id in self._records]


def _containers(division: Element, pages: Sequence[Element]) -> Iterator[Element]:
    """The divisions around the content: newspaper, volume, issue."""
    children = division.findall("{*}div")
    for child in children:
        kind = kind_of(child)
        outermost = name_of(division) == "structMap"
        around = kind in ("issue", "volume", "year", "month", "day", "edition") or len(children) == 1
        if outermost or (around and not is_article(kind) and kind != "section" and child not in pages):
            yield child
            yield from _containers(child, pages)


def _inside(page: PageText | None, corners: str) -> Iterator[WordRange]:
    """The words within a rectangle of the page's image."""
    sides = [side for side in map(number, re.split(r"[,\s]+", corners.strip())) if side is not None]
    if page and page.unit == "pixel" and len(sides) == 4:
        left, top, right, bottom = sides
        for index, (_, _, box) in enumerate(page.words):
            if box and left <= box[0] + box[2] / 2 <= right and top <= box[1] + box[3] / 2 <= bottom:
                yield WordRange(page, index, index + 1)


FORMAT = FileFormat(roots=("mets", "oai-pmh"), read=_read, manifest=True)
