"""Occurrences with their contexts, offered spellings, and the conventions of print."""

import csv
import html
import io
import json
import shutil
from urllib.parse import parse_qsl, urlsplit

import pytest
from typer.testing import CliRunner

from reticent import Archive, Document, Filters, Settings
from reticent.cli.main import build
from reticent.records.citations import Citation
from reticent.records.documents import Page, Story
from reticent.records.mentions import Mentions
from reticent.runtime.errors import UsageError
from reticent.text.bibliography import ris, saved_mentions
from tests import faults

SETTINGS = Settings().changed({"retrieval.dense": False, "server.public_url": "https://papers.invalid"})
TEXTS = {
    "en": {
        "dash": "SHIPPING NEWS - Loss of the Petrel on the bar.",
        "no dash": "Shipping news: the brig came in with salt.",
        "schooner": "The schooner saved a woman.",
        "women": "Two women sold gold or silver.",
        "comma": "The pier cost £12,500 in all.",
        "plain": "The school cost 12500 pounds.",
        "apart": "In 1887, 500 people came on May 12. 500 stayed.",
        "million": "Loans of £3,112,500 and £12,500,000.",
        "amp": "Messrs. Thorne & Pellow of St. Aldric.",
        "and": "Messrs. Thorne and Pellow of Saint Aldric.",
        "list": "Present: Thorne, Pellow, Aldric.",
        "mc": "Captain McTavern sailed.",
        "mac": "Captain MacTavern sailed.",
        "mc apart": "Captain Mc Tavern sailed.",
        "turned": "Captain M‘Tavern sailed.",
        "apostrophe": "Captain M'Tavern sailed.",
        "monsieur": "M. Tavern stayed.",
        "dots": "Mr. J. W. Oakes left for the U.S.A. today.",
        "no dots": "Mr. JW Oakes left for the USA today.",
        "register": "Oakes, J. W., clerk.",
        "other oakes": "Mr. J. Brown met Mr. W. Oakes, J. W. Hale and John Oakes.",
        "spaced": "The L e vi a t h a n docked.",
        "gap": "Captain Nung-sser flew.",
        "rumania": "Rumania signed, to her great fame.",
        "poet": "The pot boiled all the same.",
    },
    "de": {
        "9,90": "Der Roggen kostet 9,90 Mark.",
        "19,90": "Der Weizen kostet 19,90 Mark.",
        "9 and 90": "Am 9. 90 Gäste kamen am 12.3.1889.",
        "umlaut": "Herr Müller sprach.",
        "ue": "Herr Mueller schwieg.",
        "ligature": "Troßki reiste ab.",
    },
    "fr": {
        "long s": "Des perfonnes de la cuifine, et 12 500 francs.",
        "watch": "Une montre en or et argent, venue d'une mine d'or.",
        "spoon": "Une montre en argent massif, venue d'une mine de plomb.",
    },
}
COURT = "Sheriff Parkins rose. The fonde-\nments <k shook. Mr. Parkins sat.\nMARKETS\nParkins sold oats."


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    turn = COURT.index("MARKETS")
    pages = Page(1, 0, turn), Page(2, turn, len(COURT))
    stories = Story(0, turn, "In court"), Story(turn, len(COURT), "MARKETS")
    with Archive(tmp_path_factory.mktemp("concordance") / "archive", SETTINGS, create=True) as opened:
        opened.add(
            Document(id, text, language) for language, some in TEXTS.items() for id, text in some.items()
        )
        opened.add(
            [
                Document("court & co", COURT, "en", "1824", "Post", pages=pages, stories=stories),
                Document("second", "Parkins wrote again.", "en", "1825"),
                Document("perkins", "Sheriff Perkins denied it. Mr. Perkins left with £5,250.", "en", "1826"),
                Document("baker", "Perkins the baker had 250 loaves.", "en", "1827"),
            ]
        )
        yield opened


def ids(found):
    assert found.total == len(found.documents) and all(one.matches for one in found.documents)
    assert found.occurrences == sum(len(one.occurrences) for one in found.documents)
    return {one.document for one in found.documents}


MACS = {"mc", "mac", "mc apart", "turned", "apostrophe"}
INITIALS = {"dots", "no dots", "register"}


