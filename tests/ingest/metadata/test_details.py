"""Renditions, sidecars, placeholders, and what else a delivery says beside its text."""

import base64
import json

import pytest

from reticent.ingest.metadata.issue_labels import publication_in
from reticent.records.languages import language_codes
from tests.ingest.samples import XLINK, tei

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


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.md", 'M<sup>r</sup> Poe, 1887<sup><a href="#n">2</a></sup> and 450<sup>3,4</sup>'),
        (
            "a.html",
            '<html><p>M<sup>r</sup> Poe, 1887<sup><a href="#n">2</a></sup> and 450<sup>3,4</sup></html>',
        ),
        (
            "a.xml",
            tei(
                '<p>M<hi rend="sup">r</hi> Poe, 1887<hi rend="sup">2</hi> '
                'and 450<ref rend="super">3,4</ref></p>'
            ),
        ),
    ],
)
def test_a_notes_mark_does_not_change_a_number(deliver, name, source):
    assert deliver({name: source}).only.text == "Mr Poe, 1887[2] and 450[3,4]"


@pytest.mark.parametrize("name", ["result.mmd", "result.txt"])
def test_deepseeks_marks_are_not_text(deliver, name):
    source = (
        "<|ref|>text<|/ref|><|det|>[[1, 2, 3, 4]]<|/det|>\nOne\n<--- Page Split --->\n<center>Two</center>\n"
    )
    document = deliver({name: f"{source}<--- Page Split --->\n"}).only
    assert [document.text[page.start : page.end].strip() for page in document.pages] == ["One", "Two"]


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.txt", ""), ("a.txt", "\ufeff \n\f"), ("a.md", "![](a.png)"), ("a.html", "<html></html>")],
)
def test_a_file_without_text_is_no_document(deliver, name, content):
    result = deliver({name: content})
    assert (result.documents, result.statuses) == ([], {name: "skipped"})


@pytest.mark.parametrize(
    ("label", "publication"),
    [
        ("1898/02/14 (Année 2, Numéro 68)", None),
        ("(Année 12, Numéro 78)", None),
        ("1911/03 (A2,N68)", None),
        ("Le Temps, 1898/02/14 (Numéro 5)", "Le Temps"),
        ("Le Matin (Paris. 1884)", "Le Matin (Paris. 1884)"),
        ("Le XIXe siècle", "Le XIXe siècle"),
    ],
)
def test_an_issues_number_is_no_publication(label, publication):
    assert publication_in(label) == publication


def test_a_page_that_transkribus_lists_by_address_is_found_by_its_image(deliver):
    files = "".join(
        f'<file ID="{id}" MIMETYPE="{media}"><FLocat xlink:href="{name}"/></file>'
        for id, media, name in (("i", "image/jpeg", "01.jpg"), ("t", "text/xml", "alto/Get?id=A"))
    )
    listed = (
        f"<mets {XLINK}><trpDocMetadata><title>Minutes</title></trpDocMetadata>"
        f"<fileSec><fileGrp>{files}</fileGrp>"
        '</fileSec><structMap><div><div><fptr FILEID="i"/><fptr FILEID="t"/></div></div></structMap></mets>'
    )
    document = deliver({"mets.xml": listed, "alto/01.xml": alto(TEXT)}).only
    assert (document.title, document.text) == ("Minutes", TEXT)
