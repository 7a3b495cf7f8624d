import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import islice

import pytest

from reticent import Answer, Archive, Document

QUESTION = "When was the new lighthouse on Gannet Point first lit?"


def test_the_answer_is_that_of_the_library_and_its_quote_can_be_fetched(room):
    answer = room.post("/api/ask", json={"question": QUESTION, "id": "q1"}).json()
    assert answer["status"] == "answered"
    assert answer == json.loads(json.dumps(room.archive.ask(QUESTION, id="q1").to_json()))
    cited = answer["citations"][0]
    place = {name: cited[name] for name in ("document", "version", "start", "end")}
    assert room.get("/api/quote", params=place).json() == cited


def test_a_refusal_has_status_200_and_keeps_the_candidate_back(open_room):
    reply = open_room({"reading.min_confidence": 1}).post("/api/ask", json={"question": QUESTION})
    assert (reply.status_code, reply.json()["status"], reply.json()["answer"]) == (200, "refused", None)
    assert "candidate" not in reply.json()


def test_search_keeps_to_its_filters(room):
    body = {"question": QUESTION, "k": 3, "languages": ["de"], "date_to": "1899"}
    hits = room.post("/api/search", json=body).json()["hits"]
    assert hits and all(hit["language"] == "de" and hit["date"] < "1900" for hit in hits)
    for spelling in ("DE", "de-CH", "ger"):
        assert room.post("/api/search", json=body | {"languages": [spelling]}).json()["hits"] == hits


def test_bad_calls_are_told_what_is_wrong(room):
    calls = [
        ({}, "bad_field", "question"),
        ({"question": 7}, "bad_field", "question"),
        ({"question": "Who?", "langauges": ["de"]}, "bad_field", "langauges"),
        ({"question": " \n"}, "blank_question", "empty"),
        ({"question": "a" * 1001}, "long_question", "1,000"),
        ({"question": "Who?", "date_from": "1887-13"}, "bad_date", "1887-13"),
        ({"question": "Who?", "date_from": "1890", "date_to": "1880"}, "dates_reversed", "Swap"),
    ]
    for body, error, words in calls:
        reply = room.post("/api/ask", json=body)
        assert (reply.status_code, reply.json()["error"]) == (422, error)
        assert words in reply.json()["detail"]


def test_a_body_that_is_no_question_is_never_a_server_error(room):
    for body in (b"", b"{", b"[]", b"\xff\xfe\xfd", b"[" * 100_000, rb'{"question": "\ud800"}'):
        reply = room.post("/api/ask", content=body, headers={"content-type": "application/json"})
        assert reply.status_code in (400, 422) and reply.json()["detail"], body[:20]


def test_questions_without_words_are_refused_or_declined(room):
    for question in ("???", "\0", "🙂", '" OR *:* AND (', "a" * 1000):
        assert room.post("/api/ask", json={"question": question}).status_code in (200, 422), question


@pytest.mark.parametrize("body", [b" " * 2000, iter([b" " * 1000] * 2)], ids=["declared", "chunked"])
def test_a_large_body_gets_413(open_room, body):
    reply = open_room({"server.body_bytes": 1024}).post("/api/ask", content=body)
    assert (reply.status_code, reply.json()["error"]) == (413, "too_large")


def test_a_client_over_the_rate_gets_429_and_probes_still_answer(open_room):
    room = open_room({"server.requests_per_minute": 2})
    replies = [room.get("/about") for _ in range(3)]
    assert [reply.status_code for reply in replies] == [200, 200, 429]
    assert 1 <= int(replies[2].headers["retry-after"]) <= 30
    assert room.get("/healthz").status_code == 200


def test_a_full_queue_gets_503_while_other_pages_are_served(open_room, monkeypatch):
    room, release = open_room({"server.workers": 1, "server.queue": 1}), threading.Event()
    monkeypatch.setattr(room.archive, "ask", lambda text, **_: release.wait(30) and Answer(text, "refused"))
    with ThreadPoolExecutor(3) as clients:
        calls = [clients.submit(room.post, "/api/ask", json={"question": "Who?"}) for _ in range(3)]
        first = next(as_completed(calls)).result()
        about = room.get("/about")
        release.set()
    assert (first.status_code, about.status_code) == (503, 200)
    assert int(first.headers["retry-after"]) >= 1
    assert sorted(call.result().status_code for call in calls) == [200, 200, 503]


