"""Staff's forms as browsers send them: twice, late, or after a colleague's."""

import threading
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from reticent import Document, Labelling
from reticent.server.app import create_app
from reticent.server.staff.textareas import as_edited
from tests.chat_server import Response
from tests.server.conftest import TOKEN, Browser
from tests.shipping import SHIPS, mark, question, shipping_archive, truthful


@pytest.fixture
def room(tmp_path, monkeypatch):
    monkeypatch.setenv("RETICENT_STAFF_TOKEN", TOKEN)
    with shipping_archive(tmp_path / "archive") as (archive, reader):
        app = create_app(archive)
        app.state.room.ready = True
        with Browser(app, raise_server_exceptions=False) as browser:
            browser.archive, browser.reader = archive, reader
            yield browser


def form(browser, path, **query):
    """The fields of a page's last form, as it was served."""
    return dict(browser.page(path, **query).xpath("//main//form")[-1].form_values())


def text_of(reply):
    return " ".join(html.fromstring(reply.text).find(".//main").text_content().split())


def as_sent(text):
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\n", "\r\n").replace("\0", "\ufffd")


@given(st.text("ab \r\n\0"), st.text("ab \r\n\0"))
def test_only_what_was_typed_changes(head, tail):
    assert as_edited(head + tail, as_sent(head + tail)) == head + tail
    assert as_edited(f"{head}X{tail}", as_sent(f"{head}Y{tail}")) == f"{head}Y{tail}"


def test_a_text_with_mixed_line_ends_keeps_them(staff):
    text = "Tbe mill\r\nburned\ndown\ron Friday\r\nnight."
    staff.archive.add([Document("mill", text, "en")])
    place = {"document": "mill", "version": 1, "start": 0, "end": len(text)}
    assert staff.submit("/staff/correct", **place, text=as_sent(text)).status_code == 422
    assert staff.archive.corrections() == []
    staff.submit("/staff/correct", **place, text=as_sent(text.replace("Tbe ", "The\n")))
    assert staff.archive.document("mill").text == text.replace("Tbe ", "The\r\n")


def test_a_correction_is_reverted_though_its_form_was_sent_again_with_another(staff):
    text = "The bride yas Miss Agues Pellow, of this town."
    staff.archive.add([Document("wedding", text, "en")])
    place = {"document": "wedding", "version": 1, "start": 0, "end": len(text)}
    both = text.replace("yas", "was").replace("Agues", "Agnes")
    for typed in text.replace("yas", "was"), both, both:
        assert staff.submit("/staff/correct", **place, text=typed).status_code == 200
    assert "is reverted" in text_of(staff.submit("/staff/revert", correction=1))
    assert staff.archive.document("wedding").text == text.replace("Agues", "Agnes")


def test_signing_in_from_a_link_leads_to_its_page(room):
    link = "/staff/correct?document=Heron&version=1&start=0&end=12&lang=de"
    fields = form(room, link, status=403)
    refused = room.post("/staff", data=fields | {"token": "wrong"})
    fields = dict(html.fromstring(refused.text).forms[0].form_values())
    assert room.post("/staff", data=fields | {"token": TOKEN}).url.raw_path.decode() == link


@pytest.mark.parametrize("then", ["//elsewhere.invalid", "https://elsewhere.invalid/staff/a", "/staff/../x"])
def test_signing_in_leads_to_staff_pages_only(room, then):
    reply = room.post("/staff", data={"token": TOKEN, "then": then}, follow_redirects=False)
    assert reply.headers["location"] == "/staff/status"


def test_a_double_click_draws_one_sample_and_a_colleagues_draw_takes_nothing_from_it(staff):
    fields = form(staff, "/staff/labels") | {"size": 3}
    staff.post("/staff/labels", data=fields | {"questions": "Who built the quay?"})
    for _ in range(2):
        reply = staff.post("/staff/labels", data=fields | {"questions": "\n".join(map(question, SHIPS))})
        assert "3 questions were added" in text_of(reply)
    assert len(Labelling(staff.archive).labels()) == 4


