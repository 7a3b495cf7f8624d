"""Issues, pages, articles and cuttings, as their pages link them."""

import io
from dataclasses import replace

import pytest
from PIL import Image

from reticent import Answer, Document
from reticent.records.citations import Citation
from reticent.records.documents import Span
from tests.ingest.samples import alto, area, mets, write
from tests.server.conftest import texts
from tests.server.typesetting import WIDTH, story, typeset

DAY = {"name": "Gazette", "date": "1887-03-21"}


@pytest.fixture
def room(empty_room, tmp_path):
    """A paper with two editions of 21 March, and one of the day before and after. Each has two pages."""
    for file, day in ("eve", 20), ("morning", 21), ("evening", 21), ("next", 22):
        details = {"publication": "Gazette", "date": f"1887-03-{day}"}
        empty_room.archive.add(
            typeset(
                f"{file}:p{n}",
                tmp_path,
                [story(f"{file.upper()}{n}", 20), story("QUAY", 30)],
                number=n,
                **details,
            )
            for n in (1, 2)
        )
    return empty_room


def test_two_editions_of_a_day_are_two_issues_each_with_its_own_scans(room):
    day = room.page("/issue", **DAY)
    for label, file in ("Edition 1", "morning"), ("Edition 2", "evening"):
        issue = room.follow(day, label)
        assert label in texts(issue, "//h1")[0] and len(issue.xpath("//main//img")) == 2
        assert f"document={file}%3Ap1" in room.follow(issue, "p. 1").xpath("//@data-image")[0]


def test_the_viewer_leads_from_page_to_page_and_issue_to_issue(room):
    page, seen = room.page("/page", document="eve:p1", number=1), []
    assert not page.xpath("//a[@title='Previous issue' or @title='Previous page']")
    for step in "Next page", "Next issue", "Next issue", "Next issue", "Previous issue", "Next page":
        page = room.follow(page, step)
        seen.append(texts(page, "//*[@class='transcript']")[0].split()[1])
    assert seen == ["EVE2", "MORNING1", "EVENING1", "NEXT1", "EVENING1", "EVENING2"]
    assert not page.xpath("//a[@title='Next page']")


def test_a_page_opened_from_its_issue_has_all_its_stories_and_none_is_chosen(room):
    page = room.page("/page", document="eve:p1", number=1)
    assert len(page.xpath("//article")) == len(page.xpath("//svg/a")) == 2 and not page.find_class("chosen")
    chosen = room.page(page.xpath("//svg/a/@href")[1])
    assert [one.tag for one in chosen.find_class("chosen")] == ["a", "article"]
    assert texts(chosen, "//*[@id='cited']")[0].startswith("THE QUAY")


def test_an_article_is_cited_saved_and_marked_on_its_page(empty_room, tmp_path):
    logical = "".join(f'<div ID="A{n}" TYPE="article">{area("F1", f"B{n}")}</div>' for n in (1, 2))
    Image.new("L", (900, 600), "white").save(image := io.BytesIO(), "PNG")
    files = {"mets.xml": mets(["p1.xml"], logical), "p1.xml": alto("The brig sank", "The quay opened")}
    empty_room.archive.ingest(write(tmp_path / "in", files | {"p1.png": image.getvalue()}))
    id = next(one.id for one in empty_room.archive.documents() if "quay" in one.text)
    page = empty_room.page("/article", document=id)
    assert "p. 1" in texts(page, "//h1")[0] and texts(page, "//*[@class='transcript']") == ["The quay opened"]
    assert page.xpath("//svg/a[@class='chosen']/rect/@y") == ["200.0"] and len(page.xpath("//svg/a")) == 2
    assert empty_room.page(texts(page, "//*[@data-copied]")[0].split()[-1]).findtext(".//blockquote")
    assert "SP  - 1" in empty_room.get(page.xpath("//a[.='RIS']/@href")[0]).text


