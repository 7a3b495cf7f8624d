import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from reticent import Answer, Archive, Document, Settings
from reticent.cli.display import show_answer
from reticent.cli.main import build
from reticent.generation.candidates import Score
from reticent.generation.disputed_answers import with_disputes
from reticent.records.documents import Dispute
from reticent.runtime.errors import UsageError
from reticent.text.disputed_words import disputed_words
from tests.chat_server import proposal, serving

TEXT = (
    "The new iron bridge over the Lauter was opened on Monday. The bridge was built by Konrad Felsenegger, "
    "and cost 86,000 marks. A band played until the evening."
)
BUILDER, COST = "Who built the bridge over the Lauter?", "How much did the bridge over the Lauter cost?"


def bridge(*disputes):
    placed = (Dispute(TEXT.index(word), TEXT.index(word) + len(word), *rest) for word, *rest in disputes)
    return Document("bridge", TEXT, "en", disputes=tuple(sorted(placed)))


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    with Archive(tmp_path_factory.mktemp("plain"), create=True) as archive:
        archive.add([bridge()])
        yield archive


@pytest.fixture
def archive(tmp_path):
    with Archive(tmp_path / "archive", create=True) as archive:
        archive.add(
            [bridge(("Felsenegger", "Felfenegger", 0.01), ("86,000", "36,000", 0.5), ("iron", "ivon"))]
        )
        yield archive


@pytest.mark.parametrize(
    ("word", "other", "matters"),
    [
        ("Konrad", "Conrad", True),
        ("86,000", "", True),
        ("band", "Baud", True),
        ("new", "nine", True),
        ("iron", "ivon", False),
        ("The", "Tbe", False),
        ("Lauter", "Läuter", False),
    ],
)
def test_only_a_dispute_about_a_name_or_number_is_shown(word, other, matters):
    assert [one.text for one in disputed_words(bridge((word, other)))] == [word] * matters


def test_a_slight_dispute_is_marked_and_lowers_the_confidence_a_little(archive, plain, capsys):
    answer = archive.ask(BUILDER)
    assert 0.8 * plain.ask(BUILDER).confidence < answer.confidence < plain.ask(BUILDER).confidence
    name, number = answer.to_json()["citations"][0]["disputes"]
    assert (TEXT[name["start"] : name["end"]], name["other"]) == ("Felsenegger", "Felfenegger")
    assert name["link"] == f"/quote?document=bridge&version=1&start={name['start']}&end={name['end']}"
    assert number["other"] == "36,000"
    assert Answer.from_json(json.loads(json.dumps(answer.to_json(candidate=True)))) == answer
    show_answer(answer)
    said = capsys.readouterr().out
    assert "“Felfenegger”" in said and name["link"] in said and "36,000" not in said


def test_a_serious_dispute_withholds_the_answer_and_names_both_readings(archive, plain):
    answer = archive.ask(COST)
    assert plain.ask(COST).status == "answered"
    assert (
        answer.reason == "unreadable_evidence"
        and "“86,000”" in answer.message
        and "“36,000”" in answer.message
    )
    assert "36,000" in [word.other for word in answer.possible.disputes]
    assert "86,000" in archive.ask(COST, min_confidence=0).answer


def test_a_dispute_lowers_a_language_models_confidence_too(archive):
    with serving(proposal("86,000 marks", "cost 86,000 marks")) as server:
        with Archive(archive.path, server.settings()) as asked:
            answer = asked.ask(COST, min_confidence=0.7)
        assert "36,000" not in json.dumps(server.requests)
    assert answer.reason == "unreadable_evidence" and "“36,000”" in answer.message


def test_a_slight_dispute_is_not_blamed_for_the_readers_own_doubt():
    [word] = disputed_words(bridge(("Konrad", "Conrad", 0.01)))
    assert with_disputes(Score(0.4), [word]).doubt == "low_confidence"
    assert with_disputes(Score(0.4), [replace(word, doubt=0.5)]).doubt == "unreadable_evidence"
    assert with_disputes(Score(0.99), [word]).doubt == "unreadable_evidence"
    assert with_disputes(Score(0.4, "conflicting_evidence"), [word]).doubt == "conflicting_evidence"


def test_a_link_starts_with_the_public_address(archive):
    with Archive(archive.path, Settings().changed({"server.public_url": "https://example.org/a"})) as public:
        assert public.ask(COST).possible.disputes[0].link.startswith("https://example.org/a/quote?")


def test_staff_list_and_settle_disputes_from_the_command_line(archive, plain):
    def run(*arguments):
        command, *rest = map(str, arguments)
        return CliRunner().invoke(build(), [command, str(archive.path), *rest], catch_exceptions=False).stdout

    number, name = map(json.loads, run("disputes", "--json").splitlines())
    with pytest.raises(UsageError, match="if both are wrong"):
        run("settle", "bridge", number["start"], "56,000")
    run("settle", "bridge", name["start"], "Felsenegger")
    assert archive.ask(BUILDER).confidence == plain.ask(BUILDER).confidence
    run("settle", "bridge", number["start"], "36,000")
    assert "36,000" in archive.ask(COST).answer and "numbers: 0." in run("disputes")
    with pytest.raises(UsageError, match="no dispute"):
        run("settle", "bridge", number["start"], "86,000")
    archive.withdraw("bridge")
    with pytest.raises(UsageError, match="withdrawn"):
        run("disputes", "bridge")
