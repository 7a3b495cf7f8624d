"""Reads ABBYY FineReader XML, with or without a box for each character."""

import re
from itertools import groupby
from statistics import fmean

from reticent.ingest.files import File
from reticent.ingest.files.markup import Element, number, numbers, parse_xml, text_of
from reticent.ingest.formats.registry import FileFormat, FileHead, Match
from reticent.ingest.pages.page_text import BLOCK, LINE, PageText, box_around, scaled_confidence

_MARKER = re.compile(r"abbyy\.com/FineReader|<block\b[^>]*blockType=|<page\b[^>]*\bresolution=")


def _probe(head: FileHead) -> Match | None:
    return Match.ROOT if head.root in ("document", "page") and _MARKER.search(head.text) else None


def _pages(file: File) -> list[PageText]:
    pages = []
    for position, element in enumerate(parse_xml(file).iter("{*}page"), 1):
        page = PageText(position, *numbers(element, "width", "height"))
        for paragraph in element.iter("{*}par"):
            page.gap(BLOCK)
            for line in paragraph.iterchildren("{*}line"):
                _line(line, page)
                page.gap(LINE)
        pages.append(page)
    return pages


def _line(line: Element, page: PageText) -> None:
    """Add a line's words, each boxed around its characters, or the whole line if it lists no characters."""
    # Deeper descendants are left out, because the readings that the engine rejected have charParams too.
    characters = line.findall("{*}formatting/{*}charParams") or line.findall("{*}charParams")
    if not characters:
        runs = [run.text or "" for run in line.iterchildren("{*}formatting")]
        page.add(" ".join("".join(runs).split()) or text_of(line), box_around([numbers(line, *"ltrb")]))
    for printed, group in groupby(characters, lambda character: bool(_letter(character))):
        if printed:
            word = list(group)
            each = (scaled_confidence(number(character.get("charConfidence")), 100) for character in word)
            known = [confidence for confidence in each if confidence is not None]
            corners = (numbers(character, *"ltrb") for character in word)
            box = box_around(corners, scaled_confidence(fmean(known)) if known else None)
            page.add("".join(map(_letter, word)), box)


def _letter(character: Element) -> str:
    """Return a character's text, which may stand before or after the readings that the engine rejected."""
    return "".join([character.text or "", *(variants.tail or "" for variants in character)]).strip()


FORMAT = FileFormat(probe=_probe, pages=_pages)
