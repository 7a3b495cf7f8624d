"""MPEG-21 DIDL, in which Delpher lists an issue's pages and the blocks of each article."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from reticent.ingest.files.delivered import Claim, File, NoDocuments, ReadResult
from reticent.ingest.files.markup import Element, attribute, parse_xml, text_of, whole_number
from reticent.ingest.formats import delpher
from reticent.ingest.formats.registry import FileFormat, FileHead, Match, id_of
from reticent.ingest.pages.articles import Article, Issue, issue_documents, issue_id, sole_language, stated
from reticent.ingest.pages.page_text import PageText, WordRange, compose
from reticent.ingest.pairing.page_files import PageEntry, load_pages
from reticent.ingest.pairing.references import resolve
from reticent.records.languages import language_code
from reticent.runtime.errors import InputError

_PAGE = re.compile(r":p(\d{1,6})$")
_KINDS = {"artikel": "article", "advertentie": "advertisement", "familiebericht": "family notice"}


def _probe(head: FileHead) -> Match | None:
    harvested = head.root.lower() == "oai-pmh" and re.search(r"<(?:\w+:)?DIDL\b", head.text)
    return Match.LATE_SIGNATURE if harvested else None


def _read(file: File) -> Iterator[ReadResult]:
    if not (issues := parse_xml(file).xpath("//*[local-name() = 'DIDL']/*[local-name() = 'Item']")):
        raise NoDocuments("a DIDL record without an issue")
    for item in issues:
        yield from _issue_documents(file, item)


def _issue_documents(file: File, root: Element) -> Iterator[ReadResult]:
    items = root.findall("{*}Item")
    entries = [entry for item in items if (entry := _entry(item))]
    units = {item: _own_text(file, item) for item in items if not _entry(item)}
    # A delivery may leave out the pages whose articles it holds as text.
    told = {number for item, path in units.items() if path for number, _ in _blocks(item)}
    entries = [one for one in entries if one.number not in told or _is_there(file, one)]
    loaded = load_pages(file, entries, _files(root, "pdf"))
    yield from loaded.items
    issue, pages = _issue(file, root), {page.number: page for page in loaded.pages}
    for item, path in units.items():
        if not file.settings.articles and all(number in pages for number, _ in _blocks(item)):
            yield from [Claim(path)] if path else []
        else:
            yield from _article(file, issue, item, path, pages)
    yield from issue_documents(file, issue, loaded.pages)


def _article(
    file: File, issue: Issue, item: Element, path: Path | None, pages: dict[int, PageText]
) -> Iterator[ReadResult]:
    """It is cut from its pages, which have the words' boxes, unless its own text file says something else."""
    blocks, own = _blocks(item), None
    spans = [(pages[number], id) for number, id in blocks if number in pages and id in pages[number].spans]
    ranges: list[WordRange] = [span for page, id in spans for span in page.take(*page.spans[id])]
    try:
        own = delpher.article_text(file.at(path)) if path else None
        yield from [Claim(path)] if path else []
    except InputError as error:
        yield from [Claim(path, str(error))] if path else []
    text = compose("", ranges, {}).text
    if own and _letters(own) != _letters(text):
        page = PageText(blocks[0][0] if blocks else 1)
        page.add(own)
        text, ranges = own, page.rest()
    subject, title = _field(item, "subject") or "artikel", _field(item, "title")
    article = Article(
        "" if path else (attribute(item, "identifier") or "").rpartition(":")[2],
        _KINDS.get(subject.lower(), subject.lower()),
        ranges,
        None if (title or "").lower() == subject.lower() else stated(title),
        delpher.language_of(text),
        extra={"incomplete": not own and len(spans) < len(blocks)},
    )
    # With its own file, it has the id that it would have without this list.
    yield from issue_documents(file, replace(issue, id=id_of(path, file)) if path else issue, [], [article])


def _issue(file: File, root: Element) -> Issue:
    publication, date = _field(root, "title"), _field(root, "date")
    languages = map(text_of, root.iterfind("{*}Component/{*}Resource/*/{*}language"))
    id = issue_id(file, publication, date, [attribute(root, "identifier")])
    return Issue(id, publication, date, sole_language(map(language_code, languages)))


def _entry(item: Element) -> PageEntry | None:
    found = _PAGE.search(attribute(item, "identifier") or "")
    others = [*_files(item, "image/preservation"), *_files(item, "metadata/technical")]
    return found and PageEntry(int(found[1]), _files(item, "alto"), _files(item, "image"), others)


def _is_there(file: File, entry: PageEntry) -> bool:
    return any(resolve(file, name) for name in entry.texts)


def _own_text(file: File, item: Element) -> Path | None:
    return next(filter(None, (resolve(file, name) for name in _files(item, "ocr"))), None)


def _blocks(item: Element) -> list[tuple[int, str | None]]:
    """The page and id of each of an article's blocks, in reading order. A part may name only its page."""
    parts = sorted(item.iter("{*}article-part"), key=lambda part: whole_number(part.get("order")) or 0)
    return [
        (int(found[1]), id)
        for part in parts
        if (found := _PAGE.search(part.get("pageid", "")))
        for id in [block.get("ID") for block in part.iter("{*}TextBlock")] or [""]
    ]


def _files(item: Element, role: str) -> list[str]:
    names = (
        attribute(resource, "filename") or resource.get("ref")
        for resource in item.iterfind("{*}Component/{*}Resource")
        if (attribute(resource.getparent(), "identifier") or "").endswith(f":{role}")
    )
    return list(filter(None, names))


def _field(item: Element, name: str) -> str | None:
    return text_of(item.find(f"{{*}}Component/{{*}}Resource/*/{{*}}{name}"))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


FORMAT = FileFormat(roots=("didl",), probe=_probe, read=_read, manifest=True)
