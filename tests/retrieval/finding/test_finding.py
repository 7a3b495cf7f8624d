import csv
import json
import random
import shutil
import subprocess
import sys
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reticent import Archive, Document, Filters, Settings
from reticent.query.limits import QueryError
from reticent.query.syntax import parse
from reticent.runtime.errors import UsageError
from reticent.text.views import fold, located_tokens, tokens, words
from tests import faults

WORDS_ALONE = Settings().changed({"retrieval.dense": False, "retrieval.rerank": 0})
VOCABULARY = "harbour", "harbinger", "brig", "Alma", "sank", "Müller", "1887"
TEXTS = {
    "plain": "Mr. Lindquist spoke at Marlow\nHall on Friday.",
    "misread": "The prize went to Lindqnist, of the hall at Marlow.",
    "split": "Captain Lindq uist sailed.",
    "spaced": "Signed, L i n d q u i s t.",
    "glued": "Said Mr. Lindquistand left.",
    "hyphen": "A letter from Lind-\nquist.",
    "another": "Mrs. Lindgren and Mr. Wilton stayed at MarlowHall.",
    "chinese": "这座桥由李春建造。",
}


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    with Archive(tmp_path_factory.mktemp("finding") / "archive", WORDS_ALONE, create=True) as opened:
        opened.add(
            Document(id, text, "en", str(1890 - at) if at else None, ["Courier", "Post"][at % 2])
            for at, (id, text) in enumerate(TEXTS.items())
        )
        yield opened


def ids(archive, query, **options):
    return {mention.document for mention in archive.find(query, **options).documents}


@pytest.fixture(scope="module")
def scanned(tmp_path_factory):
    """Texts of several passages, with words split over line ends, and their words by a plain scan."""
    chance = random.Random(0)

    def word():
        word = chance.choices(VOCABULARY, [20, 1, 20, 5, 20, 1, 2])[0]
        return (
            f"{word[:2]}¬\n{word[2:]}" if word.isalpha() and chance.random() < 0.2 else word
        ) + chance.choice(" \n")

    texts = {str(at): "".join(word() for _ in range(chance.choice([3, 8, 30, 300]))) for at in range(60)}
    with Archive(tmp_path_factory.mktemp("scanned") / "archive", WORDS_ALONE, create=True) as opened:
        opened.add(Document(id, text, "en") for id, text in texts.items())
        yield opened, {id: words(text) for id, text in texts.items()}


def near(a, b, apart):
    places = lambda text, word: [at for at, one in enumerate(text) if one == fold(word)]  # noqa: E731
    return f"{a} NEAR/{apart} {b}", lambda text: any(
        0 < abs(x - y) <= apart for x in places(text, a) for y in places(text, b)
    )


word = st.sampled_from(VOCABULARY)
leaves = st.one_of(
    st.lists(word, min_size=1, max_size=6)
    .map(" ".join)
    .map(lambda p: (f'"{p}"', lambda t: f" {fold(p)} " in f" {' '.join(t)} ")),
    word.map(lambda w: (f"{w[:4]}*", lambda t: any(one.startswith(fold(w[:4])) for one in t))),
    st.builds(near, word, word, st.integers(1, 4)),
)
queries = st.recursive(
    leaves,
    lambda inner: st.one_of(
        st.builds(lambda a, b: (f"({a[0]} {b[0]})", lambda t: a[1](t) and b[1](t)), inner, inner),
        st.builds(lambda a, b: (f"({a[0]} OR {b[0]})", lambda t: a[1](t) or b[1](t)), inner, inner),
        st.builds(lambda a, b: (f"({a[0]} NOT {b[0]})", lambda t: a[1](t) and not b[1](t)), inner, inner),
    ),
    max_leaves=3,
)


@given(queries)
def test_exact_totals_equal_a_plain_scans(scanned, query):
    (archive, texts), (typed, holds) = scanned, query
    found = archive.find(typed, exact=True, limit=100)
    assert {one.document for one in found.documents} == {id for id, text in texts.items() if holds(text)}
    assert found.total == len(found.documents) == found.languages.get("en", 0)
    assert all(one.matches for one in found.documents)


def test_a_phrase_is_found_wherever_it_stands_among_the_passages(scanned):
    archive, texts = scanned
    id, text = max(texts.items(), key=lambda one: len(one[1]))
    assert len(archive.index.passages_of([id])[id]) > 2
    for at in range(0, len(text) - 12, 6):
        assert id in ids(archive, '"' + " ".join(text[at : at + 12]) + '"', exact=True, limit=100)


@given(st.text("aB ß1-¬\n桥Ы\u0301", max_size=30))
def test_located_tokens_are_those_that_are_indexed(text):
    located = located_tokens(text)
    assert [token for token, _ in located] == tokens(fold(text))
    assert all(token in fold(text[slice(*span)]) for token, span in located)


@given(
    st.lists(
        st.sampled_from([*'()"-* ', " OR ", " NOT ", " NEAR/3 ", " AND ", "brig", "é", "~2", "/"]), max_size=9
    )
)
def test_any_query_parses_or_gets_a_message(pieces):
    with suppress(QueryError):
        assert parse("".join(pieces))


