"""Reads METS, which lists an issue's page files and says which of their blocks make up each article."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from reticent.ingest.files import Claim, File, NoDocuments, ReadResult
from reticent.ingest.files.markup import Element, number, parse_xml, text_of
from reticent.ingest.formats import alto, gallica
from reticent.ingest.formats.mets_structure import Structure, embedded_alto, embedded_name, kind_of
from reticent.ingest.formats.registry import FileFormat
from reticent.ingest.metadata import issue_labels as labels
from reticent.ingest.metadata.issue_labels import sole_language, split_label, unless_placeholder
from reticent.ingest.metadata.stated_dates import most_precise, names_one_day
from reticent.ingest.pages.articles import Article, Issue, issue_documents
from reticent.ingest.pages.page_text import PageText, WordRange, compose
from reticent.ingest.pairing.linked_files import is_scan, present, sidecars
from reticent.ingest.pairing.page_files import LoadedPages, load_pages
from reticent.records.languages import language_codes

_log = logging.getLogger(__name__)
_HEADINGS = ("title", "headline", "heading")
_LONGEST_HEADLINE = 300


def _read(file: File) -> Iterator[ReadResult]:
    """Read every METS record in a file. An OAI-PMH reply may hold several."""
    if not (records := list(parse_xml(file, keep_space=False).iter("{*}mets", "{*}METS"))):
        raise NoDocuments("a harvest without a METS record")
    for record in records:
        yield from _read_record(file, record)


def _read_record(file: File, root: Element) -> Iterator[ReadResult]:
    """Load one record's pages, and yield its articles and what is left of each page."""
    embedded = {}
    for held in root.iterfind("{*}fileSec//{*}file/{*}FContent/.."):
        if (page := embedded_alto(held)) is not None:
            embedded[embedded_name(held)] = alto.pages_in(page, file)
        elif held.get("ID") and held.find("{*}FLocat") is None:
            yield file.failed(
                f'{file}, line {held.sourceline}: "{held.get("ID")}" is embedded in the METS, where only '
                "ALTO is read. Deliver it as a file of its own."
            )
    mets = contents = Structure(file, root)
    entries, base = mets.page_entries(), file
    if not mets.articles and (path := gallica.table_of_contents(file)):
        yield Claim(path)
        contents = Structure(file.at(path), parse_xml(file.at(path), keep_space=False))
        # Its references start either from its own folder or from that of the manifest.
        texts = [listed.reference for listed in contents.files.values() if listed.role == "text"]
        base = contents.file if present(contents.file, texts[:5]) else file
        entries = gallica.merged_pages(contents.page_entries(), base, entries, file)
    others = (listed.reference for listed in mets.files.values() if listed.role != "text")
    loaded = load_pages(base, entries, others, embedded)
    yield from loaded.results
    if loaded.pages:
        yield from (Claim(path) for path in sidecars(file) if is_scan(path.name))
        cutter = _ArticleCutter(contents, loaded)
        articles = cutter.articles() if file.settings.articles else []
        issue, more = _issue(mets), _issue(contents)
        name = (
            issue.publication or more.publication or gallica.publication_from_folder(file, cutter.masthead())
        )
        issue = replace(issue, publication=name, date=issue.date or more.date)
        yield from issue_documents(file, issue, loaded.pages, articles)


def _issue(mets: Structure) -> Issue:
    """Gather an issue's details from the outer divisions' records and labels, and from unattached records."""
    root, containers = mets.root, mets.containers()
    records = [record for division in containers for record in mets.records_of(division)]
    attached = {id for division in root.iter("{*}div") for id in division.get("DMDID", "").split()}
    records += [record for id, record in mets.records.items() if id not in attached]
    labelled = [split_label(element.get("LABEL")) for element in (root, *containers)]
    titles = [*(record.host for record in records), *(split_label(record.title)[0] for record in records)]
    names = list(filter(None, [*titles, *(name for name, _ in labelled)]))
    publication = next(filter(None, map(labels.publication_in, names)), None)
    dates = [date for record in records for date in record.dates]
    dates += [split_label(division.get("ORDERLABEL"))[1] or "" for division in containers]
    # A record of the whole newspaper has the year in which it began, so the most precise date is the issue's.
    date = most_precise([*dates, *(date for _, date in labelled)])
    identifiers = [root.get("OBJID"), *(name for record in records for name in record.identifiers)]
    id = labels.issue_id(mets.file, next(iter(names), None), date, identifiers)
    # Transkribus describes a document in elements of its own.
    transkribus = ".//{*}trpDocMetadata/{*}"
    language = sole_language(code for record in records for code in record.languages)
    language = language or sole_language(language_codes(text_of(root.find(transkribus + "language"))))
    return Issue(id, publication, date, language, text_of(root.find(transkribus + "title")))