def test_no_search_is_turned_away_or_held_up_while_questions_fill_their_queue(open_room, monkeypatch):
    room, release = open_room({"server.workers": 1, "server.queue": 1}), threading.Event()
    monkeypatch.setattr(room.archive, "ask", lambda text, **_: release.wait(120) and Answer(text, "refused"))
    with ThreadPoolExecutor(10) as askers:
        calls = [askers.submit(room.post, "/api/ask", json={"question": "Who?"}) for _ in range(10)]
        try:
            assert [call.result().status_code for call in islice(as_completed(calls), 8)] == [503] * 8
            paths = "/go?q=bridge", "/search?q=bridge", "/similar?q=bridge", "/article?document=courier-wreck"
            replies = [room.get(path) for path in paths]
            replies += [room.post("/api/find", json={"query": "bridge"})]
            replies += [room.post("/api/search", json={"question": "bridge"})]
            assert {reply.status_code for reply in replies} == {200} and room.room.answering.present() == 2
        finally:
            release.set()


def test_fifty_searches_wait_their_turn_at_once_and_none_is_turned_away(empty_room, monkeypatch):
    release, find = threading.Event(), empty_room.room.find
    monkeypatch.setattr(empty_room.room, "find", lambda *a, **k: release.wait(120) and find(*a, **k))
    with ThreadPoolExecutor(50) as readers:
        calls = [readers.submit(empty_room.get, "/search?q=bridge") for _ in range(50)]
        while empty_room.room.finding.present() < 50 and not any(call.done() for call in calls):
            release.wait(0.01)
        release.set()
    assert {call.result().status_code for call in calls} == {200}


def test_thumbnails_do_not_use_up_a_readers_requests_for_pages(open_room):
    room = open_room({"server.requests_per_minute": 1})
    image = "/scan?document=courier-wreck&version=1&number=1&thumbnail=1"
    assert [room.get(path).status_code for path in (image, image, "/about")] == [200] * 3


def test_a_failure_is_an_error_and_its_cause_stays_in_the_log(room, monkeypatch, caplog):
    monkeypatch.setattr(room.archive, "ask", lambda text, **_: Answer(text, "error", message="disk seven"))
    for reply in (room.post("/api/ask", json={"question": "Who?"}), room.get("/ask?q=Who")):
        assert reply.status_code == 500 and "disk seven" not in reply.text
    assert "disk seven" in caplog.text


def test_it_is_ready_only_once_it_has_read_a_question(room):
    room.room.ready = False
    assert (room.get("/healthz").status_code, room.get("/readyz").status_code) == (200, 503)
    asyncio.run(room.room.warm_up())
    assert room.get("/readyz").status_code == 200


def test_questions_are_logged_only_on_request(open_room, caplog):
    def traces(room):
        room.post("/api/ask", json={"question": "Who was Zebedee Quillfeather?"})
        files = (path for path in room.archive.path.rglob("*") if path.is_file())
        return [path.name for path in files if b"quillfeather" in path.read_bytes().lower()]

    caplog.set_level("DEBUG", "reticent")
    assert traces(open_room()) == [] and "Quillfeather" not in caplog.text
    assert traces(open_room({"server.question_log": "asked.jsonl"})) == ["asked.jsonl"]


def test_what_is_ingested_while_serving_is_found(room):
    question = {"question": "Who keeps the bees at Ottercombe?", "k": 1}
    room.post("/api/search", json=question)
    with Archive(room.archive.path) as other:
        other.add([Document("bees", "The bees at Ottercombe are kept by Mrs. Pell.", "en")])
    assert room.post("/api/search", json=question).json()["hits"][0]["document"] == "bees"


def test_a_withdrawal_during_an_answer_keeps_the_document_out_of_it(room, monkeypatch):
    ask = room.archive.ask

    def overtaken(*arguments, **options):
        answer = ask(*arguments, **options)
        room.archive.withdraw("courier-lighthouse")
        return answer

    monkeypatch.setattr(room.archive, "ask", overtaken)
    reply = room.post("/api/ask", json={"question": QUESTION})
    assert reply.status_code == 200 and "courier-lighthouse" not in reply.text


def test_on_loopback_it_answers_only_to_its_own_names(open_room):
    room = open_room(hosts={"localhost"})
    assert room.get("/about", headers={"host": "localhost:8000"}).status_code == 200
    assert room.get("/about", headers={"host": "elsewhere.invalid"}).status_code == 400


def test_openapi_describes_the_api_and_nothing_of_the_staff(room):
    described = room.get("/openapi.json").json()
    assert set(described["paths"]) == {
        "/api/ask",
        "/api/find",
        "/api/gather",
        "/api/search",
        "/api/quote",
        "/healthz",
        "/readyz",
    }
    assert set(described["components"]["schemas"]["Answer"]["properties"]) == set(
        Answer("Who?", "refused").to_json()
    )