def test_an_article_too_long_for_a_quote_is_cited_by_its_own_link(empty_room):
    empty_room.archive.add([Document("book", "A long chapter. " * 2000, "en")])
    link = texts(empty_room.page("/article", document="book"), "//*[@data-copied]")[0].split()[-1]
    assert link.endswith("/article?document=book&version=1") and empty_room.get(link).status_code == 200


@pytest.mark.parametrize("scanned", [True, False])
@pytest.mark.parametrize("ids", [("tract:p1", "tract:p2"), ("tract/0001", "tract/0002")])
def test_a_pamphlet_has_a_next_page_and_is_headed_by_its_words(empty_room, tmp_path, ids, scanned):
    pages = [
        typeset(
            f"page{n}", tmp_path, [story(name, 5)], number=n if ":" in ids[0] else 1, extra={"kind": "page"}
        )
        for n, name in enumerate(["TITHE", "SEQUEL", "OTHER"], 1)
    ]
    for id, page in zip([*ids, "sermon:p1"], pages, strict=True):
        sheets = page.pages if scanned else (replace(page.pages[0], image=None),)
        empty_room.archive.add([replace(page, id=id, pages=sheets)])
    second = empty_room.follow(empty_room.page("/article", document=ids[0]), "Next page")
    assert texts(second, "//h1") == ["THE TITHE AFFAIR. p. 2"] and "tract" not in second.findtext(".//title")
    assert "sequel" in second.text_content() and not second.xpath("//a[@title='Next page']")


def test_results_and_calendars_have_small_thumbnails(room):
    hit = room.page("/search", q="eve1").find_class("thumbnail")[0]
    assert len(hit.xpath(".//rect")) == 21
    assert max(Image.open(io.BytesIO(room.get(hit.find("img").get("src")).content)).size) <= 400
    assert len(room.page("/calendar", name="Gazette").xpath("//main//img")) == 3


def test_a_quote_across_columns_has_a_legible_cutting_of_each_with_the_answer_inside(room, monkeypatch):
    document = room.archive.document("eve:p1")
    turn = next(at for at, word in enumerate(document.words) if word.x > WIDTH / 2)
    quote, answer = (
        Span(document.words[turn - 9].start, document.words[turn + 4].end),
        document.words[turn + 2],
    )
    cited = Citation.within(document, quote)
    found = Answer("Who?", "answered", None, "it", answer.start, answer.end, 0.9, citations=(cited,))
    monkeypatch.setattr(room.archive, "ask", lambda *_, **__: found)
    first, second = room.page("/ask", q="Who?").xpath("//*[@class='cutting']/svg")
    assert not first.find_class("marked") and first[0].get("href") != second[0].get("href")
    for cutting in first, second:
        x, y, width, height = map(float, cutting.get("viewbox").split())
        assert width < WIDTH / 2 and answer.height * float(cutting.get("width")) / width > 14
        image = Image.open(io.BytesIO(room.get(cutting[0].get("href")).content))
        assert image.width / image.height == pytest.approx(width / height, rel=0.1)
    assert x < answer.x < x + width and y < answer.y < y + height and second.find_class("marked")


def test_a_page_without_a_title_is_not_headed_by_garbled_words(empty_room):
    text = "Mi »Yen P»ft»«e«uk fraukfo»\n\nDie Wahlen in den Großen Rat\n\nSie finden am Sonntag statt."
    empty_room.archive.add([Document("page", text, "de")])
    assert texts(empty_room.page("/article", document="page"), "//h1") == ["Die Wahlen in den Großen Rat"]


def test_a_story_too_long_for_a_quote_is_saved_with_its_document(empty_room, tmp_path):
    empty_room.archive.add([long := typeset("long", tmp_path, [story("MILL", 600)])])
    page = empty_room.page("/page", document="long", number=1, start=0, end=len(long.text))
    assert empty_room.get(page.xpath("//a[.='JSON']/@href")[0]).json()["quote"] == long.text
