import csv
import io
from dataclasses import replace

import pytest
from lxml import html

from reticent.records.documents import Dispute, Document
from tests.server.conftest import texts

ID, QUESTION = "courier-lighthouse", "Who designed the lighthouse on Gannet Point?"


@pytest.fixture(autouse=True)
def disputed(room):
    scan = room.archive.document(ID)
    readings = ("Edmurd", "Edmund", 0.2), ("112", "<i>12", 0.4), ("colza", "colra", 0.1)
    disputes = (Dispute(at := scan.text.index(word), at + len(word), *rest) for word, *rest in readings)
    room.archive.add([replace(scan, disputes=tuple(disputes))])


def fields(page, reading):
    """What a browser sends when that reading's button is pressed."""
    [button] = page.xpath("//button[contains(., $reading)]", reading=f"“{reading}”")
    return dict(button.getparent().form_values()) | {"other": button.get("value")}


def test_a_reader_sees_both_readings_beside_the_scan_and_no_button(room):
    page = room.page("/ask", q=QUESTION)
    [notice] = page.find_class("dispute")
    assert "“Edmurd”, and another “Edmund”" in notice.text_content() and not notice.xpath(".//form")
    marked = {one.text_content(): one.get("title") for one in page.find_class("disputed")}
    assert marked == {"Edmurd": "Also read as “Edmund”", "112": "Also read as “<i>12”"}
    assert page.find_class("cutting") and room.page(notice.find(".//a").get("href")).find_class("dispute")


def test_one_click_settles_a_dispute_even_if_it_is_a_double_click(staff):
    page = staff.page("/staff/disputes")
    assert [one.text_content() for one in page.iter("mark")] == ["112", "Edmurd"]
    assert staff.get(page.xpath("//image/@href")[0]).headers["content-type"] == "image/jpeg"
    for _ in range(2):
        reply = staff.post("/staff/settle", data=fields(page, "Edmund"))
        assert "is settled" in reply.text
    assert len(staff.archive.corrections()) == 1 and "Edmund" in staff.archive.document(ID).text
    assert staff.post("/staff/settle", data=fields(page, "Edmurd")).status_code == 422
    after = html.fromstring(staff.post("/staff/settle", data=fields(page, "112")).text)
    assert "No name or number" in after.text_content()


def test_settling_in_a_documents_text_leads_back_to_it_and_never_to_another_site(staff):
    page = staff.page("/staff/document", document=ID)
    assert staff.post("/staff/settle", data=fields(page, "112")).url.path == "/staff/document"
    elsewhere = fields(page, "Edmund") | {"then": "//example.org/staff/disputes"}
    reply = staff.post("/staff/settle", data=elsewhere, follow_redirects=False)
    assert reply.headers["location"].startswith("/staff/disputes?")


def test_only_staff_with_their_form_key_see_or_settle_disputes(staff):
    sent = fields(staff.page("/staff/disputes"), "Edmund")
    assert staff.post("/staff/settle", data=sent | {"form_key": "guess"}).status_code == 403
    assert staff.post("/staff/settle", data=sent, headers={"sec-fetch-site": "cross-site"}).status_code == 403
    staff.archive.withdraw(ID)
    assert "Edmu" not in staff.get("/staff/disputes").text
    assert staff.post("/staff/settle", data=sent).status_code == 404
    staff.cookies.clear()
    assert staff.get("/staff/disputes").status_code == 403 and not staff.archive.corrections()


def test_every_wavy_word_is_explained_and_leads_to_its_readings_on_the_scan(room):
    page = room.page("/article", document=ID, lang="en", q="tower")
    assert "with a wavy line" in page.text_content()
    [address] = page.xpath("//a[@class='disputed'][.='112']/@href")
    [notice] = room.page(address).find_class("dispute")
    assert "“112”, and another “<i>12”" in notice.text_content() and not notice.xpath(".//a")
    assert "q=tower" in address and "lang=en" in address


def test_a_word_that_a_line_divides_is_shown_whole_in_its_quote_and_its_readings(staff):
    text = "Printed by Ju¬\nlius Grosse, a well-\nknown man."
    staff.archive.add([Document("divided", text, "en", disputes=(Dispute(11, 19, "Jus¬\nlius", 0.1),))])
    page = staff.page("/staff/disputes", document="divided")
    assert "“Julius”, and another “Juslius”" in texts(page, "//div[@class='notice dispute']/p")[0]
    assert page.xpath("//mark/span[@hidden]/text()") == ["¬\n"]


def test_settling_in_an_answer_or_the_viewer_leads_back_to_it(staff):
    reply = staff.post("/staff/settle", data=fields(staff.page("/ask", q=QUESTION), "Edmund"))
    page = html.fromstring(reply.text)
    assert reply.url.path == "/ask" and "is settled" in reply.text
    assert "Edmund" in texts(page, "//h1")[0] and not page.xpath("//a[contains(@href, 'done=')]")
    viewer = staff.page(page.xpath("//a[@class='disputed'][.='112']/@href")[0])
    reply = staff.post("/staff/settle", data=fields(viewer, "112"))
    after = html.fromstring(reply.text)
    assert texts(after, "//*[@id='cited']") == ["112"] and not after.find_class("notice dispute")
    assert "is settled" in reply.text
    assert reply.url.params["version"] == str(staff.archive.document(ID).version)


def test_a_quote_that_is_saved_or_fetched_keeps_its_disputes(room):
    document = room.archive.document(ID)
    start = document.text.index("Edmurd")
    place = {"document": ID, "version": document.version, "start": start - 4, "end": start + 17}
    for path in "/api/quote", "/quote":
        [word] = room.get(path, params=place | {"format": "json"}).json()["disputes"]
        assert (word["text"], word["other"]) == ("Edmurd", "Edmund")
    said = "One OCR engine read “Edmurd”, and another “Edmund”."
    for path, query in ("/quote", place), ("/ask", {"q": QUESTION}):
        table = room.get(path, params=query | {"format": "csv"}).text
        assert said in next(csv.DictReader(io.StringIO(table)))["disputes"]
        assert f"N1  - {said}" in room.get(path, params=query | {"format": "ris"}).text