@pytest.mark.parametrize(
    ("queries", "expected"),
    [
        (["Shipping news - Petrel", "Shipping news -- Petrel", "news – Petrel"], {"dash"}),
        (["Shipping news -Petrel", "news and NOT Petrel", 'news -"the Petrel"'], {"no dash"}),
        (["brig or schooner", "brig oder schooner"], {"no dash", "schooner"}),
        (['"gold or silver"', 'gold "or" silver'], {"women"}),
        (["or"], {"women", "watch"}),
        (["mine d'or", "or et argent", "argent et or", "montre en or et argent", "en or montre"], {"watch"}),
        (["wom?n", "w?m?n?", "wom?n*"], {"schooner", "women"}),
        (["12500", "12,500", "12.500", "12'500", "12 500"], {"comma", "plain", "long s"}),
        (["500", "500 NOT 250"], {"apart", "long s"}),
        (["112500", "500000"], set()),
        (["3112500", "3,112,500", "12500000"], {"million"}),
        (["cost NOT 500", "cost NEAR/2 12500"], {"comma", "plain"}),
        (["9,90", "9.90", '"kostet 9,90 Mark"'], {"9,90"}),
        (["90", "12.3.1889", "1889"], {"9 and 90"}),
        (
            [
                '"Thorne and Pellow"',
                "Saint Aldric",
                "St. Aldric",
                '"and Pellow of St Aldric" OR "Thorne and Pellow of St Aldric"',
            ],
            {"amp", "and"},
        ),
        (["Thorne and Pellow", "Thorne & Pellow", '"Thorne & Pellow"'], {"amp", "and", "list"}),
        (
            [
                "McTavern",
                "MacTavern",
                "mctavern",
                "M'Tavern",
                "Captain Mc Tavern",
                '"Captain McTavern"',
            ],
            MACS,
        ),
        (["J. W. Oakes", "J.W. Oakes", '"J. W. Oakes"'], INITIALS),
        (["USA", "U.S.A.", "U.S.A", "JW Oakes today"], {"dots", "no dots"}),
        (["Leviathan", '"the Leviathan docked"', "Leviathan NEAR/1 docked"], {"spaced"}),
        (["Nungesser"], {"gap"}),
        (["Müller", "Mueller"], {"umlaut", "ue"}),
        (["Trotzki"], {"ligature"}),
        (["cuisine", "personnes", '"personnes de la cuisine"'], {"long s"}),
        (["same", "poet OR same"], {"poet"}),
    ],
)
def test_a_query_finds_what_is_printed_in_another_way_and_nothing_else(archive, queries, expected):
    assert {query: ids(archive.find(query)) for query in queries} == dict.fromkeys(queries, expected)


def test_every_occurrence_has_its_context_page_headline_and_link(archive):
    found = archive.find("Parkins", sort="date")
    assert (found.total, found.occurrences) == (2, 4)
    court = found.documents[0]
    assert [(one.text, one.page, one.title) for one in court.occurrences] == [
        ("Parkins", 1, "In court"),
        ("Parkins", 1, "In court"),
        ("Parkins", 2, "MARKETS"),
    ]
    assert (court.occurrences[1].after, court.occurrences[2].before) == (" sat.", "MARKETS\n")
    for one in court.occurrences:
        cited, link = court.cite(one), urlsplit(one.link)
        assert COURT[cited.start : cited.end] == cited.quote and link.netloc == "papers.invalid"
        place = {"document": "court & co", "version": "1", "start": str(one.start), "end": str(one.end)}
        assert dict(parse_qsl(link.query)) == place
    assert Mentions.from_json(json.loads(json.dumps(found.to_json()))) == found
    few = archive.find("Parkins", sort="date", limit=1, contexts=1)
    assert (few.occurrences, len(few.documents[0].occurrences), len(few.documents[0].matches)) == (4, 1, 3)


def test_a_spelling_that_is_not_taken_is_offered_with_its_counts_and_can_be_taken(archive):
    def offers(query, **options):
        found = archive.find(query, **options)
        return [(one.spelling, one.occurrences, one.documents, one.taken) for one in found.offered]

    assert offers("Parkins") == [("perkins", 3, 2, False)]
    assert offers('"Sheriff Parkins"') == [("perkins", 1, 1, False)]
    assert offers("Parkins", filters=Filters("1827")) == [("perkins", 1, 1, False)]
    assert offers("Parkins", also=["Perkins"]) == [("perkins", 3, 2, True)]
    assert archive.find("Parkins", also=["Perkins"]).occurrences == 7
    assert offers("Romania") == [("rumania", 1, 1, False)] and offers("same") == [("fame", 1, 1, False)]
    assert ("j brown", 1, 1, False) in offers('"James Brown"')
    assert ids(archive.find("Troßki reiste", exact=True, also=["Müller*"])) == {"ligature"}
    assert ids(archive.find("Rumänien", exact=True, also="Rumania")) == {"rumania"}


def test_an_exact_search_takes_no_convention_but_reads_numbers_whole(archive):
    assert ids(archive.find("McTavern", exact=True)) == {"mc"}
    assert ids(archive.find("250", exact=True)) == {"baker"}
    assert ids(archive.find("McTavern", without=["M'Tavern", "Mc Tavern"])) == {"mc", "mac"}
    assert archive.find("500", filters=Filters("1800")).undated == 2


