"""Make examples/delivery, the three newspaper issues that the archive's tutorial starts from.

    python -m scripts.print_delivery

Each issue is a METS file, with a page image and its ALTO. The articles are the demo's and two sequels, all
model-written fiction. The ALTO is Tesseract's reading of a coarse black-and-white copy of the page, as old
OCR often was made from microfilm, so `reticent reread` finds words to mend in the better image.
It needs the same programs and fonts as print_demo.py, and its result is kept for the same reason.
"""

import csv
import io
import os
import subprocess
import tomllib
from itertools import groupby
from pathlib import Path

from lxml import etree
from lxml.builder import ElementMaker
from PIL import Image, ImageDraw, ImageFont

from scripts.print_demo import FONTS, TESSERACT, Item, printed

OUT = Path(__file__).parents[1] / "examples/delivery"
ISSUES = {
    ("Saltmere Courier", "1884-11-08"): ["courier-wreck", "chronicle-railway", "chronicle-coins", "sale"],
    ("Saltmere Courier", "1887-03-21"): ["courier-lighthouse", "courier-library", "chronicle-mill", "medal"],
    ("Erlenfurter Bote", "1881-09-17"): ["bote-bruecke", "anzeiger-schule"],
}
SEQUELS = {
    "sale": "SALE OF WRECKAGE\nThe spars, sails and anchors saved from the Marigold will be sold by auction "
    "on the quay on Friday next, by order of the underwriters. Mr. Silas Brandreth will conduct the sale.",
    "medal": "A MEDAL FOR THE COXSWAIN\nA silver medal was presented on Thursday to Jabez Trelawney, "
    "coxswain of the lifeboat, for his gallantry at the wreck of the Marigold three winters ago. The Mayor "
    "added a purse of 25 sovereigns, subscribed by the shipowners of the port.",
}
WEAR = 0.3
MICROFILM_SCALE, MICROFILM_THRESHOLD = 0.7, 150
COLUMN, MASTHEAD, PAPER = 720, 120, 238

_XLINK, _METS, _MODS = (
    "http://www.w3.org/1999/xlink",
    "http://www.loc.gov/METS/",
    "http://www.loc.gov/mods/v3",
)
_ALTO = "http://www.loc.gov/standards/alto/ns-v4#"
alto = ElementMaker(namespace=_ALTO, nsmap={None: _ALTO})
mets = ElementMaker(namespace=_METS, nsmap={None: _METS, "mods": _MODS, "xlink": _XLINK})
mods = ElementMaker(namespace=_MODS)

Word = dict[str, str]


