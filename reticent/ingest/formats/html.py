"""Web pages: the text that a reader would see, without the site's navigation."""

from collections.abc import Iterator

from reticent.core.documents import Document
from reticent.ingest.files import File
from reticent.ingest.formats.markup import Element, parse_html, text_of
from reticent.ingest.issues import catalogued_date
from reticent.ingest.outcomes import Finding
from reticent.ingest.sheets import BLOCK, LINE, SPACE, Sheet, compose

_UNSEEN = {"head", "script", "style", "template", "noscript", "nav", "select", "button", "svg", "iframe"}
_GAPS = {
    **dict.fromkeys("p div h1 h2 h3 h4 h5 h6 article section aside header footer main".split(), BLOCK),  # noqa: SIM905
    **dict.fromkeys("blockquote pre table ul ol dl hr figure figcaption address center".split(), BLOCK),  # noqa: SIM905
    **dict.fromkeys(("br", "li", "tr", "dt", "dd", "caption"), LINE),
    **dict.fromkeys(("td", "th"), SPACE),
}
_DATES = ("citation_publication_date", "citation_date", "dcterms.issued", "dc.date.issued", "dc.date", "date")


def read(file: File) -> Iterator[Finding]:
    root = parse_html(file)
    sheet = Sheet()
    _read(root, sheet, False)
    meta = {tag.get("name", "").lower(): tag.get("content", "").strip() for tag in root.iter("meta")}
    yield file.found(
        Document(
            file.id,
            compose(file.id, sheet.rest(), {}).text,
            date=next(filter(None, (catalogued_date(meta.get(name)) for name in _DATES)), None),
            publication=meta.get("citation_journal_title") or None,
            title=text_of(root.find("head/title")) or text_of(root.find(".//h1")),
            extra={"source": file.name},
        )
    )


def _read(element: Element, sheet: Sheet, verbatim: bool) -> None:
    def write(text: str | None) -> None:
        for index, line in enumerate((text or "").split("\n") if verbatim else [text or ""]):
            sheet.gap(LINE if index else "")
            sheet.write(line)

    verbatim |= element.tag == "pre"
    sheet.gap(_GAPS.get(element.tag, ""))
    write(element.text)
    for child in element:
        if child.tag not in _UNSEEN and child.get("hidden") is None:
            _read(child, sheet, verbatim)
        write(child.tail)
    sheet.gap(_GAPS.get(element.tag, ""))
