"""One box on every page, and one search that survives every form and link."""

import csv
import io
from dataclasses import replace
from urllib.parse import parse_qs, urlsplit

import pytest
from lxml import html

from reticent import Answer, Document
from tests.server.conftest import texts

STATE = {"q": "Lindquist", "without": "lindqnist", "sort": "date", "k": "2", "from": "1800", "lang": "de"}
PAGES = "/", "/search?q=Lindquist", "/browse", "/about", "/article?document=d0", "/issue?document=d0"


@pytest.fixture
def room(empty_room, monkeypatch):
    spellings = ["Lindquist"] * 5 + ["Lindqnist"]
    empty_room.archive.add(
        Document(f"d{n}", f"Mr. {name} spoke, and {n} heard {name}.", "en", f"188{n}-03-21", "Bee")
        for n, name in enumerate(spellings)
    )
    searched = empty_room.archive.searched()
    refusal = {"status": "refused", "reason": "no_evidence", "searched": searched}
    monkeypatch.setattr(empty_room.archive, "ask", lambda text, **_: Answer(text, **refusal))
    return empty_room


def query(address):
    return {name: values[-1] for name, values in parse_qs(urlsplit(str(address)).query).items()}


def box(page):
    return page.xpath("//form[@role='search']")[0]


@pytest.mark.parametrize("path", [*PAGES, "/ask?q=Who%3F", "/search?q=Who+spoke+first%3F"])
def test_enter_finds_words_and_answers_a_question_on_every_page(room, path):
    form = box(room.page(path))
    assert room.fill_in(form, q="Mr. Lindquist").url.path == "/search"
    assert room.fill_in(form, q="Who spoke first?").url.path == "/ask"


def test_the_kind_of_result_that_a_reader_chose_outlasts_a_filter(room):
    assert room.fill_in(box(room.page("/ask", q="Lindquist")), to="1900").url.path == "/ask"


def test_the_search_survives_both_forms(room):
    page = room.page("/search", q="Lindquist", sort="date", k=2, lang="de")
    unticked = html.fromstring(room.fill_in(page.find_class("spellings")[0], ticked=[]).text)
    narrowed = room.fill_in(box(unticked), **{"from": "1800"})
    assert query(narrowed.url) == STATE and "5 Dokumenten" in narrowed.text
    ticked = room.fill_in(html.fromstring(narrowed.text).find_class("spellings")[0], ticked="lindqnist")
    assert "6 Dokumenten" in ticked.text and query(ticked.url)["from"] == "1800"


def test_the_search_survives_every_link_but_the_one_that_starts_afresh(room):
    state, seen = STATE | {"exact": "True"}, set()
    for path in "/search", "/article", "/issue", "/calendar":
        for link in room.page(path, document="d0", name="Bee", **state).xpath("//a[not(@class='name')]"):
            if not link.get("href").startswith("#"):
                kept = query(link.get("href"))
                changed = {name for name in state if kept.get(name) != state[name]}
                assert changed <= {"from"} or changed in ({"lang"}, {"sort"}), link.get("href")
                seen.add(urlsplit(link.get("href")).path)
    assert seen >= {"/search", "/ask", "/quote", "/browse", "/calendar", "/issue", "/article", "/about"}


def test_trying_the_whole_archive_drops_the_filters_alone(room):
    page = room.page("/search", **STATE | {"lang": "en", "exact": 1, "publication": "Bee"})
    [address] = page.xpath("//a[.='Try the whole archive']/@href")
    assert set(query(address)) == {"q", "without", "sort", "k", "lang", "exact"}


def test_a_reader_who_browses_on_comes_back_to_the_same_page_of_results(room):
    results = room.page("/search", **STATE | {"lang": "en", "page": 2})
    issue = room.follow(room.follow(room.follow(results, "Read in context"), "Issue"), "Next issue")
    article = room.page(issue.xpath("//ol[contains(@class, 'contents')]//a/@href")[0])
    assert texts(room.follow(article, "Back to the results"), "//main") == texts(results, "//main")


