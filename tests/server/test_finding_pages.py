import asyncio
import os
import sys

import pytest
from mcp import Client, StdioServerParameters

from reticent import Document
from reticent.records.documents import Page
from tests.chat_server import completion, serving
from tests.server.conftest import texts


def test_none_is_said_as_none_and_exports_hold_no_padding(room):
    assert texts(room.page("/search", q="Titanic"), "//h1") == ["No document has these words."]
    assert room.get("/search", params={"q": "Titanic", "format": "json"}).json()["hits"] == []
    assert "misread" not in room.page("/search", q="bridge", to="1500").text_content()


def test_every_hit_has_a_page_and_is_saved(room):
    room.archive.add(
        Document(f"d{n}", "The Zanzibar mail.", "en", str(1700 + n), title="Mail") for n in range(130)
    )
    room.archive.add([Document("undated", "Zanzibar")])
    last = room.page("/search", q="Zanzibar", sort="date", page=7, **{"from": "1700"})
    assert texts(last, "//h1")[0].endswith("130 documents") and last.xpath("//time/@datetime")[-1] == "1829"
    assert "have no date, and are therefore left out: 1" in last.text_content()
    hits = room.get("/search", params={"q": "Zanzibar", "sort": "date", "format": "json"}).json()["hits"]
    assert len(hits) == 131 and hits[0]["title"] == "Mail" and room.get(hits[0]["link"]).status_code == 200
    reply = room.post("/api/find", json={"query": "Zanzibar", "limit": 2, "offset": 129, "id": "z"}).json()
    assert (reply["id"], reply["total"], len(reply["documents"])) == ("z", 131, 2)


def test_faults_are_told_in_the_pages_language(room):
    assert "Anführungszeichen" in room.page("/search", 422, q='"Brücke', lang="de").text_content()
    assert "Field required" not in room.page("/quote", 422, document="x", lang="fr").text_content()
    assert room.post("/api/find", json={"query": "NOT a"}).json()["error"] == "query_only_not"
    room.archive.add([Document("april", "Zanzibar", date="1881-04-03")])
    for language, day in ("de", "03.04.1881"), ("fr", "03/04/1881"):
        assert room.page("/search", q="Zanzibar", lang=language, to=day, **{"from": day}).xpath("//time")


@pytest.mark.parametrize(
    "typed", ["lighthouse", "Tell me about the lighthouse", "every mention of lighthouse"]
)
def test_a_subject_gets_what_the_archive_says(open_room, typed):
    room = open_room({"reading.min_confidence": 1})
    page, answer = room.page("/ask", q=typed), room.archive.ask(typed)
    assert texts(page, "//h1") == texts(room.page("/search", q="lighthouse"), "//h1")
    assert page.find_class("timeline") and page.forms[0].fields["q"] == "lighthouse"
    assert (answer.status, answer.subject) == ("refused", "lighthouse") and answer.mentions.years
    assert type(answer).from_json(answer.to_json(candidate=True)) == answer


def test_a_refusal_offers_the_mentions_of_its_names(open_room):
    answer = open_room({"reading.min_confidence": 1}).archive.ask("What did the cook of the Marigold weigh?")
    assert answer.subject is None and "courier-wreck" in {one.document for one in answer.mentions.documents}


def test_a_possible_answer_is_marked_on_the_text_and_the_scan(open_room):
    page = open_room({"reading.min_confidence": 1}).page("/ask", q="Who designed the lighthouse?")
    assert "may answer" in texts(page, "//h1")[0] and "Harrowgate" in texts(page, "//article//mark")[0]
    assert page.xpath("//article//rect[@class='marked']")


def test_only_a_foreign_quote_is_translated_and_it_is_labelled(open_room):
    with serving(lambda request: completion("Der Turm ist von <Harrowgate>.")) as server:
        room = open_room({"chat.url": server.settings().chat.url, "chat.model": "any", "chat.gloss": True})
        page = room.page("/ask", q="Wer hat den neuen Leuchtturm auf Gannet Point entworfen?")
        assert texts(page, "//p[@class='notice']") == [
            "Unverified translation by a language model: Der Turm ist von <Harrowgate>."
        ]
        assert room.archive.ask("Who designed the new lighthouse?").translation is None


