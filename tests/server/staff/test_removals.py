"""Removed words are on no scan, and staff remove them from the pages."""

import io
from urllib.parse import urlencode

import pytest
from lxml import html
from PIL import Image

from reticent import Document, Settings
from tests.ingest.samples import alto, area, mets, write

SECRET = "Zebulon Quillfeather betrayed the crew of the Marigold to the revenue officers"
FERRY = "The ferry to Saltmere leaves at noon on all weekdays"
LOGICAL = "".join(
    f'<div ID="{id}" TYPE="article">{area("F1", block)}</div>' for id, block in [("A", "B1"), ("B", "B2")]
)
pytestmark = pytest.mark.usefixtures("empty_cache")


@pytest.fixture
def room(open_room):
    return open_room({"retrieval.dense": False})


def deliver(folder):
    Image.new("L", (1800, 1200), "white").save(scan := io.BytesIO(), "PNG")
    return write(
        folder,
        {"mets.xml": mets(["p1.xml"], LOGICAL), "p1.xml": alto(SECRET, FERRY), "p1.png": scan.getvalue()},
    )


@pytest.fixture
def issue(room, tmp_path):
    """The ids of two articles on one scan."""
    room.archive.ingest(deliver(tmp_path / "issue"))
    return [one.id for one in room.archive.documents() if one.text in (SECRET, FERRY)]


def blacked_out(room, id):
    """For each route to the whole image: whether it hides the first and the last word of each article."""
    manifest = room.page("/page", document=id, number=1).xpath("//a[contains(@href, 'manifest')]/@href")[0]
    place = {
        "document": id,
        "version": room.archive.document(id).version,
        "start": 0,
        "end": 3,
        "whole": True,
    }
    addresses = [manifest.replace("manifest", "1.jpg"), f"/scan?{urlencode(place)}"]
    addresses += room.page("/article", document=id).xpath("//@data-image")
    addresses += room.page("/issue", document=id).xpath("//main//img/@src")
    addresses += room.page("/search", q="ferry weekdays").xpath("//main//img/@src")[:1]
    assert sum("thumbnail" in address for address in addresses) >= 2
    found = set()
    for reply in map(room.get, addresses):
        image = Image.open(io.BytesIO(reply.content))
        words = (85, 110), (745, 110), (85, 210), (625, 210)
        scale = image.width / 900
        found.add(tuple(image.getpixel((int(scale * x), int(scale * y))) < 30 for x, y in words))
    (same,) = found
    return same


@pytest.mark.parametrize("removal", ["withdraw", "delete"])
def test_a_removed_article_is_blacked_out_on_its_neighbours_scan(room, issue, tmp_path, removal):
    secret, ferry = issue
    assert blacked_out(room, ferry) == (False,) * 4
    getattr(room.archive, removal)(secret)
    assert blacked_out(room, ferry) == (True, True, False, False)
    room.archive.ingest((tmp_path / "issue").rename(tmp_path / "moved"))
    assert blacked_out(room, ferry) == (True, True, False, False)
    room.archive.restore(secret)
    assert blacked_out(room, ferry) == (False,) * 4


def test_a_removed_story_is_not_in_the_text_beside_its_neighbours_scan(room, issue):
    assert "Quillfeather" in room.page("/page", document=issue[1], number=1).text_content()
    room.archive.withdraw(issue[0])
    page = room.page("/page", document=issue[1], number=1)
    assert "Quillfeather" not in page.text_content() and len(page.xpath("//svg/a")) == 1


def test_a_cutting_hides_what_the_whole_image_does(room, issue):
    room.archive.redact(issue[0], "Zebulon Quillfeather")
    assert blacked_out(room, issue[1]) == (True, False, False, False)
    reply = room.get("/scan", params={"document": issue[0], "version": 1, "start": 21, "end": 40})
    assert Image.open(io.BytesIO(reply.content)).getextrema()[0] < 30