def test_misreadings_are_taken_listed_and_can_be_unticked(archive):
    found = archive.find("Lindquist")
    assert (
        {one.document for one in found.documents[:2]}
        == ids(archive, "Lindquist", exact=True)
        == {"plain", "hyphen"}
    )
    assert {one.spelling: one.documents for one in found.spellings} == {
        "lindquist": 2,
        "lindqnist": 1,
        "lindq uist": 1,
        "l i n d q u i s t": 1,
        "lindquistand": 1,
    }
    marked = {TEXTS[one.document][slice(*one.matches[0])] for one in found.documents}
    assert marked >= {"Lind-\nquist", "L i n d q u i s t", "Lindq uist"}
    fewer = archive.find("Lindquist", without=["Lindqnist"])
    assert fewer.total == 5 and [one.spelling for one in fewer.spellings if not one.taken] == ["lindqnist"]
    assert ids(archive, '"Marlow Hall"') == {"plain", "another"} and ids(archive, "李春") == {"chinese"}
    assert archive.find("Wilson").total == archive.find("Titanic").total == 0


@pytest.mark.parametrize("few", [2, 500])
def test_pages_in_order_of_date_hold_every_hit_once_and_counts_hold_for_all(archive, monkeypatch, few):
    monkeypatch.setattr("reticent.retrieval.finding.find._FEW", few)
    pages = [archive.find("Lindquist", sort="date", limit=4, offset=at) for at in (0, 4, 8, 10**12)]
    assert [one.citation.date for page in pages for one in page.documents] == [
        *map(str, range(1885, 1890)),
        None,
    ]
    assert (pages[2].total, pages[2].undated, pages[2].publications) == (6, 1, {"Courier": 3, "Post": 3})
    narrow = archive.find("Lindquist", filters=Filters("1888"))
    assert (narrow.total, narrow.years, narrow.undated) == (2, {"1888": 1, "1889": 1}, 1)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ('"Marlow Hall', "not closed"),
        ("(brig OR", "need words beside"),
        ("brig)", "do not pair"),
        ("NOT brig", "only takes"),
        ("*quist", "ends a word"),
        ("Lind*ist", "ends a word"),
        ('"a b c"~3', "two single words"),
        ("?!", "no words"),
        ("(" * 400 + "a" + ")" * 400, "deep"),
        ("a " * 40, "Shorten"),
    ],
)
def test_a_malformed_query_gets_a_plain_message(archive, query, message):
    with pytest.raises(UsageError, match=message):
        archive.find(query)


def test_a_withdrawn_document_is_in_no_count_or_spelling(archive, tmp_path):
    with Archive(shutil.copytree(archive.path, tmp_path / "copy"), WORDS_ALONE) as copy:
        copy.withdraw("misread")
        found = copy.find("Lindquist", without=["lindqnist"])
        assert found.total == 5 and "1889" not in found.years and "lindqnist" not in str(found)


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("SIĞIRLI", "Sığırlı"),
        ("Фомин", "Ѳоминъ"),
        ("Алексей", "Алексѣй"),
        ("مصطفي", "مصطفى"),
        ("علی", "علي"),
        ("ΟΔΟΣ", "ὁδός"),
    ],
)
def test_letters_that_are_written_in_two_ways_match_in_find_and_search(tmp_path, typed, printed):
    with Archive(tmp_path, WORDS_ALONE, create=True) as archive:
        archive.add([Document("other", "Nothing here."), Document("one", f"– {printed} –")])
        assert ids(archive, typed, exact=True) == {"one"} == {archive.search(typed, 1).passages[0].document}


def test_the_command_saves_the_whole_result_and_loads_no_model(archive, tmp_path):
    (config := tmp_path / "words.toml").write_text("retrieval.dense = false")
    for form in "csv", "json", "ris":
        done = faults.run(
            "find",
            archive.path,
            "Lindquist",
            "--limit",
            1,
            "--config",
            config,
            "--json",
            "--save",
            tmp_path / f"all.{form}",
        )
        printed = json.loads(done.stdout)
        assert (printed["total"], set(printed["documents"][0]["matches"][0])) == (6, {"start", "end"})
    assert len(list(csv.DictReader((tmp_path / "all.csv").open(encoding="utf-8-sig", newline="")))) == 6
    assert (
        len(json.loads((tmp_path / "all.json").read_text())["hits"])
        == (tmp_path / "all.ris").read_text().count("TY  -")
        == 6
    )
    script = (
        f"import sys, reticent; reticent.Archive({str(archive.path)!r}, {str(config)!r}).find('Lindquist');"
        "print({'torch', 'onnxruntime'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_a_mention_is_quoted_from_its_own_sentence_where_the_whole_name_stands(tmp_path):
    text = (
        f"Richard Crake was tried. {'He was hanged for it. ' * 20}Richard Lilley was tried. He was acquitted."
    )
    with Archive(tmp_path, WORDS_ALONE, create=True) as archive:
        archive.add([Document("column", text, "en")])
        [mention] = archive.find("Richard Lilley").documents
    assert mention.citation.quote == "Richard Lilley was tried. He was acquitted."


def test_output_is_utf8_whatever_the_locale(archive, tmp_path, monkeypatch):
    (config := tmp_path / "words.toml").write_text("retrieval.dense = false")
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    command = [sys.executable, "-m", "reticent", "find", archive.path, "李春", "--json", "--config", config]
    assert json.loads(subprocess.check_output(command).decode("utf-8"))["query"] == "李春"
