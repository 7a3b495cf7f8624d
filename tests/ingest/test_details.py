"""Renditions, sidecars, placeholders, and what else a delivery says beside its text."""

import base64
import json

import pytest

from reticent.core.languages import language_codes
from tests.ingest.samples import XLINK

TEXT = " ".join(f"the {n}th barge passed the lock" for n in range(12))


def alto(text):
    words = "".join(f'<String CONTENT="{word}"/>' for word in text.split())
    return f'<alto xmlns=""><Page><TextBlock ID="b"><TextLine>{words}</TextLine></TextBlock></Page></alto>'


def mets(file):
    return (
        f'<mets {XLINK}><fileSec><fileGrp USE="ocr"><file ID="f" MIMETYPE="text/xml">{file}</file>'
        "</fileGrp></fileSec>"
        '<structMap TYPE="physical"><div><div TYPE="page"><fptr FILEID="f"/></div></div></structMap></mets>'
    )


ISSUE = {"issue.xml": mets('<FLocat xlink:href="alto/1.xml"/>'), "alto/1.xml": alto(TEXT)}


def test_an_issues_other_renditions_and_its_lists_of_files_are_no_documents(deliver):
    others = {
        "text/whole.txt": TEXT.replace("3th", "3rd"),
        "sent.txt": "alto/1.xml\nalto/2.xml\n",
        "fonts.txt": "Times",
    }
    assert deliver(ISSUE | others | {"metadata.csv": "file,size\n1.xml,9"}).only.text == TEXT


def test_a_text_that_adds_a_paragraph_is_not_lost(deliver):
    more = " ".join(f"and then came word {n}" for n in range(8))
    assert len(deliver(ISSUE | {"text/whole.txt": f"{TEXT} {more}"}).documents) == 2


def test_an_item_is_read_from_its_richest_file_with_its_record(deliver):
    record = json.dumps({"title": "Lock book", "date": "1887", "language": ["eng"]})
    files = {"lock.alto.xml": alto(TEXT), "lock_djvu.txt": TEXT.replace("4th", "4tb"), "lock.epub": b"PK"}
    document = deliver(files | {"lock_meta.json": record}).only
    assert (document.title, document.date, document.extra["source"]) == ("Lock book", "1887", "lock.alto.xml")


@pytest.mark.parametrize(
    "held",
    [
        f"<xmlData>{alto(TEXT)}</xmlData>",
        f"<binData>{base64.b64encode(alto(TEXT).encode()).decode()}</binData>",
    ],
)
def test_alto_within_a_mets_is_read(deliver, held):
    assert deliver({"m.xml": mets(f"<FContent>{held}</FContent>")}).only.text == TEXT


@pytest.mark.parametrize(
    ("path", "date"),
    [
        ("1887/03/21/p1.txt", "1887-03-21"),
        ("1824/0217/p1.txt", "1824-02-17"),
        ("1916082601/p1.txt", "1916-08-26"),
        ("1887/courier_21.03.1887.txt", "1887-03-21"),
        ("1887/p1.txt", "1887"),
        ("IMG_20240501.txt", None),
        ("1887-02-31.txt", None),
        ("p1887.txt", None),
    ],
)
def test_a_date_in_the_path_serves_and_is_marked(deliver, path, date):
    document = deliver({path: TEXT}).only
    assert (document.date, document.extra.get("date_source")) == (date, date and "path")


@pytest.mark.parametrize(
    ("written", "codes"),
    [
        ("Engl.", "en"),
        ("deu+fra", "de fr"),
        ("['en', 'fr']", "en fr"),
        ("ger fre", "de fr"),
        ("NA", ""),
        ("Old Norse", "non"),
    ],
)
def test_languages_are_read_however_they_are_stated(written, codes):
    assert language_codes(written) == tuple(codes.split())


def test_an_editors_words_are_not_the_sources(deliver):
    document = deliver(
        {
            "t.xml": '<TEI><teiHeader><fileDesc><sourceDesc><date notBefore="1887-03-01" '
            'notAfter="1887-03-31"/>'
            "</sourceDesc></fileDesc></teiHeader><text><p>Sent to <supplied>London</supplied> by rail"
            '<note type="editorial">A guess.</note></p></text></TEI>'
        }
    ).only
    assert (document.text, document.date) == ("Sent to […] by rail", "1887-03")


def test_a_table_of_whole_columns_is_read_by_row(deliver):
    def column(x, *cells):
        place = f'HPOS="{x}" WIDTH="90" HEIGHT="20"'
        lines = (
            f'<TextLine VPOS="{30 * n}" {place}><String CONTENT="{c}"/></TextLine>'
            for n, c in enumerate(cells)
        )
        return f'<TextBlock VPOS="0" {place}>{"".join(lines)}</TextBlock>'

    table = f'<ComposedBlock TYPE="Table">{column(0, "Rye", "Oats")}{column(100, "9s", "6s")}</ComposedBlock>'
    assert (
        deliver({"t.xml": f"<alto><Layout><Page>{table}</Page></Layout></alto>"}).only.text
        == "Rye 9s\nOats 6s"
    )


def test_markdown_loses_its_marks_and_none_of_its_print(deliver):
    source = (
        "# News\n\n1887. A **fine** day * &amp; ![x](a.png)\n<!-- page break -->\n| Rye | 9s |\n|---|---|\n"
    )
    document = deliver({"n.md": source}).only
    assert document.text.split() == [
        "News",
        "1887.",
        "A",
        "fine",
        "day",
        "*",
        "&",
        "|",
        "Rye",
        "|",
        "9s",
        "|",
    ]
    assert (document.title, len(document.pages)) == ("News", 2)


@pytest.mark.parametrize(
    ("rows", "fault"),
    [
        ("a1,Whole,1887\na2,Cut sho", "the file ends after 2"),
        ('a1,"We,1887\na2,Two,1887\na3,end",1887\n', "lines 2 to 4"),
    ],
)
def test_a_csv_that_is_cut_off_or_has_stray_quotes_says_so(deliver, rows, fault):
    assert fault in deliver({"t.csv": f"id,text,date\n{rows}"}).failure
