"""ABBYY FineReader XML, with or without a box for each character."""

from itertools import groupby
from statistics import fmean

from reticent.ingest.files import File
from reticent.ingest.formats.markup import Element, parse_xml, text_of
from reticent.ingest.sheets import BLOCK, LINE, Sheet, box_around, number, share


def read(file: File) -> list[Sheet]:
    sheets = []
    for position, page in enumerate(parse_xml(file).iter("{*}page"), 1):
        sheet = Sheet(position, number(page.get("width")), number(page.get("height")))
        for paragraph in page.iter("{*}par"):
            sheet.gap(BLOCK)
            for line in paragraph.iterchildren("{*}line"):
                _line(line, sheet)
                sheet.gap(LINE)
        sheets.append(sheet)
    return sheets


def _line(line: Element, sheet: Sheet) -> None:
    # Not all descendants: the readings that the engine rejected have charParams too.
    characters = line.findall("{*}formatting/{*}charParams") or line.findall("{*}charParams")
    if not characters:
        runs = [run.text or "" for run in line.iterchildren("{*}formatting")]
        sheet.add(" ".join("".join(runs).split()) or text_of(line), box_around([_corners(line)]))
    for printed, group in groupby(characters, lambda character: bool(_letter(character))):
        if printed:
            word = list(group)
            each = (share(number(character.get("charConfidence")), 100) for character in word)
            known = [confidence for confidence in each if confidence is not None]
            box = box_around(map(_corners, word), share(fmean(known)) if known else None)
            sheet.add("".join(map(_letter, word)), box)


def _letter(character: Element) -> str:
    return "".join([character.text or "", *(variants.tail or "" for variants in character)]).strip()


def _corners(element: Element) -> list[float | None]:
    return [number(element.get(side)) for side in "ltrb"]
