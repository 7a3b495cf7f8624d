import bz2
import shutil

import pytest

from tests.ingest.samples import alto, area, hocr, issue, mets, mods, page_xml, read, region, write

ISSUE = ["A WRECK The brig Alma sank at dawn.", "Coal for sale", "THE COURIER"]


def test_an_article_runs_across_pages_and_text_in_none_is_kept(deliver):
    result = deliver(issue())
    assert result.texts == ISSUE
    assert result.statuses == {"mets.xml": "read", "1.xml": "part", "2.xml": "part"}
    assert [document.title for document in result.documents] == ["A WRECK", "Coal", None]
    assert {(one.publication, one.date) for one in result.documents} == {("The Courier", "1887-03-21")}
    wreck = result.documents[0]
    assert [(page.number, wreck.text[page.start : page.end]) for page in wreck.pages] == [
        (1, "A WRECK\n\nThe brig Alma"),
        (2, "sank at dawn."),
    ]


def test_pages_named_beside_their_mets_are_not_read_twice(tmp_path):
    write(tmp_path, issue())
    assert read(tmp_path / "alto/1.xml", tmp_path / "mets.xml", tmp_path).texts == ISSUE


@pytest.mark.parametrize("page", [None, alto("cut off")[:-30]])
def test_a_missing_or_broken_page_is_reported_while_the_rest_loads(deliver, page):
    result = deliver({name: content for name, content in (issue() | {"alto/2.xml": page}).items() if content})
    assert "2.xml" in result.failure
    assert result.texts == ["A WRECK The brig Alma", "THE COURIER"]
    assert result.documents[0].extra["incomplete"]


@pytest.mark.parametrize(
    "links",
    [
        '<smLink xlink:from="A" xlink:to="Z"/>',
        '<smLink xlink:from="Z" xlink:to="A"/>',
        '<smLinkGrp><smLocatorLink xlink:href="#A"/><smLocatorLink xlink:href="#Z"/></smLinkGrp>',
    ],
)
def test_links_lead_to_a_range_of_words(deliver, links):
    zone = f'<div ID="Z" TYPE="pagearea">{area("F1", "B1W2", "B2W1")}</div>'
    listing = mets(["1.xml"], '<div ID="A" TYPE="article"/>', links=links, within=[zone])
    assert deliver({"m.xml": listing, "1.xml": alto("a b", "c d")}).texts == ["b c", "a d"]


def test_an_article_may_be_a_rectangle_of_its_page(deliver):
    logical = '<div TYPE="article"><fptr><area FILEID="F1" SHAPE="RECT" COORDS="0,190,900,230"/></fptr></div>'
    assert deliver({"m.xml": mets(["1.xml"], logical), "1.xml": alto("a", "b c")}).texts == ["b c", "a"]


def test_a_block_that_two_articles_claim_is_there_once(deliver):
    logical = (
        f'<div TYPE="article">{area("F1", "B1")}</div><div TYPE="article">{area("F1", "B1", "B2")}</div>'
    )
    assert deliver({"m.xml": mets(["1.xml"], logical), "1.xml": alto("a", "b")}).texts == ["a", "b"]


def test_a_pointer_to_nothing_loses_no_text(deliver, caplog):
    logical = f'<div TYPE="article">{area("F1", "B9")}</div>'
    assert deliver({"m.xml": mets(["1.xml"], logical), "1.xml": alto("a")}).texts == ["a"]
    assert "B9" in caplog.text


@pytest.mark.parametrize("structure", ["plain", "unknown", "none"])
def test_without_articles_pages_are_the_documents(deliver, structure):
    listing = mets(["1.xml", "2.xml"], '<div TYPE="gadget"/>' * (structure == "unknown"))
    if structure == "none":
        listing = listing[: listing.index("<structMap")] + "</mets>"
    result = deliver({"m.xml": listing, "1.xml": page_xml(region("r", "one")), "2.xml": hocr("two")})
    assert [(one.text, one.pages[0].number, one.date) for one in result.documents] == [
        ("one", 1, "1887-03-21"),
        ("two", 2, "1887-03-21"),
    ]


def test_articles_can_be_switched_off(deliver):
    pages = ["THE COURIER A WRECK The brig Alma", "sank at dawn. Coal for sale"]
    assert deliver(issue(), articles=False).texts == pages


@pytest.mark.parametrize(
    "reference",
    [
        "./text/p 1.xml",
        "file://./text/p%201.xml",
        "file:///data/batch/text/p 1.xml",
        r"D:\batch\TEXT\P 1.XML",
        "https://library.invalid/text/p%201.xml?download=1",
        "https://library.invalid/alto/p%201",
    ],
)
def test_a_page_is_found_however_it_is_referred_to(deliver, reference):
    assert deliver({"m.xml": mets([reference]), "text/p 1.xml": alto("a")}).only.date == "1887-03-21"


