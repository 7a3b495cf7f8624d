"""Files pair only on evidence that they belong together."""

import pytest

from tests.ingest.samples import alto, mets, pdf, picture, saved

FERRY, COAL = "The ferry sails at noon", "Welsh coal for sale"
SCAN = saved(picture())


def printed(text):
    return pdf([(50, 100, text)])


@pytest.mark.parametrize("folders", [("box1_ocr", "box2_ocr"), ("ocr", "pdf")])
def test_unrelated_pdfs_of_one_name_stay_apart(deliver, folders):
    files = {f"{folder}/0001.pdf": printed(text) for folder, text in zip(folders, (FERRY, COAL), strict=True)}
    assert deliver(files).texts == [FERRY, COAL]


def test_each_box_has_its_own_scans(deliver):
    files = {"box1_text/1.txt": FERRY, "box2_text/1.txt": COAL, "box3_text/1.txt": "No scan"}
    result = deliver(files | {"box1_scans/1.png": SCAN, "box2_scans/1.png": SCAN})
    images = [page.image.split("/")[-2] for document in result.documents for page in document.pages]
    assert images == ["box1_scans", "box2_scans"]


@pytest.mark.parametrize(
    ("text", "scan"),
    [("alto", "images"), ("ocr_output", "scans_300dpi"), (".", "almanac_jp2"), ("Box 1 text", "box-1-scans")],
)
def test_folders_that_differ_only_by_format_pair(deliver, text, scan):
    assert deliver({f"{text}/1.txt": FERRY, f"{scan}/1.png": SCAN}).only.pages[0].image


def test_a_scan_that_could_be_of_either_box_is_given_to_neither(deliver, monkeypatch):
    monkeypatch.setenv("PATH", "")
    result = deliver({"box1_text/1.txt": FERRY, "box2_text/1.txt": COAL, "scans/1.png": SCAN})
    assert [document.pages for document in result.documents] == [(), ()]


def test_a_pdf_is_a_rendition_unless_its_own_words_say_otherwise(deliver):
    assert deliver({"1.xml": alto(FERRY), "1.pdf": printed("The fcrry sails at noon")}).texts == [FERRY]
    assert deliver({"1.xml": alto(FERRY), "1.pdf": printed(COAL)}).texts == [FERRY, COAL]


def test_a_missing_page_is_not_taken_from_another_box(deliver):
    result = deliver({"m.xml": mets(["box1_alto/1.xml"]), "box2_alto/1.xml": alto(COAL)})
    assert "page 1 is missing" in result.failure
    assert result.documents[0].publication is None


def test_a_folders_record_describes_only_a_lone_item(deliver):
    record = {"metadata.json": '{"title": "Log", "date": "ca. 1887"}'}
    document = deliver(record | {"a.txt": FERRY, "README.md": "Notes"}).only
    assert (document.title, document.date) == ("Log", "1887~")
    assert [one.title for one in deliver(record | {"a.txt": FERRY, "b.txt": COAL}).documents] == [None, None]


def test_a_dspace_item_is_its_original_with_its_record(deliver):
    fields = [("date", "accessioned", "2021-05-03"), ("date", "issued", "1887"), ("title", "none", "Ferry")]
    record = "".join(f'<dcvalue element="{a}" qualifier="{b}">{value}</dcvalue>' for a, b, value in fields)
    document = deliver(
        {
            "dublin_core.xml": f"<dublin_core>{record}</dublin_core>",
            "contents": "a.pdf\tbundle:ORIGINAL\r\nterms.txt\tbundle:LICENSE\r\na.pdf.txt\tbundle:TEXT\r\n",
            "handle": "123456789/1",
            "terms.txt": "You grant the library a right.",
            "a.pdf": printed(FERRY),
            "a.pdf.txt": FERRY,
        }
    ).only
    assert (document.text, document.title, document.date) == (FERRY, "Ferry", "1887")