@pytest.mark.parametrize(
    "state", [{}, {"without": "lindqnist"}, {"exact": 1, "from": "1882", "page": 2, "k": 2}]
)
def test_the_saved_files_hold_what_the_page_counted(room, state):
    page = room.page("/search", q="Lindquist", **state)
    mentions, documents = (int(word) for word in texts(page, "//h1")[0].split() if word.isdigit())
    table, _, ris = (
        room.get(address).content.decode("utf-8-sig") for address in page.xpath("//@download/../@href")
    )
    rows = list(csv.DictReader(io.StringIO(table, newline="")))
    assert len(rows) == ris.count("TY  - ") == mentions == 2 * documents
    assert len({row["document"] for row in rows}) == documents


def test_a_surname_that_is_asked_is_saved_with_all_its_mentions(open_room):
    room = open_room({"retrieval.dense": False, "reading.min_confidence": 1})
    room.archive.add(Document(f"d{n}", f"Mr. Lindquist paid {n} dollars.", "en") for n in range(30))
    table = room.get("/ask", params={"q": "Lindquist", "format": "csv"}).text
    assert table.count("Lindquist paid") == 30 and "refused" not in table


def test_every_occurrence_has_a_line_that_leads_to_its_words(room):
    room.archive.add([Document("trial", "Sheriff Parkins rose and was heard at length. " * 63, "en")])
    page = room.page("/search", q="Parkins")
    lines = page.xpath("//ol[@class='concordance']//a[not(ancestor::details)]")
    assert texts(page, "//h1") == ["63 mentions in 1 document"] and len(lines) == 63
    assert (
        len({line.get("href") for line in lines}) == 63 and "Sheriff Parkins rose" in lines[9].text_content()
    )
    assert texts(room.page(lines[40].get("href")), "//*[@id='cited']") == ["Parkins"]


def test_an_offered_spelling_is_taken_until_the_words_change(room):
    names = ["Parkins"] * 9 + ["Perkins"] * 6
    room.archive.add(Document(f"p{n}", f"Mr. {name} paid {n}.", "en") for n, name in enumerate(names))
    page = room.page("/search", q="Parkins")
    assert texts(page, "//label[input[@name='also']]") == ["perkins 6"]
    taken = html.fromstring(room.fill_in(page.find_class("spellings")[0], also="perkins").text)
    assert texts(taken, "//h1") == ["15 mentions in 15 documents"]
    assert query(room.fill_in(box(taken), publication="").url)["also"] == "perkins"
    assert "also" not in query(room.fill_in(box(taken), q="Lindquist").url)


def test_part_of_a_title_chooses_among_many_publications(room):
    room.archive.add(Document(str(n), "Lindquist", "en", publication=f"Zürcher Bote {n}") for n in range(201))
    form = box(room.page("/search", q="Lindquist"))
    assert query(room.fill_in(form, publication="zurcher 177").url)["publication"] == "Zürcher Bote 177"
    assert query(room.fill_in(form, publication="zürcher bote 17").url)["publication"] == "Zürcher Bote 17"
    assert room.get("/publications", params={"title": "bote 20"}).json()[-1] == "Zürcher Bote 200"
    for typed, advice in ("Gazette", "No publication has"), ("Bote", "Type more of it"):
        reply = room.fill_in(form, publication=typed)
        assert reply.status_code == 422 and advice in reply.text and f'value="{typed}"' in reply.text


@pytest.mark.parametrize("name", ["k", "page", "sort", "exact"])
def test_a_damaged_address_names_its_part(room, name):
    assert f"“{name}”" in room.page("/search", 422, q="Lindquist", **{name: "x"}).text_content()


def test_a_mention_below_a_refusal_leads_back_to_the_question(room, monkeypatch):
    refusal = replace(room.archive.ask("Who was Lindquist?"), mentions=room.archive.find("Lindquist"))
    monkeypatch.setattr(room.archive, "ask", lambda text, **_: refusal)
    viewer = room.follow(room.page("/ask", q=refusal.question), "Read in context")
    assert viewer.find_class("return")[0].get("href") == "/ask?q=Who+was+Lindquist%3F"


def test_the_search_survives_a_link_to_a_document_that_has_gone(room):
    page = room.page("/article", 404, document="gone", **STATE)
    assert query(room.fill_in(box(page)).url) == STATE