def test_names_as_macos_stores_them_give_the_same_pages_and_ids(deliver):
    assert deliver({"m.xml": mets(["Zürich.xml"]), "Zu\u0308rich.xml": alto("a")}).only.publication
    assert deliver({"Zu\u0308rich.xml": alto("a")}).only.id == "Zürich"


def test_a_page_that_was_compressed_afterwards_is_found(deliver):
    assert deliver({"m.xml": mets(["1.xml"]), "1.xml.bz2": bz2.compress(alto("a").encode())}).only.publication


@pytest.mark.parametrize(
    "reference", ["../own.xml", "%2E%2E/own.xml", "{}/own.xml", "file://{}/own.xml", "link.xml"]
)
def test_a_reference_cannot_leave_the_delivery(tmp_path, reference):
    write(tmp_path, {"own.xml": alto("private"), "in/m.xml": mets([reference.format(tmp_path)])})
    (tmp_path / "in/link.xml").symlink_to(tmp_path / "own.xml")
    result = read(tmp_path / "in")
    assert result.documents == []
    assert "not in the delivery" in result.failure


def test_language_is_that_of_the_article(deliver):
    german = "Der Markt beginnt am Freitag auf dem Platz vor dem alten Rathaus der Stadt"
    logical = "".join(f'<div TYPE="article" DMDID="D{at}">{area("F1", f"B{at}")}</div>' for at in (1, 2, 3))
    listing = mets(
        ["1.xml"], logical, records=mods("D1", "<language><languageTerm>fre</languageTerm></language>")
    )
    result = deliver({"m.xml": listing, "1.xml": alto("Avis", german, "Coal")})
    # The archive detects what is left open. Only a scrap takes its issue's language.
    assert [document.language for document in result.documents] == ["fr", None, "en"]


@pytest.mark.parametrize(
    ("written", "date"), [("1887", "1887"), ("1887-03", "1887-03"), ("04.03.1887", "1887-03-04")]
)
def test_a_date_keeps_its_precision(deliver, written, date):
    assert deliver(issue(date=written)).documents[0].date == date


def test_a_date_that_could_be_swapped_is_reported_or_settled(deliver, caplog):
    document = deliver(issue(date="03/04/1887")).documents[0]
    assert (document.date, document.extra["date_as_written"]) == (None, "03/04/1887")
    assert caplog.text.count("--date-order") == 1
    assert deliver(issue(date="03/04/1887"), date_order="mdy").documents[0].date == "1887-03-04"


def test_documents_are_the_same_wherever_the_folder_lies(tmp_path):
    before = read(write(tmp_path / "a", issue())).documents
    shutil.move(tmp_path / "a", tmp_path / "new/deep/b")
    assert read(tmp_path / "new").documents == before


def test_issues_with_the_same_file_names_have_their_own_ids(deliver):
    ids = [one.id for date in ("1887-03-21", "1887-03-22") for one in deliver(issue(date=date)).documents]
    assert len(set(ids)) == 6


def test_every_record_of_a_harvest_is_read(deliver):
    records = mets(["1.xml"]) + mets(["2.xml"], date="1887-03-22")
    result = deliver({"h.xml": f"<OAI-PMH>{records}</OAI-PMH>", "1.xml": alto("a"), "2.xml": alto("b")})
    assert [document.date for document in result.documents] == ["1887-03-21", "1887-03-22"]


def test_copies_of_a_page_that_the_mets_omits_are_part_of_it(deliver):
    copies = {"images/1.jpg": b"\xff\xd8\xff", "txt/1.txt": "The brig,\nAlma"}
    result = deliver({"m.xml": mets(["alto/1.xml"]), "alto/1.xml": alto("The brig Alma")} | copies)
    assert result.only.pages[0].image.endswith("images/1.jpg")
    assert (result.statuses["1.jpg"], result.statuses["1.txt"]) == ("part", "part")


def test_a_mets_that_yields_nothing_does_not_count_as_read(deliver):
    assert deliver({"m.xml": mets(["1.tif"], media="image/tiff")}).statuses == {"m.xml": "skipped"}


def test_a_page_embedded_in_the_mets_is_reported(deliver):
    listing = mets(["1.xml"]).replace('<FLocat xlink:href="1.xml"/>', f"<FContent>{alto('a')}</FContent>")
    assert "embedded" in deliver({"m.xml": listing}).failure
