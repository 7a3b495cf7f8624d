"""Olive XML: a file for each article, advertisement or picture."""

from collections.abc import Iterator

from reticent.core.languages import language_code
from reticent.ingest.dating import catalogued_date
from reticent.ingest.files import File, NoDocuments, ReadResult
from reticent.ingest.formats.markup import number, parse_xml, whole_number
from reticent.ingest.issues import Article, Issue, issue_documents
from reticent.ingest.page_text import BLOCK, LINE, PageText, box_around
from reticent.ingest.registry import FileFormat


def _read(file: File) -> Iterator[ReadResult]:
    root = parse_xml(file)
    meta = dict(next(root.iter("Meta"), root).attrib)
    size = (number(meta.get(side)) for side in ("PAGE_WIDTH", "PAGE_HEIGHT"))
    page, joined = PageText(whole_number(root.get("PAGE_NO")) or 1, *size), None  # type: ignore[arg-type]
    # Q and q are the printed pieces of a word, which QW then repeats whole.
    for part in root.iter("Primitive", "L", "W", "Q", "q"):
        if part.tag in ("Primitive", "L"):
            page.gap(LINE if part.tag == "L" else BLOCK)
            continue
        if joined and part.get("Q_ID") == joined and (page.pending == " " or part.tag == "q"):
            page.pending = ""
        page.add(part.text, box_around([map(number, part.get("BOX", "").split())]))
        joined = part.get("Q_ID")
    if not page.words:
        raise NoDocuments("a picture without text")
    kind = root.get("ENTITY_TYPE", "article").lower()
    written = meta.get("ISSUE_DATE")
    date = catalogued_date(written, file.settings.date_order or "dmy") or written
    issue = Issue(file.id, meta.get("PUBLICATION"), date, language_code(root.get("LANGUAGE")))
    title = meta.get("NAME", "").strip() or None
    article = Article("", "advertisement" if kind == "ad" else kind, page.rest(), title)
    yield from issue_documents(file, issue, [page], [article])


FORMAT = FileFormat(roots=("xmd-entity",), read=_read, covers=True)
