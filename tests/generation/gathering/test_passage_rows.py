"""Gathering with the default reader."""

import csv
import json
import shutil

import pytest
from lxml import html
from typer.testing import CliRunner

from reticent import Archive, Document, Filters, Settings, save_gathering
from reticent.cli.main import build
from reticent.records.answers import MAX_NEAREST
from reticent.runtime.errors import UsageError

SUBJECT, LIST = "everything on the schooner Zanthippe", "Which steamers arrived at Kelmouth?"


def sources(gathering):
    return [item.citations[0].document for item in gathering.items]


def test_a_subject_gives_a_timeline_across_languages_with_undated_rows_last(archive):
    found = archive.gather(SUBJECT)
    assert sources(found) == ["launch", "wreck", "differing", "german", "undated"]
    assert (found.mentions, found.mentions_left, found.stopped) == (6, 0, "exhausted")
    for item in found.items:
        [quote], [mark] = item.citations, item.marked
        text = archive.document(quote.document).text
        assert (text[quote.start : quote.end], text[mark.start : mark.end]) == (quote.quote, "Zanthippe")


def test_a_reprint_joins_its_row_and_differing_accounts_stand_side_by_side(archive):
    groups = archive.gather(SUBJECT).side_by_side()
    assert [[item.citations[0].document for item in group] for group in groups] == [
        ["launch"],
        ["wreck", "differing", "german"],
        ["undated"],
    ]
    assert [one.document for one in groups[1][0].reprints] == ["reprint"]


def test_a_list_gives_marked_passages_and_no_padding(archive):
    found = archive.gather(LIST)
    assert "arrivals" in sources(found) and "fair" not in sources(found)
    assert all(item.answer is None and item.marked for item in found.items)


@pytest.mark.parametrize("typed", ["Which bishops attended the Council of Trent?", "everything on Bismarck"])
def test_what_the_archive_lacks_gives_no_rows(archive, typed):
    assert archive.gather(typed).items == ()


def test_a_limit_keeps_the_likeliest_rows_and_counts_the_rest(archive):
    every, few = archive.gather(LIST), archive.gather(LIST, limit=1)
    assert sources(few) == ["arrivals"] and few.omitted == len(every.items) - 1


def test_filters_narrow_mentions_and_hits_alike(archive):
    assert sources(archive.gather(SUBJECT, filters=Filters(languages=("de",)))) == ["german"]
    assert archive.gather(SUBJECT, filters=Filters("1950")).read == 0


@pytest.mark.parametrize("wrong", [{"limit": 0}, {"budget": 10}, {"budget": 10**9}])
def test_an_impossible_limit_or_budget_is_refused(archive, wrong):
    with pytest.raises(UsageError, match="not possible"):
        archive.gather(LIST, **wrong)


def test_mentions_beyond_the_budget_are_counted_and_a_larger_one_reads_them(tmp_path):
    text = " ".join(
        f"On day {day} the court heard that Mr. Quillfeather had kept the money." for day in range(40)
    )
    with Archive(tmp_path / "archive", create=True) as archive:
        archive.add([Document("trial", text, "en")])
        some, every = (archive.gather("Quillfeather", budget=budget) for budget in (1000, 5000))
    assert (some.stopped, some.left, some.mentions + some.mentions_left) == ("budget", 1, 40)
    assert some.mentions_left > 0 and sum(len(item.marked) for item in every.items) == 40
    assert max(len(item.citations[0].quote) for item in every.items) <= MAX_NEAREST


def test_documents_that_were_not_looked_up_count_as_left(tmp_path):
    with Archive(
        tmp_path / "archive", Settings().changed({"retrieval.dense": False}), create=True
    ) as archive:
        archive.add(Document(f"d{day}", f"On day {day} Quillfeather paid.", "en") for day in range(6))
        found = archive.gather("Quillfeather", budget=1000)
    assert found.mentions_left and found.left and found.stopped == "budget"


def test_a_spelling_of_the_subject_that_was_left_out_is_named_and_can_be_taken(tmp_path):
    with Archive(tmp_path / "archive", create=True) as archive:
        archive.add(
            [Document("a", "Sheriff Parkins rose.", "en"), Document("b", "Mr. Perkins denied it.", "en")]
        )
        alone, both = (archive.gather(f"everything on {name}") for name in ("Parkins", "Parkins OR Perkins"))
    save_gathering(alone, tmp_path / "rows.html")
    assert (alone.mentions, alone.offered, both.mentions) == (1, ("perkins",), 2)
    assert "left out: perkins" in (tmp_path / "rows.html").read_text("utf-8")