@pytest.mark.parametrize(
    ("query", "reading"),
    [
        ("(brig or schooner) salt", "(brig OR schooner) AND salt"),
        ("Thorne and Pellow", "Thorne AND Pellow"),
        ("or et argent", '"or" AND argent'),
        ("montre en or massif", 'montre AND en AND "or" AND massif'),
        ("Sheriff Parkins OR Mr Oakes", "Sheriff AND (Parkins OR Mr) AND Oakes"),
        ('"the brig" or salt NEAR/2 came -bar', '("the brig" OR salt NEAR/2 came) NOT bar'),
        ("brig OR schooner", None),
        ("(brig OR schooner) salt", None),
        ("mine d'or", None),
        ("or", None),
    ],
)
def test_a_query_that_is_in_doubt_is_written_out_as_it_was_read(archive, query, reading):
    found = archive.find(query)
    assert found.read_as == reading
    assert archive.find(reading or query).documents == found.documents


def test_a_large_result_is_counted_only_on_request_and_too_common_a_number_is_refused(archive, monkeypatch):
    monkeypatch.setattr("reticent.retrieval.finding.find.COUNTED_PASSAGES", 1)
    monkeypatch.setattr("reticent.retrieval.finding.find.MAX_READ", 2)
    found = archive.find("Parkins")
    assert (found.total, found.occurrences, found.spellings[0].documents) == (2, None, 2)
    assert archive.find("Parkins", count_all=True).occurrences == 4
    assert json.loads("".join(saved_mentions("json", found, found.documents, "Papers")))["occurrences"] == 4
    with pytest.raises(UsageError, match="Add a word"):
        archive.find("500")
    assert archive.find("500 people").total == 1
    assert ids(archive.find("500", count_all=True)) == {"apart", "long s"}


def test_an_offered_spelling_that_is_too_common_to_check_does_not_refuse_the_query(archive, monkeypatch):
    monkeypatch.setattr("reticent.retrieval.finding.find.MAX_READ", 1)
    found = archive.find("Parkins 250")
    assert (found.total, [one.spelling for one in found.offered]) == (0, ["perkins"])


def test_removed_words_are_neither_quoted_nor_offered(archive, tmp_path, empty_cache):
    def shown(query):
        return json.dumps(copy.find(query).to_json() | {"query": ""}).lower()

    with Archive(shutil.copytree(archive.path, tmp_path / "copy"), SETTINGS) as copy:
        assert "perkins" in shown("Parkins") and "markets" in shown("oats") and "rumania" in shown("Romania")
        copy.withdraw("baker")
        copy.embargo(date_from="1826", date_to="1826")
        copy.redact("court & co", "MARKETS")
        copy.redact("rumania", "Rumania")
        assert "perkins" not in shown("Parkins") and "rumania" not in shown("Romania")
        assert "oats" in shown("oats") and "markets" not in shown("oats")


def test_saved_files_hold_every_occurrence(archive):
    found = archive.find("Parkins", sort="date")
    table, references = (
        "".join(saved_mentions(form, found, found.documents, "Papers")) for form in ("csv", "ris")
    )
    rows = list(csv.DictReader(io.StringIO(table.lstrip("\ufeff"), newline="")))
    assert [(row["match"], row["page"]) for row in rows] == [
        ("Parkins", page) for page in ("1", "1", "2", "")
    ]
    assert rows[0]["after"].startswith("rose. The fondements") and rows[0]["link"] in references
    assert references.count("TY  -") == len({row["link"] for row in rows}) == 4


def test_a_note_in_ris_has_no_line_end_hyphens_and_survives_being_read_as_html():
    quote = "The fonde-\nments <k shook &amp fell, Thorne & Co."
    lines = ris(Citation("d", 1, 0, len(quote), quote, title="Ver¬\nsailles"), "Papers", None).splitlines()
    [note] = [line.removeprefix("N1  - ") for line in lines if line.startswith("N1")]
    assert "<" not in note and html.unescape(note) == "The fondements <k shook &amp fell, Thorne & Co."
    assert "TI  - Versailles" in lines


def test_the_command_prints_a_concordance(archive, tmp_path):
    (config := tmp_path / "words.toml").write_text("retrieval.dense = false")
    printed = faults.run("find", archive.path, "Parkins", "--config", config).stdout
    assert "Parkins: 4 occurrences in 2 documents" in printed and "perkins (3)" in printed
    assert printed.count("[[Parkins]]") == printed.count("/quote?document=") == 4 and "page 2" in printed


def test_a_failure_while_saving_leaves_the_earlier_file(archive, tmp_path, monkeypatch):
    (config := tmp_path / "words.toml").write_text("retrieval.dense = false")
    (saved := tmp_path / "rows.csv").write_text("earlier")
    monkeypatch.setattr("reticent.text.bibliography._cells", lambda one: 1 / 0)
    arguments = ["find", str(archive.path), "Parkins", "--config", str(config), "--save", str(saved)]
    assert CliRunner().invoke(build(), arguments).exit_code and saved.read_text() == "earlier"
