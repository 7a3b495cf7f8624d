"""Small files in each format, and a way to read them."""

import io
import tarfile
import zipfile
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from reticent.ingest.delivery import FileOutcome, Sourced, read_delivery
from reticent.settings.ingest import Ingest

XLINK = 'xmlns:xlink="http://www.w3.org/1999/xlink"'


@dataclass
class Result:
    documents: list
    outcomes: list

    @property
    def only(self):
        assert self.failures == []
        (document,) = self.documents
        return document

    @property
    def texts(self):
        return [" ".join(document.text.split()) for document in self.documents]

    @property
    def failures(self):
        return [outcome.reason for outcome in self.outcomes if outcome.status == "failed"]

    @property
    def failure(self):
        (reason,) = self.failures
        return reason

    @property
    def statuses(self):
        return {Path(outcome.path).name: outcome.status for outcome in self.outcomes}


def read(*paths, **settings):
    items = list(read_delivery(paths, Ingest(**settings)))
    return Result(
        [item.document for item in items if isinstance(item, Sourced)],
        [item for item in items if isinstance(item, FileOutcome)],
    )


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(_bytes(content))
    return folder


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", compression) as package:
        for name, content in files.items():
            package.writestr(name, content)
    return packed.getvalue()


def tarred(files, mode="w"):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode=mode) as package:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(_bytes(content))
            package.addfile(member, io.BytesIO(_bytes(content)))
    return packed.getvalue()


def _bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def alto_page(body, namespace="http://www.loc.gov/standards/alto/ns-v4#", unit="pixel", before=""):
    description = f"<Description><MeasurementUnit>{unit}</MeasurementUnit></Description>" if unit else ""
    return (
        f'<alto xmlns="{namespace}">{description}{before}<Layout>\n<Page WIDTH="900" HEIGHT="600">'
        f"<PrintSpace>\n{body}</PrintSpace></Page></Layout></alto>"
    )


def alto(*blocks, **options):
    """Blocks are B1, B2 and so on, 100 apart. The words of B1 are B1W1, B1W2 and so on."""

    def block(number, text):
        words = "<SP/>".join(
            f'<String ID="B{number}W{at}" CONTENT={quoteattr(word)} HPOS="{at * 60}" VPOS="{number * 100}" '
            'WIDTH="50" HEIGHT="20" WC="0.9"/>'
            for at, word in enumerate(text.split(), 1)
        )
        return f'<TextBlock ID="B{number}"><TextLine>{words}</TextLine></TextBlock>\n'

    return alto_page("".join(block(*numbered) for numbered in enumerate(blocks, 1)), **options)


def mods(id, body):
    return (
        f'<dmdSec ID="{id}"><mdWrap MDTYPE="MODS"><xmlData><mods xmlns="http://www.loc.gov/mods/v3">{body}'
        "</mods></xmlData></mdWrap></dmdSec>"
    )


def mets(references, logical="", *, date="1887-03-21", records="", links="", within=(), media="text/xml"):
    """Files are F1, F2 and so on, and their pages P1, P2. `within` is what else each page holds."""
    issue = (
        f"<titleInfo><title>The Courier</title></titleInfo><originInfo><dateIssued>{date}</dateIssued>"
        "</originInfo><language><languageTerm>eng</languageTerm></language>"
    )
    files = "".join(
        f'<file ID="F{at}" MIMETYPE="{media}"><FLocat xlink:href={quoteattr(name)}/></file>\n'
        for at, name in enumerate(references, 1)
    )
    pages = "".join(
        f'<div ID="P{at}" TYPE="page" ORDER="{at}"><fptr FILEID="F{at}"/>{"".join(within[at - 1 : at])}</div>'
        for at in range(1, len(references) + 1)
    )
    return (
        f'<mets xmlns="http://www.loc.gov/METS/" {XLINK}>{mods("ISSUE", issue)}{records}\n'
        f"<fileSec><fileGrp>{files}</fileGrp></fileSec>\n"
        f'<structMap TYPE="PHYSICAL"><div>{pages}</div></structMap>\n'
        f'<structMap TYPE="LOGICAL"><div TYPE="issue" DMDID="ISSUE">{logical}</div></structMap>\n'
        f"<structLink>{links}</structLink></mets>"
    )


def area(file, begin, end=None):
    last = f' END="{end}"' if end else ""
    return f'<fptr><area FILEID="{file}" BETYPE="IDREF" BEGIN="{begin}"{last}/></fptr>'


def issue(**options):
    """One article runs over both pages, and the masthead is in none."""
    wreck = f'<div TYPE="HEADING">{area("F1", "B2")}</div><div>{area("F1", "B3")}{area("F2", "B1")}</div>'
    logical = (
        f'<div ID="A1" TYPE="ARTICLE">{wreck}</div>'
        f'<div ID="A2" TYPE="ADVERTISEMENT" LABEL="Coal">{area("F2", "B2")}</div>'
    )
    return {
        "mets.xml": mets(["alto/1.xml", "alto/2.xml"], logical, **options),
        "alto/1.xml": alto("THE COURIER", "A WRECK", "The brig Alma"),
        "alto/2.xml": alto("sank at dawn.", "Coal for sale"),
    }