@pytest.mark.parametrize(
    ("second", "status"),
    [
        ({"verdict": "wrong"}, 200),
        ({"verdict": "wrong", "answer": "barrels"}, 200),
        ({"verdict": "wrong", "answer": "schooner"}, 409),
        ({"verdict": "right"}, 409),
        ({"verdict": "skipped"}, 409),
    ],
)
def test_a_second_marker_does_not_erase_a_true_answer_unseen(staff, second, status):
    labelling = Labelling(staff.archive)
    labelling.draw([question("Heron")], 1)
    fields = form(staff, "/staff/label")
    staff.post("/staff/label", data=fields | {"verdict": "wrong", "answer": "barrels"})
    reply = staff.post("/staff/label", data=fields | second)
    assert (reply.status_code, labelling.labels()[0].answer) == (status, "barrels")
    if status == 409:
        assert "The last mark: Wrong barrels" in text_of(reply)
        seen = html.fromstring(reply.text).xpath("//input[@name='seen']/@value")[0]
        staff.post("/staff/label", data=fields | second | {"seen": seen})
        assert labelling.labels()[0].verdict == second["verdict"]
        assert labelling.labels()[0].answer != "barrels"


def test_a_date_that_falls_under_an_embargo_leads_to_the_removals(staff):
    staff.archive.embargo(date_from="1926")
    reply = staff.post("/staff/date", data=form(staff, "/staff/date", document="Heron") | {"date": "1930"})
    assert (reply.status_code, reply.url.path) == (200, "/staff/withdrawn")
    assert staff.archive.document("Heron") is None


def test_an_undated_document_is_found_and_dated(staff):
    def undated():
        return staff.page("/staff/undated").xpath("//main//code/text()")

    assert undated() == SHIPS and staff.page("/staff/status").xpath("//a[@href='/staff/undated']")
    fields = form(staff, "/staff/date", document="Heron")
    unclear = staff.post("/staff/date", data=fields | {"date": "03.04.1887"})
    assert unclear.status_code == 422 and 'value="03.04.1887"' in unclear.text
    for _ in range(2):
        assert staff.post("/staff/date?lang=de", data=fields | {"date": "03.04.1887"}).status_code == 200
    assert staff.post("/staff/date", data=fields | {"date": "1901"}).status_code == 409
    assert "Heron" not in undated() and staff.archive.document("Heron").date == "1887-04-03"
    cited = text_of(staff.get("/quote", params={"document": "Heron", "version": 1, "start": 0, "end": 12}))
    assert "3 April 1887" in cited and "staff gave this date" in cited
    staff.post("/staff/date", data=form(staff, "/staff/date", document="Heron") | {"remove": "true"})
    assert undated() == SHIPS


def finished(staff):
    while "refresh" in (reply := staff.get("/staff/certify")).headers:
        time.sleep(0.05)
    return text_of(reply)


def test_a_threshold_is_certified_for_the_servers_own_settings(staff):
    assert "No candidate is marked yet" in finished(staff)
    mark(staff.archive, SHIPS, "right")
    staff.submit("/staff/certify", percent=5)
    assert "These marks would certify 18%" in finished(staff)
    staff.submit("/staff/certify", percent=20)
    assert "12 of the 12 questions are answered, 0 of them wrongly" in finished(staff)
    assert staff.post("/api/ask", json={"question": question("Heron")}).json()["calibrated"]
    mark(staff.archive, SHIPS[:1], "wrong")
    assert "marks contradict it" in text_of(staff.get("/staff/status"))
    assert "no error rate is certified" in text_of(staff.get("/ask", params={"q": question("Heron")}))


def test_one_certification_runs_at_a_time_and_a_failure_is_shown(staff):
    mark(staff.archive, SHIPS, "right")
    go_on = threading.Event()
    staff.reader.script = [lambda request: go_on.wait() and Response({}, 500), truthful]
    try:
        first, same, other = (text_of(staff.submit("/staff/certify", percent=n)) for n in (20, 20, 30))
    finally:
        go_on.set()
    assert all("20% is being certified" in page for page in (first, same, other))
    assert "not started" in other and "not started" not in same
    assert "Questions that failed: 1" in finished(staff) and staff.archive.calibration is None