def test_a_long_article_is_read_from_its_start_with_the_citation_kept(room):
    text = "First words. " + "Filler. " * 5000 + "The fonde-\nments stand."
    pages = Page(1, 0, len(text) - 7), Page(2, len(text) - 7, len(text))
    room.archive.add([Document("long", text, "en", pages=pages)])
    cited = {"document": "long", "version": 1, "start": len(text) - 23, "end": len(text)}
    first = room.page(room.page("/quote", **cited).xpath("//a[text()='Read from the start']/@href")[0])
    assert texts(first, "//*[@class='transcript']")[0].startswith("First words.")
    assert "“The fondements stand.” p. 1–2" in first.text_content() and "no scan" in first.text_content()
    ris = room.get("/quote", params=cited | {"format": "ris"}).text.splitlines()
    assert {"SP  - 1", "EP  - 2"} <= set(ris) and "TI  - long" not in ris


def test_a_withdrawn_document_cannot_be_browsed_to(room):
    issue = {"name": "Saltmere Courier", "date": "1887-03-21"}
    page = room.page(room.page("/issue", **issue).xpath("//a[contains(@href, '/page?')]/@href")[0])
    [manifest] = page.xpath("//a[text()='IIIF manifest']/@href")
    image = room.get(manifest).json()["items"][0]["items"][0]["items"][0]["body"]["id"]
    paths = [
        manifest,
        image,
        manifest.replace("manifest", "search?q=light"),
        "/article?document=courier-lighthouse",
    ]
    assert {room.get(path).status_code for path in paths} == {200}
    room.archive.withdraw("courier-lighthouse")
    assert (
        {room.get(path).status_code for path in paths}
        == {404}
        == {room.get("/issue", params=issue).status_code}
    )
    assert "1887-03-21" not in room.get("/calendar", params={"name": issue["name"], "year": "1887"}).text


def test_ten_thousand_publications_leave_the_pages_small(open_room):
    room = open_room({"retrieval.dense": False})
    room.archive.add(
        Document(str(n), "", "en", publication=f"The Gazette of Town {n}") for n in range(10_000)
    )
    assert len(room.get("/", params={"publication": [f"Town {n}" for n in range(20)]}).content) < 20_000
    assert len(room.get("/browse").content) < 60_000


def test_other_origins_are_shut_out_unless_they_are_named(open_room):
    def allowed(room, path, origin="https://museum.invalid"):
        return room.get(path, headers={"origin": origin}).headers.get("access-control-allow-origin")

    closed = open_room()
    assert (
        not allowed(closed, "/api/quote")
        and "frame-ancestors 'none'" in closed.get("/").headers["content-security-policy"]
    )
    room = open_room({f"server.{name}_origins": ["https://museum.invalid"] for name in ("api", "frame")})
    assert allowed(room, "/api/quote") and allowed(room, "/iiif/x/manifest")
    assert not allowed(room, "/staff") and not allowed(room, "/api/quote", "https://other.invalid")
    assert "frame-ancestors https://museum.invalid" in room.get("/").headers["content-security-policy"]
    assert "frame-ancestors 'none'" in room.get("/staff").headers["content-security-policy"]


def test_the_title_and_examples_may_have_a_form_for_each_language(open_room):
    room = open_room({"server.title": {"en": "Papers", "de": "Blätter"}, "server.examples": {"de": ["Wer?"]}})
    assert "Blätter" in room.get("/?lang=de").text and "Papers" in room.get("/?lang=fr").text


def test_an_assistant_asks_finds_and_reads_through_the_sdks_client(room):
    room.archive.withdraw("courier-wreck")
    arguments = ["-m", "reticent", "mcp", str(room.archive.path)]

    async def talk():
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        ) as client:
            calls = [
                ("ask", {"question": "When was the new lighthouse on Gannet Point first lit?"}),
                ("ask", {"question": "What is the melting point of tungsten?"}),
                ("find", {"query": "Marigold OR lighthouse"}),
                ("read", {"document": "courier-lighthouse", "end": 20}),
                ("read", {"document": "courier-wreck"}),
                ("find", {"query": '"open'}),
            ]
            return [await client.call_tool(*call) for call in calls]

    *good, withdrawn, malformed = asyncio.run(talk())
    answered, refused, found, read = (result.structured_content for result in good)
    assert "Saturday" in answered["citations"][0]["quote"] and refused["reason"] == "no_evidence"
    assert found["total"] and "courier-wreck" not in str(found)
    assert read["quote"] == room.archive.document("courier-lighthouse").text[:20]
    assert withdrawn.is_error and malformed.is_error and "not closed" in malformed.content[0].text


def test_the_page_says_how_it_read_the_words_and_why_it_did_not_count_them(room, monkeypatch):
    monkeypatch.setattr("reticent.retrieval.finding.find.COUNTED_PASSAGES", 0)
    said = room.page("/search", q="schooner or brig").text_content()
    assert "schooner OR brig" in said and "quotation marks" in said and "too large to count" in said