def test_all_of_a_kind_finds_a_column_that_does_not_use_the_word_and_no_scraps(tmp_path):
    column = "DIED. On the 3rd instant, aged 61, Ann, wife of Mr. Orr. On Monday, at Leith, Mr. W. Crane."
    with Archive(tmp_path / "archive", create=True) as archive:
        archive.add([Document("column", column, "en"), Document("scrap", "11 1", "en")])
        assert sources(archive.gather("all deaths in this issue")) == ["column"]


def test_a_list_without_a_name_is_not_denied_for_being_in_other_words(archive):
    assert "wreck" in sources(archive.gather("Which ships were lost?"))


def test_a_formula_or_a_line_break_in_a_quote_stays_text_in_a_table_and_in_references(tmp_path):
    text = "=SUM(A1) said Quillfeather.\nER  - \nTY  - BOOK"
    with Archive(tmp_path / "archive", create=True) as archive:
        archive.add([Document("d", text, "en", title="@title\nER  - ")])
        found = archive.gather("Quillfeather")
    for name in "rows.csv", "rows.ris":
        save_gathering(found, tmp_path / name)
    [row] = csv.DictReader((tmp_path / "rows.csv").read_text("utf-8-sig").splitlines(keepends=True))
    assert row["quote"].startswith("'=SUM") and row["title"].startswith("'@")
    tags = [line[:2] for line in (tmp_path / "rows.ris").read_text("utf-8").splitlines()]
    assert tags.count("TY") == tags.count("ER") == 1


def test_removed_words_are_not_gathered(gazette, tmp_path, empty_cache):
    with Archive(shutil.copytree(gazette, tmp_path / "archive")) as archive:
        archive.withdraw("german")
        archive.redact("launch", "Orr")
        found = archive.gather(SUBJECT)
    assert "german" not in sources(found) and "launch" in sources(found)
    assert "Orr" not in json.dumps(found.to_json())


def test_saved_files_hold_every_quote_with_its_link_and_say_what_was_read(archive, tmp_path):
    found = archive.gather(SUBJECT)
    for name in "rows.csv", "rows.ris", "rows.html":
        save_gathering(found, tmp_path / name)
    rows = list(csv.DictReader((tmp_path / "rows.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["row"], row["role"]) for row in rows[1:3]] == [("2", "quote"), ("2", "reprint")]
    assert rows[0]["link"] == f"/quote?document=launch&version=1&start=0&end={rows[0]['end']}"
    assert "may hold more" in rows[0]["note"]
    assert (tmp_path / "rows.ris").read_text("utf-8").count("ER  - ") == len(rows) == 6
    dossier = html.fromstring((tmp_path / "rows.html").read_text("utf-8"))
    assert dossier.xpath("//mark/text()") == ["Zanthippe"] * 5 and "may hold more" in dossier.text_content()
    assert not dossier.xpath("//script | //link | //*[@src]")


def test_markup_in_a_quote_stays_text_in_the_dossier(archive, tmp_path):
    save_gathering(archive.gather("everything on the Petrel"), tmp_path / "rows.html")
    dossier = html.fromstring((tmp_path / "rows.html").read_text("utf-8"))
    assert "<b>coal</b>" in dossier.text_content()


def test_the_terminal_shows_rows_and_ask_leads_there(gazette, tmp_path):
    def run(*arguments):
        return CliRunner().invoke(build(), [arguments[0], str(gazette), *arguments[1:]])

    shown = " ".join(run("gather", SUBJECT).stdout.split())
    assert "[[Zanthippe]]" in shown and "Also printed in: Post" in shown and "may hold more" in shown
    assert "Nothing that was read" in run("gather", "everything on Bismarck").stdout
    assert "reticent gather" in run("ask", LIST).stdout
    assert "reticent gather" not in run("ask", "Who launched the Zanthippe?").stdout
    assert isinstance(run("gather", LIST, "--save", "rows.doc").exception, UsageError)
    (questions := tmp_path / "lists.jsonl").write_text(json.dumps({"id": "ships", "question": LIST}))
    row = json.loads(run("gather", "--questions", str(questions), "--limit", "1", "--json").stdout)
    assert (row["id"], row["question"], len(row["items"])) == ("ships", LIST, 1)
    assert row["items"][0].keys() >= {"answer", "confidence", "citations", "link"}