def recognise(clipping: Image.Image, language: str) -> list[list[Word]]:
    """Read a coarse copy of a clipping, and return its lines as rows of Tesseract's table of words."""
    small = clipping.resize([int(side * MICROFILM_SCALE) for side in clipping.size])
    film = io.BytesIO()
    small.point(lambda grey: 255 * (grey > MICROFILM_THRESHOLD)).resize(clipping.size).save(film, "PNG")
    command = ["tesseract", "-", "-", "-l", TESSERACT[language], "--psm", "6", "--dpi", "200", "tsv"]
    table = subprocess.check_output(
        command, input=film.getvalue(), env=os.environ | {"OMP_THREAD_LIMIT": "1"}
    )
    rows = csv.DictReader(table.decode().splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
    words = [row for row in rows if row["text"].strip()]
    return [list(line) for _, line in groupby(words, lambda word: (word["par_num"], word["line_num"]))]


def box(words: list[Word], x: int, y: int) -> dict[str, str]:
    """Return ALTO's attributes for the box around words of a clipping that is pasted at x and y."""
    left, top = (min(int(word[side]) for word in words) for side in ("left", "top"))
    right = max(int(word["left"]) + int(word["width"]) for word in words)
    bottom = max(int(word["top"]) + int(word["height"]) for word in words)
    sides = {"HPOS": x + left, "VPOS": y + top, "WIDTH": right - left, "HEIGHT": bottom - top}
    return {name: str(value) for name, value in sides.items()}


def text_block(id: str, lines: list[list[Word]], x: int, y: int) -> etree._Element:
    block = alto.TextBlock({"ID": id} | box([word for line in lines for word in line], x, y))
    for line in lines:
        strings = (
            alto.String(box([word], x, y), WC=f"{float(word['conf']) / 100:.2f}", CONTENT=word["text"])
            for word in line
        )
        block.append(alto.TextLine(box(line, x, y), *strings))
    return block


def print_page(masthead: str, items: list[Item]) -> tuple[Image.Image, list[etree._Element]]:
    """Paste the items in two columns under a masthead, and return the page and its blocks of text."""
    page, tops, blocks = Image.new("L", (2 * COLUMN, 2000), PAPER), [MASTHEAD, MASTHEAD], []
    font = ImageFont.truetype(FONTS["en"], 56)
    ImageDraw.Draw(page).text((COLUMN, MASTHEAD * 0.6), masthead, fill=30, font=font, anchor="mm")
    for number, item in enumerate(items, 1):
        clipping, column = printed(item), int(number > len(items) / 2)
        x, y = column * COLUMN, tops[column]
        page.paste(clipping, (x, y))
        heading, *body = recognise(clipping, item["language"])
        blocks += [text_block(f"HEAD{number}", [heading], x, y), text_block(f"BODY{number}", body, x, y)]
        tops[column] += clipping.height
    # Eight greys keep the files small.
    return page.crop((0, 0, page.width, max(tops))).point(lambda grey: min(grey // 32 * 36, PAPER)), blocks


def alto_file(page: Image.Image, blocks: list[etree._Element]) -> etree._Element:
    size = {"WIDTH": str(page.width), "HEIGHT": str(page.height)}
    layout = alto.Layout(alto.Page(size, alto.PrintSpace(*blocks), ID="P1", PHYSICAL_IMG_NR="1"))
    return alto.alto(alto.Description(alto.MeasurementUnit("pixel")), layout)


def mets_file(publication: str, date: str, items: list[Item]) -> etree._Element:
    """Describe the issue, list its two files, and say which blocks make up each article."""

    def listed(use: str, kind: str, path: str) -> etree._Element:
        place = mets.FLocat({f"{{{_XLINK}}}href": path}, LOCTYPE="URL")
        return mets.fileGrp(mets.file(place, ID=use, MIMETYPE=kind), USE=use)

    def part(kind: str, block: str) -> etree._Element:
        return mets.div(mets.fptr(mets.area(FILEID="FULLTEXT", BETYPE="IDREF", BEGIN=block)), TYPE=kind)

    record = mods.mods(
        mods.titleInfo(mods.title(publication)),
        mods.originInfo(mods.dateIssued(date)),
        mods.language(mods.languageTerm(items[0]["language"], type="code")),
    )
    articles = [
        mets.div(
            part("HEADING", f"HEAD{number}"),
            part("BODY", f"BODY{number}"),
            ID=f"ART{number}",
            TYPE="ARTICLE",
            LABEL=item["text"].split("\n")[0],
        )
        for number, item in enumerate(items, 1)
    ]
    page = mets.div(mets.fptr(FILEID="IMAGE"), mets.fptr(FILEID="FULLTEXT"), TYPE="PAGE", ORDER="1")
    return mets.mets(
        mets.dmdSec(mets.mdWrap(mets.xmlData(record), MDTYPE="MODS"), ID="ISSUE"),
        mets.fileSec(
            listed("IMAGE", "image/png", "images/0001.png"), listed("FULLTEXT", "text/xml", "alto/0001.xml")
        ),
        mets.structMap(mets.div(page, TYPE="ISSUE"), TYPE="PHYSICAL"),
        mets.structMap(mets.div(*articles, TYPE="ISSUE", DMDID="ISSUE"), TYPE="LOGICAL"),
    )


def main() -> None:
    demo = tomllib.loads(Path(__file__).with_name("demo_items.toml").read_text(encoding="utf-8"))["item"]
    known = {item["id"]: (item["text"], item["language"]) for item in demo}
    known |= {id: (text, "en") for id, text in SEQUELS.items()}
    for (publication, date), ids in ISSUES.items():
        items = [{"id": id, "text": known[id][0], "language": known[id][1], "wear": WEAR} for id in ids]
        folder = OUT / f"{publication.split()[-1].lower()}-{date}"
        for name in "alto", "images":
            (folder / name).mkdir(parents=True, exist_ok=True)
        page, blocks = print_page(publication, items)
        page.save(folder / "images/0001.png", optimize=True)
        files = {"alto/0001.xml": alto_file(page, blocks), "mets.xml": mets_file(publication, date, items)}
        for name, root in files.items():
            etree.ElementTree(root).write(
                folder / name, encoding="UTF-8", xml_declaration=True, pretty_print=True
            )


if __name__ == "__main__":
    main()
