import json
from dataclasses import asdict

import pytest
from lxml import html

from reticent import Document, Labelling
from reticent.calibration.drafting import Draft
from reticent.runtime.errors import UsageError
from tests.server.conftest import TOKEN

QUESTION = "When was the new lighthouse on Gannet Point first lit?"
LIGHTHOUSE = "courier-lighthouse"
PAGES = [
    "status",
    "corrections",
    "withdrawn",
    "labels",
    "label",
    "labels.jsonl",
    "twins/ocr.jsonl",
    "correct",
    "date",
    "undated",
    "certify",
]
ACTIONS = ["correct", "revert", "withdraw", "restore", "labels", "label", "date", "certify", "sign-out"]


def statuses(room):
    replies = [room.get(f"/staff/{path}") for path in PAGES]
    replies += [room.post(f"/staff/{path}", data={"document": LIGHTHOUSE}) for path in ACTIONS]
    return {reply.status_code for reply in replies}


def records(reply):
    return [json.loads(line) for line in reply.iter_lines()]


def test_without_a_token_there_are_no_staff_routes(open_room):
    room = open_room(token="")
    assert statuses(room) == {404} and room.post("/staff", data={"token": ""}).status_code == 404
    assert "/staff" not in room.get("/").text


def test_a_short_token_is_declined(open_room):
    with pytest.raises(UsageError, match="could be guessed"):
        open_room(token="secret")


def test_staff_routes_need_the_token_and_guesses_are_limited(room):
    guesses = [room.post("/staff", data={"token": "wröng"}).status_code for _ in range(11)]
    assert guesses == [403] * 10 + [429]
    assert statuses(room) == {403} and room.archive.withdrawn() == []


def test_a_form_from_elsewhere_does_nothing(staff):
    fields = {"document": LIGHTHOUSE}
    keyless = staff.post("/staff/withdraw", data=fields)
    foreign = staff.post(
        "/staff/withdraw", data=fields | {"form_key": staff.form_key}, headers={"sec-fetch-site": "same-site"}
    )
    assert (keyless.status_code, foreign.status_code, staff.archive.withdrawn()) == (403, 403, [])


def test_signing_out_ends_the_session_on_the_server(staff):
    cookies = dict(staff.cookies)
    staff.submit("/staff/sign-out")
    staff.cookies.update(cookies)
    assert statuses(staff) == {403}


def test_a_withdrawn_document_is_nowhere_even_after_a_new_ingest(staff):
    document = staff.archive.document(LIGHTHOUSE)
    cited = {"document": LIGHTHOUSE, "version": 1, "start": 0, "end": 20}
    staff.submit("/staff/correct", **cited, text="THE BRAND NEW LIGHT")
    staff.submit("/staff/labels", size=1, questions=QUESTION)
    staff.post("/staff/label", data=label_form(staff) | {"verdict": "right"})

    def traces():
        pages = [
            f"/{path}{save}"
            for path in (f"ask?q={QUESTION}", "search?q=Gannet")
            for save in ("", "&format=csv")
        ]
        pages += [f"/similar?q={QUESTION}"]
        pages += [f"/staff/{path}" for path in ("corrections", "labels.jsonl", "twins/ocr.jsonl")]
        replies = [staff.get(page) for page in pages]
        replies += [staff.post(f"/api/{path}", json={"question": QUESTION}) for path in ("ask", "search")]
        links = [
            staff.get(path, params=cited) for path in ("/quote", "/quote/current", "/api/quote", "/scan")
        ]
        assert all(reply.headers["cache-control"] == "no-store" for reply in replies + links)
        return {LIGHTHOUSE in reply.text for reply in replies} | {link.status_code != 404 for link in links}

    assert traces() == {True}
    staff.submit("/staff/withdraw", document=LIGHTHOUSE)
    assert traces() == {False}
    staff.archive.add([Document(LIGHTHOUSE, f"{document.text} Reprinted.")])
    assert traces() == {False}
    staff.submit("/staff/restore", document=LIGHTHOUSE)
    assert traces() == {True}


def test_a_correction_changes_only_what_was_typed_and_makes_a_twin(staff):
    text = staff.archive.document(LIGHTHOUSE).text
    cited = {"document": LIGHTHOUSE, "version": 1, "start": 0, "end": len(text)}
    as_sent = text.replace("\n", "\r\n")
    unchanged = staff.submit("/staff/correct", **cited, text=as_sent, note="kept")
    assert unchanged.status_code == 422 and 'value="kept"' in unchanged.text
    page = html.fromstring(
        staff.submit("/staff/correct", **cited, text=as_sent.replace("colza", "rape")).text
    )
    assert page.xpath("//del/text() | //ins/text()") == ["colza", "rape"]
    ocr, clean = (records(staff.get(f"/staff/twins/{side}.jsonl")) for side in ("ocr", "clean"))
    assert [twin["text"] for twin in clean] == [text.replace("colza", "rape")]
    assert len(ocr) == 40 and text in [record["text"] for record in ocr]


