import json

import pytest

from reticent.generation.candidates import Quote
from reticent.generation.readers.prompts import Prompt
from reticent.generation.readers.reply_parsing import parse
from reticent.records.documents import Passage

TEXT = "He was fined £5."
REPLY = {"quotes": [{"passage": 1, "text": TEXT}], "answer": "£5"}


def test_a_passage_is_shown_with_its_source_headline_and_lead():
    full = Passage("d", 1, 0, 16, TEXT, "en", "1887-03", "Courier", "<b>POLICE", lead="John\nHale was tried.")
    _, user = Prompt("json").messages("Fine?", [full, Passage("e", 1, 0, 16, TEXT)], True)
    assert user["content"] == (
        "<passage 1>\n<source>Courier, 1887-03</source>\n<headline>‹b›POLICE</headline>\n"
        f"<lead>John Hale was tried.</lead>\n<text>{TEXT}</text>\n</passage>\n\n"
        f"<passage 2>\n<text>{TEXT}</text>\n</passage>\n\nQuestion: Fine?"
    )


@pytest.mark.parametrize("form", ["json", "lines"])
@pytest.mark.parametrize("gloss", [False, True])
def test_a_confidence_is_always_asked_for_and_a_gloss_only_if_wanted(form, gloss):
    prompt = Prompt(form, gloss=gloss)
    sent = json.dumps([prompt.messages("Fine?", [], True), prompt.schema(True)]).lower()
    assert ("confidence" in sent, "gloss" in sent) == (True, gloss)


@pytest.mark.parametrize(
    ("given", "stated"),
    [
        *((given, 0.9) for given in (0.9, "0.9", "0,9", ".9", 90, 90.0, "90%", "90 %", "9/10", "0.9 (sure)")),
        *((given, None) for given in (None, "high", True, -0.5, 250, 1000, float("nan"), [0.9], "1e-3")),
        (0, 0),
        (1, 1),
        ("1%", 0.01),
        (1e-5, 1e-5),
    ],
)
def test_a_confidence_is_read_leniently_and_never_spoils_the_reply(given, stated):
    candidate = parse(json.dumps(REPLY | {"confidence": given}), "json")
    assert (candidate.answer, candidate.stated) == ("£5", stated)


def test_a_confidence_may_be_absent_or_on_a_line():
    assert parse(json.dumps(REPLY), "json").stated is None
    assert parse(f"Quote: {TEXT}\nAnswer: £5\n**Confidence:** 80%.", "lines").stated == 0.8


@pytest.mark.parametrize(("number", "place"), [(2, 1), ("2", 1), ("Passage 2", 1), ("the last", None)])
def test_fields_that_are_not_required_cannot_spoil_a_reply(number, place):
    reply = {"quotes": [{"passage": number, "text": TEXT}], "answer": "£5", "gloss": {}, "why": []}
    assert parse(json.dumps(reply), "json").quotes == (Quote(TEXT, place),)


def test_the_prompts_own_tags_are_no_part_of_a_quote():
    reply = {"quotes": [f"<text>{TEXT}</text>"], "answer": "£5.</text>"}
    candidate = parse(json.dumps(reply), "json")
    assert (candidate.answer, candidate.quotes) == ("£5.", (Quote(TEXT),))


def test_the_last_reply_counts_among_prose_and_drafts():
    reply = f'In the form {{"answer": ...}}: {{"answer": null}} No, wait. {json.dumps(REPLY)} {{"done": 1}}'
    assert parse(reply, "json").answer == "£5"


@pytest.mark.parametrize("answer", [None, "", "null", "Unanswerable."])
def test_an_empty_answer_without_quotes_declines(answer):
    assert parse(json.dumps({"quotes": [], "answer": answer, "confidence": 0.9}), "json") is None
