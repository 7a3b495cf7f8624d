"""The reader for each kind of file, imported on use."""

from collections.abc import Iterator
from importlib import import_module

from reticent.ingest.files import File
from reticent.ingest.inventory import Inventory
from reticent.ingest.kinds import Kind, xml_kind
from reticent.ingest.outcomes import Finding, NotText

_ISSUES = (Kind.METS, Kind.IIIF, Kind.TICKET)
_WORKS = (Kind.TEI, Kind.HTML, Kind.TEXT, Kind.PDF)
_PAGES = (Kind.ALTO, Kind.PAGE, Kind.HOCR, Kind.ABBYY, Kind.IMAGE)


def read_file(file: File, kind: Kind, inventory: Inventory) -> Iterator[Finding]:
    if kind is Kind.XML:
        kind = _by_root(file)
    if kind is Kind.HTML and b"ocr_page" in file.content() and _has_pages(file):
        kind = Kind.HOCR
    if kind in _ISSUES:
        return import_module(f"{__package__}.{kind}").read(file, inventory)
    if kind in _WORKS:
        return import_module(f"{__package__}.{kind}").read(file)
    if kind in _PAGES:
        return import_module(f"{__package__}.pages").read_alone(file, kind)
    return import_module(f"{__package__}.rows").read(file, kind)


def _by_root(file: File) -> Kind:
    """For XML that is broken, unknown, or has its root beyond the first few kilobytes."""
    from reticent.ingest.formats.markup import name_of, parse_xml

    root = name_of(parse_xml(file))
    if (kind := xml_kind(root, "")) is Kind.XML:
        raise NotText(f"XML of a kind that is not read (<{root}>)")
    return kind


def _has_pages(file: File) -> bool:
    from reticent.ingest.formats.markup import parse_html

    return bool(parse_html(file).xpath("//*[contains(@class, 'ocr_page')]"))