def test_staff_are_told_why_a_call_is_declined(staff):
    for path, fields in [
        ("withdraw", {"document": "nowhere"}),
        ("revert", {"correction": 10**30}),
        ("labels", {"size": 5, "questions": " "}),
        ("label", {"id": "nowhere", "verdict": "right"}),
    ]:
        reply = staff.submit(f"/staff/{path}", **fields)
        assert reply.status_code == 422 and html.fromstring(reply.text).xpath("//*[@role='alert']/text()")


def label_form(staff):
    hidden = staff.page("/staff/label").xpath("//main//form[1]/input[@type='hidden']")
    return {field.name: field.value for field in hidden}


def test_a_withheld_candidate_can_be_marked_but_not_once_it_has_changed(open_room):
    staff = open_room({"reading.min_confidence": 1}).sign_in()
    staff.submit("/staff/labels", size=5, questions=QUESTION)
    form = label_form(staff) | {"verdict": "right"}
    staff.archive.correct(LIGHTHOUSE, 0, 3, "A")
    assert staff.post("/staff/label", data=form).status_code == 422
    staff.post("/staff/label", data=label_form(staff) | {"verdict": "right"})
    (question,) = records(staff.get("/staff/labels.jsonl"))
    assert question["answers"] == [staff.archive.ask(QUESTION).candidate.answer]


def test_the_sample_can_come_from_the_question_log(open_room):
    staff = open_room({"server.question_log": "asked.jsonl"}).sign_in()
    staff.get("/ask", params={"q": QUESTION})
    staff.submit("/staff/labels", size=5, from_log="true")
    assert staff.page("/staff/label").findtext(".//h1") == QUESTION


WRECK = {"document": "courier-wreck", "version": 1, "start": 0, "end": 20}


def hidden(reply, action):
    (form,) = html.fromstring(reply.text).xpath(f"//form[@action='{action}']")
    return dict(form.form_values())


def test_a_correction_outlasts_its_session(staff):
    staff.cookies.clear()
    ended = staff.submit("/staff/correct", **WRECK, text="A <typed> heading")
    assert ended.status_code == 403 and "A &lt;typed&gt; heading" in ended.text
    again = staff.post("/staff", data=hidden(ended, "/staff") | {"token": f"{TOKEN} "})
    assert staff.archive.corrections() == []
    assert staff.post("/staff/correct", data=hidden(again, "/staff/correct")).status_code == 200
    assert staff.archive.document("courier-wreck").text.startswith("A <typed> heading")


def test_a_double_click_does_its_work_once_and_reports_no_failure(staff):
    for path, fields in (
        ("/staff/correct", WRECK | {"text": "A heading"}),
        ("/staff/revert", {"correction": 1}),
    ):
        assert [staff.submit(path, **fields).status_code for _ in range(2)] == [200, 200]
    assert staff.archive.document("courier-wreck").version == 3


def test_words_are_removed_only_when_that_is_confirmed(staff):
    assert staff.submit("/staff/correct", **WRECK, text=" ").status_code == 422
    assert staff.submit("/staff/correct", **WRECK, text="", remove="true").status_code == 200
    assert staff.page("/staff/correct", **WRECK).xpath("//a[.='Correct version 2']")


def test_all_of_a_document_is_offered_for_correction(staff):
    text = "A sentence of the long report. " * 1000
    staff.archive.add([Document("long", text)])
    first = staff.page("/staff/document", document="long ")
    second = staff.page(first.xpath("//a[.='The text that follows']/@href")[0])
    assert "".join(first.xpath("//blockquote/text()") + second.xpath("//blockquote/text()")) == text


def test_a_deletion_shows_its_document_and_needs_its_id(staff, empty_cache):
    assert "MARIGOLD" in staff.page("/staff/delete", document="courier-wreck").text_content()
    assert staff.submit("/staff/delete", document="courier-wreck", again="no").status_code == 422
    assert staff.submit("/staff/delete", document="courier-wreck", again="courier-wreck").status_code == 200
    assert staff.archive.document("courier-wreck") is None and staff.get("/staff/").status_code == 200


def test_marking_more_adds_more_and_a_reopened_mark_shows_its_answer(staff):
    for _ in range(2):
        staff.submit("/staff/labels", questions="Who built it?\nWhen was it lit?", size=1)
    labelling = Labelling(staff.archive)
    id, _ = labelling.waiting()
    labelling.mark(id, "wrong", answer="Tobias Penhallow")
    assert staff.page("/staff/label", id=id).xpath("//input[@name='answer']/@value") == ["Tobias Penhallow"]


def test_a_draft_is_edited_and_accepted(staff):
    draft = Draft("d", "Who?", None, "courier-wreck", 1, (0, 300), None, "mock")
    staff.archive.store.put_draft(asdict(draft))
    assert "mock" in staff.page("/staff/draft").text_content()
    staff.submit("/staff/draft", id="d", status="accepted", question="Which schooner?", answer="Marigold")
    assert staff.get("/staff/drafts.jsonl").json()["answers"] == ["MARIGOLD"]