class _ArticleCutter:
    """Cuts the articles of a METS out of its loaded pages."""

    def __init__(self, mets: Structure, loaded: LoadedPages) -> None:
        self._mets, self._loaded = mets, loaded
        self._pages = {division: loaded.by_entry.get(at) for at, division in enumerate(mets.pages)}
        self._by_file = {id: page for division, page in self._pages.items() for id in mets.files_of(division)}

    def articles(self) -> list[Article]:
        """Give each article the words that it points at. One that points only at whole pages gets those."""
        ranges: dict[Element, list[WordRange]] = {}
        pages: dict[Element, dict[PageText | None, None]] = {}
        for article in self._mets.articles:
            targets = dict.fromkeys(self._mets.targets(article))
            parts = [part for part in targets if part not in self._pages]
            ranges[article] = [span for part in parts for span in self._take(part)]
            pointers = [pointer for part in parts for pointer in part.iterfind("{*}fptr")]
            files = [area.get("FILEID") for pointer in pointers for area in pointer.iter()]
            pages[article] = dict.fromkeys(self._pages[part] for part in targets if part in self._pages)
            pages[article] |= dict.fromkeys(self._by_file[id] for id in files if id in self._by_file)
        # Where links go only to whole pages, a page that two articles share cannot be given to either.
        sharing = Counter(page for linked in pages.values() for page in linked)
        for article, linked in pages.items():
            if not ranges[article] and not any(area.get("BEGIN") for area in article.iter("{*}area")):
                own = (page for page in linked if page and sharing[page] == 1)
                ranges[article] = [span for page in own for span in page.rest()]
        return [self._article(at, one, ranges[one], None in pages[one]) for at, one in enumerate(ranges, 1)]

    def masthead(self) -> str:
        """Return the text that is printed as the heading of the issue's title section, if it has one."""
        sections = (one for one in self._mets.root.iter("{*}div") if kind_of(one) == "titlesection")
        return next(filter(None, map(self._headline, sections)), "")

    def _article(
        self, position: int, division: Element, ranges: list[WordRange], incomplete: bool
    ) -> Article:
        """Describe a division as an article, with its kind, headline, language and date."""
        records, kind = self._mets.records_of(division), kind_of(division)
        titles = [" ".join(division.get("LABEL", "").split()), *(record.title for record in records)]
        issues = [outer for outer in division.iterancestors("{*}div") if kind_of(outer) == "issue"]
        dates = [date for issue in issues for record in self._mets.records_of(issue) for date in record.dates]
        return Article(
            division.get("ID") or f"{kind}{position}",
            "advertisement" if re.match("(?:free)?ad", kind) else kind,
            ranges,
            next(filter(unless_placeholder, titles), None) or self._headline(division),
            sole_language(code for record in records for code in record.languages),
            next(filter(names_one_day, dates), None),
            {"incomplete": incomplete},
        )

    def _headline(self, division: Element) -> str | None:
        heading = next((part for part in division.iterchildren("{*}div") if kind_of(part) in _HEADINGS), None)
        areas = () if heading is None else heading.iter("{*}area")
        text = compose("", [span for area in areas for span in self._words_by_id(area)], {}).text
        return " ".join(text.split())[:_LONGEST_HEADLINE] or None

    def _take(self, division: Element) -> Iterator[WordRange]:
        """Take the free words of a division's areas, which name elements of a page or else rectangles."""
        areas = [area for pointer in division.iterchildren("{*}fptr") for area in pointer.iter("{*}area")]
        locate = self._words_by_id if any(area.get("BEGIN") for area in areas) else self._words_by_position
        for span in [span for area in areas for span in locate(area)]:
            yield from span.page.take(span.start, span.end) if span.start < span.end else [span]

    def _words_by_id(self, area: Element) -> list[WordRange]:
        """Return the words from the element that BEGIN names to the one that END names."""
        listed, begin = self._mets.files.get(area.get("FILEID")), area.get("BEGIN")
        pages = self._loaded.by_reference.get(listed.reference, []) if listed and begin else []
        for page in pages:
            if (first := page.spans.get(begin)) and (last := page.spans.get(area.get("END") or begin)):
                return [WordRange(page, min(first[0], last[0]), max(first[1], last[1]))]
        if pages:
            message = '%s points at "%s", which its page lacks. Any such text stays with the page.'
            _log.warning(message, self._mets.file, begin)
        return []

    def _words_by_position(self, area: Element) -> Iterator[WordRange]:
        """Yield the words whose centres lie in the rectangle that COORDS gives in pixels."""
        page, corners = self._by_file.get(area.get("FILEID")), re.split(r"[,\s]+", area.get("COORDS", ""))
        sides = [side for side in map(number, corners) if side is not None]
        if page and page.unit == "pixel" and len(sides) == 4:
            left, top, right, bottom = sides
            for index, (_, _, box) in enumerate(page.words):
                if box and left <= box[0] + box[2] / 2 <= right and top <= box[1] + box[3] / 2 <= bottom:
                    yield WordRange(page, index, index + 1)


FORMAT = FileFormat(roots=("mets", "oai-pmh"), read=_read, manifest=True)
