"""Handles XML that no other format recognised: broken, of an unknown kind, or with a very late root."""

from typing import NoReturn

from reticent.ingest.files import File, NoDocuments
from reticent.ingest.files.markup import name_of, parse_xml
from reticent.ingest.formats.registry import FileFormat, FileHead, Match, best_match
from reticent.ingest.pairing.page_files import not_a_page

_SUFFIXES = (".xml", ".alto", ".mets", ".page", ".tei", ".abbyy", ".xhtml")


def _probe(head: FileHead) -> Match | None:
    return Match.CONTENT if head.text.lstrip().startswith("<?xml") else Match.FALLBACK if head.root else None


def _by_root(file: File) -> FileFormat:
    """Parse the whole file, and return the format that its root element belongs to."""
    root = name_of(parse_xml(file))
    format, match = best_match(FileHead(file, root=root))
    if match < Match.CONTENT:
        raise NoDocuments(f"XML of a kind that is not read (<{root}>)")
    return format


def _pages(file: File) -> NoReturn:
    parse_xml(file)  # Says where it is broken, if that is why it was not recognised.
    raise not_a_page(file)


FORMAT = FileFormat(probe=_probe, suffixes=_SUFFIXES, refine=_by_root, pages=_pages)