@pytest.mark.parametrize("settings", [{}, {"ingest.articles": False}])
def test_the_same_page_without_its_articles_loses_the_words_in_text_and_image(
    room, issue, tmp_path, settings
):
    room.archive.delete(issue[0])
    folder = deliver(tmp_path / "again")
    with type(room.archive)(
        room.archive.path, Settings().changed({"retrieval.dense": False} | settings)
    ) as other:
        assert other.ingest(folder if settings else folder / "p1.xml").added == 1
    page = list(room.archive.documents())[-1]
    assert page.text.endswith(FERRY) and set(page.text.removesuffix(FERRY).strip()) == {"█"}
    assert blacked_out(room, page.id) == (True, True, False, False)


@pytest.mark.parametrize("fault", ["remote", "no boxes"])
def test_an_image_on_which_removed_words_cannot_be_covered_is_not_offered(room, issue, fault):
    secret, ferry = map(room.archive.document, issue)
    page = ferry.pages[0]
    image = "https://images.example/iiif/p1" if fault == "remote" else page.image
    room.archive.add(
        Document(
            one.id, one.text, pages=(type(page)(1, 0, len(one.text), 900, 600, image=image),), words=words
        )
        for one, words in [(secret, secret.words if fault == "remote" else ()), (ferry, ferry.words)]
    )
    assert room.get("/page", params={"document": ferry.id, "number": 1}).status_code == 200
    room.archive.withdraw(secret.id)
    place = {"document": ferry.id, "version": 2, "start": 0, "end": 9}
    assert room.get("/page", params={"document": ferry.id, "number": 1}).status_code == 404
    assert room.get("/scan", params=place).status_code == 404
    assert room.get("/scan", params=place | {"number": 1, "thumbnail": 1}).status_code == 404
    for path in "/quote", "/issue", "/search":
        reply = room.get(path, params=place | {"q": "ferry"})
        assert reply.status_code == 200 and "images.example" not in reply.text + str(reply.headers)
        assert "Quillfeather" not in reply.text


def test_a_stale_restore_button_lifts_no_later_removal(staff):
    page = html.fromstring(staff.submit("/staff/withdraw", document="courier-wreck").text)
    form = {"document": "courier-wreck", "removal": page.xpath("//input[@name='removal']/@value")[0]}
    staff.archive.delete("courier-wreck")
    for fields in form, {"document": "courier-wreck"}:
        assert staff.submit("/staff/restore", **fields).status_code == 409
    assert staff.submit("/staff/lift", removal=form["removal"]).status_code == 409
    assert [one.kind for one in staff.archive.removals()] == ["deletion"]


def test_staff_are_shown_copies_and_may_take_them_along(staff):
    staff.archive.add([Document("letter", SECRET), Document("page", f"{FERRY}. {SECRET}.")])
    assert staff.page("/staff/withdraw", document="letter").xpath("//form//li//code/text()") == ["page"]
    assert "keep them" in staff.submit("/staff/withdraw", document="letter").text
    assert "keep them" not in staff.submit("/staff/withdraw", document="letter", copies=1).text
    assert staff.archive.find("Quillfeather").total == 0 and FERRY in staff.archive.document("page").text


def test_staff_redact_a_name_once_they_have_seen_it(staff):
    staff.archive.add([Document("letter", SECRET)])
    assert "is not in" in staff.page("/staff/redact", 422, document="letter", words="Pellow").text_content()
    page = staff.page("/staff/redact", document="letter", words="quillfeather")
    assert page.xpath("//blockquote/text()") == ["Quillfeather"] and staff.archive.removals() == []
    (form,) = page.xpath("//main//form")
    assert "erased" in staff.post("/staff/redact", data=dict(form.form_values())).text
    assert staff.archive.document("letter").text == SECRET.replace("Quillfeather", "█" * 12)


def test_staff_set_and_lift_an_embargo(staff):
    everything = staff.archive.statistics().documents
    assert staff.submit("/staff/embargo").status_code == 422
    page = html.fromstring(staff.submit("/staff/embargo", date_from="1887").text)
    assert 0 < staff.archive.statistics().documents < everything
    staff.submit("/staff/lift", removal=page.xpath("//button[@name='removal']/@value")[0])
    assert staff.archive.statistics().documents == everything
