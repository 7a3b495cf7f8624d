"""Reads newspapers from Delpher, the Dutch national library's collection.

An issue comes as an MPEG-21 DIDL record, which lists its ALTO pages and the blocks of each article. Each
article may also come as a small XML file of its own, which can be read without the record.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from reticent.ingest.files import Claim, File, NoDocuments, ReadResult
from reticent.ingest.files.markup import Element, attribute, parse_xml, text_of, whole_number
from reticent.ingest.formats.registry import FileFormat, FileHead, Match, id_by_path
from reticent.ingest.metadata.issue_labels import issue_id, sole_language, unless_placeholder
from reticent.ingest.pages.articles import Article, Issue, issue_documents
from reticent.ingest.pages.page_text import PageText, compose
from reticent.ingest.pairing.linked_files import first_present
from reticent.ingest.pairing.page_files import PageEntry, load_pages
from reticent.ingest.pairing.renditions import letters
from reticent.records.documents import Document
from reticent.records.languages import language_code
from reticent.runtime.errors import InputError
from reticent.text.language import may_be_in

_PAGE_ID = re.compile(r":p(\d{1,6})$")
_TEXT_FILE_START = re.compile(r"<text\b[^>]*>\s*<(?:title|p)\b")
_KINDS = {"artikel": "article", "advertentie": "advertisement", "familiebericht": "family notice"}
_RECORD = "{*}Component/{*}Resource/*/{*}"


def _probe_didl(head: FileHead) -> Match | None:
    """Recognise a DIDL record within an OAI-PMH reply, which would otherwise be taken for METS."""
    harvested = head.root.lower() == "oai-pmh" and re.search(r"<(?:\w+:)?DIDL\b", head.text)
    return Match.LATE_SIGNATURE if harvested else None


def _read_didl(file: File) -> Iterator[ReadResult]:
    if not (issues := parse_xml(file).xpath("//*[local-name() = 'DIDL']/*[local-name() = 'Item']")):
        raise NoDocuments("a DIDL record without an issue")
    for root in issues:
        yield from _read_issue(file, root)


def _read_issue(file: File, root: Element) -> Iterator[ReadResult]:
    """Yield an issue's articles, and then what is left of its pages. Each is an Item within `root`."""
    items = root.findall("{*}Item")
    text_files = {item: first_present(file, _files(item, "ocr")) for item in items if not _page_entry(item)}
    # A delivery may leave out a page whose articles it holds as text files. That page is not missing.
    optional = {number for item, path in text_files.items() if path for number, _ in _blocks(item)}
    listed = filter(None, map(_page_entry, items))
    entries = [one for one in listed if one.number not in optional or first_present(file, one.texts)]
    loaded = load_pages(file, entries, _files(root, "pdf"))
    yield from loaded.results
    publication, date = (text_of(root.find(_RECORD + name)) for name in ("title", "date"))
    language = sole_language(language_code(text_of(one)) for one in root.iterfind(_RECORD + "language"))
    id = issue_id(file, publication, date, [attribute(root, "identifier")])
    issue, pages = Issue(id, publication, date, language), {page.number: page for page in loaded.pages}
    for item, path in text_files.items():
        if file.settings.articles or not all(number in pages for number, _ in _blocks(item)):
            yield from _article(file, issue, item, path, pages)
        elif path:
            yield Claim(path)
    yield from issue_documents(file, issue, loaded.pages)


def _article(
    file: File, issue: Issue, item: Element, path: Path | None, pages: dict[int, PageText]
) -> Iterator[ReadResult]:
    """Cut an article from its pages, which have word boxes, unless its text file at `path` differs."""
    blocks, file_text = _blocks(item), None
    present = [(pages[number], id) for number, id in blocks if number in pages and id in pages[number].spans]
    ranges = [span for page, id in present for span in page.take(*page.spans[id])]
    if path:
        # The article keeps the id that its text file would have without the DIDL record.
        issue = replace(issue, id=id_by_path(path, file))
        try:
            file_text = _text(parse_xml(file.at(path)))
            yield Claim(path)
        except InputError as error:
            yield Claim(path, str(error))
    text = compose("", ranges, {}).text
    if file_text and letters(file_text) != letters(text):
        page = PageText(blocks[0][0] if blocks else 1)
        page.add(file_text)
        text, ranges = file_text, page.rest()
    subject = (text_of(item.find(_RECORD + "subject")) or "artikel").lower()
    title = text_of(item.find(_RECORD + "title"))
    article = Article(
        "" if path else (attribute(item, "identifier") or "").rpartition(":")[2],
        _KINDS.get(subject, subject),
        ranges,
        None if (title or "").lower() == subject else unless_placeholder(title),
        _language(text),
        extra={"incomplete": not file_text and len(present) < len(blocks)},
    )
    yield from issue_documents(file, issue, [], [article])


def _page_entry(item: Element) -> PageEntry | None:
    """Return the files of an Item that is a page, and None for an article."""
    match = _PAGE_ID.search(attribute(item, "identifier") or "")
    others = [*_files(item, "image/preservation"), *_files(item, "metadata/technical")]
    return match and PageEntry(int(match[1]), _files(item, "alto"), _files(item, "image"), others)


def _blocks(item: Element) -> list[tuple[int, str | None]]:
    """Return the page number and id of each of an article's blocks. A part that lists none has the id ""."""
    parts = sorted(item.iter("{*}article-part"), key=lambda part: whole_number(part.get("order")) or 0)
    return [
        (int(match[1]), id)
        for part in parts
        if (match := _PAGE_ID.search(part.get("pageid", "")))
        for id in [block.get("ID") for block in part.iter("{*}TextBlock")] or [""]
    ]


def _files(item: Element, role: str) -> list[str]:
    """Return the names of an Item's files that have this role, such as `alto` or `image`."""
    names = (
        attribute(resource, "filename") or resource.get("ref")
        for resource in item.iterfind("{*}Component/{*}Resource")
        if (attribute(resource.getparent(), "identifier") or "").endswith(f":{role}")
    )
    return list(filter(None, names))


def _probe_text_file(head: FileHead) -> Match | None:
    return Match.ROOT if head.root == "text" and _TEXT_FILE_START.search(head.text) else None


def _read_text_file(file: File) -> Iterator[ReadResult]:
    root = parse_xml(file)
    text, title = _text(root), text_of(root.find("{*}title"))
    extra = {"kind": "article", "source": file.name}
    yield file.found(Document(file.id, text, _language(text), title=title, extra=extra))


def _text(root: Element) -> str:
    return "\n\n".join(filter(None, map(text_of, root)))


def _language(text: str) -> str | None:
    """Assume Dutch where it is plausible. Articles state no language, and short ones pass for Afrikaans."""
    return "nl" if may_be_in(text, "nl") else None


DIDL = FileFormat(roots=("didl",), probe=_probe_didl, read=_read_didl, manifest=True)
TEXT_FILE = FileFormat(probe=_probe_text_file, read=_read_text_file, has_articles=True)