def equivalent(text, more=""):
    return f"<TextEquiv {more}><Unicode>{escape(text)}</Unicode></TextEquiv>"


def page_xml(body, version="2019-07-15"):
    return (
        f'<PcGts xmlns="http://schema.primaresearch.org/PAGE/gts/pagecontent/{version}">\n'
        f'<Page imageFilename="scan.png" imageWidth="900" imageHeight="600">{body}</Page></PcGts>'
    )


def region(id, text):
    outline = '<Coords points="10,20 110,20 110,50 10,50"/>'
    return f'<TextRegion id="{id}"><TextLine id="{id}l">{outline}{equivalent(text)}</TextLine></TextRegion>\n'


def hocr_page(*pages):
    body = "".join(f'<div class="ocr_page" title="bbox 0 0 900 600">{page}</div>\n' for page in pages)
    return f"<html><head><title>OCR</title></head><body>\n{body}</body></html>"


def hocr(text):
    words = " ".join(
        f'<span class="ocrx_word" title="bbox {at * 60} 20 {at * 60 + 50} 40; x_wconf 90">'
        f"{escape(word)}</span>"
        for at, word in enumerate(text.split(), 1)
    )
    return hocr_page(f'<span class="ocr_line">{words}</span>')


def abbyy(text, more=""):
    letters = "".join(
        f'<charParams l="{at * 10}" t="20" r="{at * 10 + 10}" b="40" charConfidence="90">'
        f"{more}{escape(letter)}</charParams>"
        for at, letter in enumerate(text)
    )
    return (
        '<document xmlns="http://www.abbyy.com/FineReader_xml/FineReader10-schema-v1.xml">\n'
        '<page width="900" height="600"><block blockType="Text"><text><par><line>'
        f"<formatting>{letters}</formatting></line></par></text></block></page></document>"
    )


def tei(body, source="", facsimile=""):
    return (
        '<TEI xmlns="http://www.tei-c.org/ns/1.0">\n<teiHeader><fileDesc><titleStmt><title>An edition</title>'
        "</titleStmt><publicationStmt><date>2020</date></publicationStmt>"
        f"<sourceDesc><bibl>{source}</bibl></sourceDesc></fileDesc></teiHeader>{facsimile}\n"
        f"<text><body>{body}</body></text></TEI>"
    )


def pdf(*pages, letters="", rotate=0, sideways=False):
    """A page is a list of (x, y, text), drawn in that order. a, b, c and so on stand for `letters`."""
    mapped = "".join(f"<{0x61 + at:02X}> <{ord(letter):04X}>\n" for at, letter in enumerate(letters))
    table = (
        f"begincmap 1 begincodespacerange <00> <FF> endcodespacerange {len(letters)} beginbfchar\n{mapped}"
    )

    def stream(content):
        return f"<</Length {len(content)}>>stream\n{content}\nendstream"

    def drawn(x, y, text):
        place = f"0 1 -1 0 {y} {x} Tm" if sideways else f"{x} {800 - y} Td"
        return f"BT /F 10 Tf {place} ({text}) Tj ET"

    kids = " ".join(f"{5 + 2 * at} 0 R" for at in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        f"<</Type/Font/Subtype/Type1/BaseFont/Courier{'/ToUnicode 4 0 R' if letters else ''}>>",
        stream(f"{table}endbfchar endcmap"),
    ]
    for at, lines in enumerate(pages):
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Rotate {rotate}/Contents {6 + 2 * at} 0 R"
            "/Resources<</Font<</F 3 0 R>>>>>>",
            stream("\n".join(drawn(*line) for line in lines)),
        ]
    content, index = "%PDF-1.4\n", ""
    for number, body in enumerate(objects, 1):
        index += f"{len(content):010} 00000 n \n"
        content += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(objects) + 1
    return (
        f"{content}xref\n0 {size}\n0000000000 65535 f \n{index}"
        f"trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{len(content)}\n%%EOF"
    ).encode("latin-1")


def workbook(*sheets, formats=None):
    """`formats` are those of cells of the first sheet, such as {"A2": "000"}."""
    from openpyxl import Workbook

    book = Workbook()
    for at, rows in enumerate(sheets):
        sheet = book.create_sheet() if at else book.active
        for row in rows:
            sheet.append(row)
    for cell, pattern in (formats or {}).items():
        book.active[cell].number_format = pattern
    book.save(content := io.BytesIO())
    return content.getvalue()


def picture(text=""):
    from PIL import Image, ImageDraw, ImageFont

    image = Image.new("L", (700, 120), "white")
    ImageDraw.Draw(image).text((30, 35), text, "black", ImageFont.load_default(40))
    return image


def saved(image, format="PNG", **options):
    image.save(content := io.BytesIO(), format, **options)
    return content.getvalue()


ONE_TEXT = {
    "alto.xml": alto,
    "page.xml": lambda text: page_xml(region("r1", text)),
    "hocr": hocr,
    "abbyy.xml": abbyy,
    "tei.xml": lambda text: tei(f"<p>{escape(text)}</p>"),
    "html": lambda text: f"<html><body><p>{escape(text)}</p></body></html>",
    "txt": str,
}
"""By suffix, how to write a file that holds just this text."""
