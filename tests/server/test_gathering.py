"""`gather` in the reading room, the API and MCP."""

import asyncio
import csv

from mcp import Client

from reticent.generation.gathering.rounds import Gatherer
from reticent.server import gathering
from reticent.server.assistants import _tools
from tests.chat_server import Response, completion, serving

SUBJECT = "everything on the Marigold"


def finished(room, **query):
    while (reply := room.get("/gather", params=query)).status_code == 202:
        assert reply.headers["refresh"] and "<progress" in reply.text
    return room.page("/gather", **query)


def test_the_page_shows_progress_and_then_rows_whose_links_lead_to_their_quotes(room, monkeypatch):
    monkeypatch.setattr(gathering, "_SECONDS_A_PAGE", -1)
    assert room.get("/gather", params={"q": SUBJECT}).status_code == 202
    page = finished(room, q=SUBJECT)
    assert page.xpath("//ol[@class='gathered']//mark/text()") == ["MARIGOLD", "Marigo!d"]
    assert "may hold more" in page.text_content()
    link = page.xpath("//ol[@class='gathered']//a[contains(@href, '/quote')]/@href")[0]
    assert "MARIGOLD" in room.page(link).text_content()


def test_a_saved_file_holds_what_the_page_showed_and_asks_the_model_no_more(open_room):
    items = [{"quotes": [{"text": "Marigold"}], "answer": "Marigold", "confidence": 0.9}]
    with serving(completion({"items": items}, prompt_tokens=5000)) as server:
        room = open_room({"reading.reader": "chat", "chat": {"url": server.url, "model": "mock"}})
        shown, calls = (
            finished(room, q=SUBJECT).xpath("//ol[@class='gathered']//h2/text()"),
            len(server.requests),
        )
        table = room.get("/gather", params={"q": SUBJECT, "format": "csv"}).content.decode("utf-8-sig")
        dossier = room.get("/gather", params={"q": SUBJECT, "format": "html", "lang": "de"})
        assert len(server.requests) == calls
    assert [row["answer"] for row in csv.DictReader(table.splitlines(keepends=True))] == shown != []
    assert "attachment" in dossier.headers["content-disposition"] and "Gesammelt am" in dossier.text


def test_a_kept_gathering_does_not_outlive_a_withdrawal(room):
    def documents():
        items = room.post("/api/gather", json={"question": SUBJECT}).json()["items"]
        return {item["citations"][0]["document"] for item in items}

    assert "courier-wreck" in documents()
    room.archive.withdraw("courier-wreck")
    assert "courier-wreck" not in documents()


def test_a_kept_gathering_does_not_outlive_a_redaction_or_an_embargo(room, empty_cache):
    def table():
        return room.get("/gather", params={"q": SUBJECT, "format": "csv"}).text

    assert "Whelk" in table()
    room.archive.redact("courier-wreck", "Whelk")
    assert "Whelk" not in table() and "Anchor Inn" in table()
    room.archive.embargo(date_from="1884", date_to="1884")
    assert "Anchor Inn" not in table()


def test_a_withdrawal_while_the_rows_are_put_together_takes_its_rows_away(room, monkeypatch):
    def result(*arguments):
        monkeypatch.setattr(Gatherer, "result", usual)
        found = usual(*arguments)
        room.archive.withdraw("courier-wreck")
        return found

    usual = Gatherer.result
    monkeypatch.setattr(Gatherer, "result", result)
    reply = room.post("/api/gather", json={"question": SUBJECT})
    assert reply.status_code == 200 and "courier-wreck" not in reply.text


def test_a_file_takes_turns_until_it_is_whole(room, monkeypatch):
    monkeypatch.setattr(gathering, "_SECONDS_A_PAGE", -1)
    reply = room.get("/gather", params={"q": SUBJECT, "format": "csv"})
    assert reply.status_code == 200 and "MARIGOLD" in reply.text


def test_a_broken_query_is_explained_in_the_language_of_the_page(room):
    reply = room.get("/gather", params={"q": "Marigold OR", "lang": "de"})
    assert reply.status_code == 422 and "brauchen Wörter" in reply.text


def test_the_api_gives_links_and_refuses_a_budget_beyond_its_limit(room):
    found = room.post("/api/gather", json={"question": SUBJECT, "id": "m", "limit": 1}).json()
    [item] = found["items"]
    assert found["id"] == "m" and found["read"] and room.get(item["link"]).status_code == 200
    too_much = {"question": SUBJECT, "budget": gathering.MOST_SERVED + 1}
    assert room.post("/api/gather", json=too_much).status_code == 422


def test_a_failing_model_is_an_error_that_names_no_server(open_room):
    with serving(Response("no such model", 404)) as server:
        room = open_room({"reading.reader": "chat", "chat": {"url": server.url, "model": "mock"}})
        replies = (
            room.post("/api/gather", json={"question": SUBJECT}),
            room.get("/gather?q=Marigold&format=csv"),
        )
    assert [(one.status_code, server.url in one.text) for one in replies] == [(500, False)] * 2


def test_a_question_with_many_answers_and_a_subject_lead_to_gathering(room):
    def leads(path, typed):
        return bool(
            room.page(path, q=typed).xpath("//a[contains(@class, 'button')][contains(@href, '/gather')]")
        )

    assert leads("/ask", "Which ships were lost?") and leads("/search", "Marigold")
    assert not leads("/ask", "Who designed the lighthouse?")


def test_an_assistant_gets_rows_and_is_told_that_they_may_not_be_all(room):
    async def call():
        async with Client(_tools(room.archive)) as client:
            return (await client.call_tool("gather", {"request": SUBJECT})).structured_content

    found = asyncio.run(call())
    assert found["items"][0]["link"] and "may hold more" in found["message"]
