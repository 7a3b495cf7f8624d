from dataclasses import replace

import pytest
from lxml import html

from reticent.records.documents import Dispute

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
