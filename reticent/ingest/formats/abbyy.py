"""ABBYY FineReader XML, with or without a box for each character."""

import re
from itertools import groupby
from statistics import fmean

from reticent.ingest.files.delivered import File
from reticent.ingest.files.markup import Element, number, parse_xml, text_of
from reticent.ingest.formats.registry import FileFormat, FileHead, Match
from reticent.ingest.pages.page_text import BLOCK, LINE, PageText, box_around, scaled_confidence

_SIGN = re.compile(r"abbyy\.com/FineReader|<block\b[^>]*blockType=|<page\b[^>]*\bresolution=")


def _probe(head: FileHead) -> Match | None:
    return Match.ROOT if head.root in ("document", "page") and _SIGN.search(head.text) else None


def _pages(file: File) -> list[PageText]:
    pages = []
    for position, element in enumerate(parse_xml(file).iter("{*}page"), 1):
        page = PageText(position, number(element.get("width")), number(element.get("height")))
        for paragraph in element.iter("{*}par"):
            page.gap(BLOCK)
            for line in paragraph.iterchildren("{*}line"):
                _line(line, page)
                page.gap(LINE)
        pages.append(page)
    return pages


def _line(line: Element, page: PageText) -> None:
    # Not all descendants: the readings that the engine rejected have charParams too.
    characters = line.findall("{*}formatting/{*}charParams") or line.findall("{*}charParams")
    if not characters:
        runs = [run.text or "" for run in line.iterchildren("{*}formatting")]
        page.add(" ".join("".join(runs).split()) or text_of(line), box_around([_corners(line)]))
    for printed, group in groupby(characters, lambda character: bool(_letter(character))):
        if printed:
            word = list(group)
            each = (scaled_confidence(number(character.get("charConfidence")), 100) for character in word)
            known = [confidence for confidence in each if confidence is not None]
            box = box_around(map(_corners, word), scaled_confidence(fmean(known)) if known else None)
            page.add("".join(map(_letter, word)), box)


def _letter(character: Element) -> str:
    return "".join([character.text or "", *(variants.tail or "" for variants in character)]).strip()


def _corners(element: Element) -> list[float | None]:
    return [number(element.get(side)) for side in "ltrb"]


FORMAT = FileFormat(probe=_probe, pages=_pages)
