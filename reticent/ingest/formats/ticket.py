"""The ticket that lists an issue's ABBYY pages, as the Lausanne library delivers them."""

from collections.abc import Iterator

from reticent.core.languages import language_code
from reticent.ingest.files import File
from reticent.ingest.formats.markup import parse_xml, text_of
from reticent.ingest.formats.pages import Leaf, gather
from reticent.ingest.inventory import Inventory
from reticent.ingest.issues import Issue, documents, issue_id
from reticent.ingest.outcomes import Claim, Finding
from reticent.ingest.references import resolve


def read(file: File, inventory: Inventory) -> Iterator[Finding]:
    root = parse_xml(file)
    leaves = [
        Leaf(position, *([name] if (name := image.get(role)) else [] for role in ("xml", "src")))
        for position, image in enumerate(root.iterfind("images/image"), 1)
    ]
    pages = gather(file, leaves, inventory)
    yield from pages.findings
    copies = [name for images in root.iterfind("images") for name in images.values()] if pages.sheets else []
    yield from (Claim(path) for name in copies if (path := resolve(file, name)))
    # `title` is the name on the masthead, and `publication` the paper's name today.
    title, today, date, language = (
        text_of(root.find(f"meta/{name}")) for name in ("title", "publication", "date", "language")
    )
    issue = Issue(issue_id(file, title or today, date, []), title or today, date, language_code(language))
    yield from map(file.found, documents(file, issue, pages.sheets))
