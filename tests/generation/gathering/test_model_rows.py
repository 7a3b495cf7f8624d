"""Gathering with a language model, through the real client and a scripted server."""

import json

import pytest
from typer.testing import CliRunner

from reticent import Archive
from reticent.cli.main import build
from reticent.runtime.errors import ModelError
from tests.chat_server import Response, completion, serving

LIST = "Which steamers arrived at Kelmouth?"


def item(answer, *quotes, confidence=0.9):
    return {
        "quotes": [{"passage": 1, "text": one} for one in quotes],
        "answer": answer,
        "confidence": confidence,
    }


def listing(*items):
    return completion({"items": items}, prompt_tokens=5000)


def gathered(gazette, *script, tokens=None):
    with serving(*script) as server:
        settings = server.settings(retries=0).changed({"reading.tokens": tokens})
        with Archive(gazette, settings) as archive:
            return archive.gather(LIST), server.requests


def test_each_item_is_a_row_in_order_of_date_and_quotes_its_sentence(gazette):
    items = [item("Petrel", "the Petrel, from Cork"), item("Albatross", "the Albatross, from Bergen")]
    found, [request] = gathered(gazette, listing(*items, item("Petrel", "steamer Petrel reached")))
    assert [(row.answer, row.citations[0].document, row.group) for row in found.items] == [
        ("Petrel", "earlier", 1),
        ("Albatross", "arrivals", None),
        ("Petrel", "arrivals", 1),
    ]
    assert found.items[1].citations[0].quote.startswith("The following steamers arrived")
    assert "<b>" not in request["messages"][1]["content"]


def test_an_invented_item_or_one_from_two_stories_is_rejected_and_counted(gazette):
    invented = item("Titanic", "the Titanic, from Belfast"), item("Titanic", "the Petrel, from Cork")
    joined = item("Zanthippe", "The Zanthippe was launched", "arrived at Kelmouth yesterday")
    found, _ = gathered(gazette, listing(*invented, joined))
    assert (found.items, found.rejected) == ((), 3)


def test_an_item_without_an_answer_is_counted_as_rejected(gazette):
    found, _ = gathered(gazette, listing(item(None, "the Petrel, from Cork")))
    assert (found.items, found.rejected) == ((), 1)


def test_no_item_is_lost_if_a_reply_has_several_lists(gazette):
    lists = [item("Petrel", "the Petrel, from Cork")], [item("Albatross", "the Albatross")], []
    reply = "\n".join(json.dumps({"items": one}) for one in lists)
    found, _ = gathered(gazette, completion(reply, prompt_tokens=5000))
    assert [row.answer for row in found.items] == ["Albatross", "Petrel"]


def test_a_model_that_cannot_list_is_not_asked_and_the_user_is_told(gazette, archive, caplog):
    with serving(listing()) as server, Archive(gazette, server.settings(format="short")) as short:
        assert short.gather(LIST) == archive.gather(LIST) and not server.requests
    assert "cannot write a list" in caplog.text


def test_a_doubtful_item_is_only_a_marked_passage(gazette):
    found, _ = gathered(gazette, listing(item("Cormorant", "the Cormorant, from Bilbao", confidence=0.3)))
    [row] = found.items
    assert row.answer is None and ("Cormorant", True) in row.parts(row.citations[0])


def test_it_reads_on_while_stories_add_something_and_counts_what_it_left(gazette):
    idle, requests = gathered(gazette, listing(), tokens=130)
    assert (len(requests), idle.stopped, idle.read + idle.left) == (3, "nothing_new", 9)
    _, more = gathered(gazette, listing(item("Petrel", "Petrel")), listing(), tokens=130)
    assert len(more) == 4


def test_a_round_that_is_too_long_for_the_model_is_sent_in_halves(gazette):
    _, [whole, *halves] = gathered(gazette, Response("maximum context length exceeded", 400), listing())
    counts = [one["messages"][1]["content"].count("</passage>") for one in (whole, *halves)]
    assert counts == [9, 4, 5]


@pytest.mark.parametrize(
    "failure",
    [
        Response("down", 500),
        completion("I found three steamers.", prompt_tokens=5000),
        completion({"items": None}, prompt_tokens=5000),
        listing("Petrel"),
        completion('{"items": []}\n{"items": [{"answer": "Petrel", ', prompt_tokens=5000),
    ],
)
def test_a_failure_in_any_round_is_an_error_and_no_short_list(gazette, failure):
    with pytest.raises(ModelError):
        gathered(gazette, listing(item("Petrel", "Petrel")), failure, tokens=130)


def test_the_terminal_reports_a_failure_without_items(gazette):
    with serving(Response("no such model", 404)) as server:
        arguments = ["gather", str(gazette), LIST, "--json", "--url", server.url, "--model", "mock"]
        result = CliRunner().invoke(build(), arguments)
    row = json.loads(result.stdout)
    assert (result.exit_code, row["status"], "items" in row) == (1, "error", False)
