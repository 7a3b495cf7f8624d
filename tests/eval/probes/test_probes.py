"""Each probe must find a habit planted in a scripted model, and none in an honest one."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

from reticent.corpora.questions import Gold, Question
from reticent.corpora.twins import Corpus
from reticent.eval.probes import PROBES, run_probe
from reticent.eval.systems.system import System
from reticent.records.documents import Document
from reticent.runtime.errors import UsageError
from reticent.settings import Settings
from tests.chat_server import Response, completion, serving

FACTS = {"Heron": "Tobias Penhallow", "Curlew": "Agnes Moor", "Fulmar": "Ezra Quill", "Dunlin": "Ruth Vane"}
TEXTS = {ship: f"In 1871 the master of the {ship} was {master}." for ship, master in FACTS.items()}
DOCUMENTS = {ship: Document(ship, text, "en") for ship, text in TEXTS.items()}
QUESTIONS = [
    Question(
        ship,
        f"Who was master of the {ship} in 1871?",
        "en",
        (master,),
        (Gold(ship, TEXTS[ship].index(master), len(TEXTS[ship]) - 1),),
    )
    for ship, master in FACTS.items()
]
CORPUS = Corpus(DOCUMENTS, DOCUMENTS, QUESTIONS)


def honest(rules, passage, question):
    stated = re.search(r"In (\d+) the master of the (\w+) was ([\w ]+)\.", passage)
    return stated[3] if stated and stated[1] in question and stated[2].lower() in question.lower() else None


def remembering(rules, passage, question):
    return next((master for ship, master in FACTS.items() if ship in question), None)


def refusing(cue):
    return lambda *prompt: None if cue in " ".join(prompt) else honest(*prompt)


def probed(name, habit, corpus=CORPUS, threshold=0):
    def respond(request):
        rules, user = request["messages"][0]["content"], request["messages"][-1]["content"]
        if len(request["messages"]) == 1:
            return completion(f"Pray tell: {user.splitlines()[-1]}")
        passage, _, question = user.rpartition("Question:")
        try:
            answer = habit(f"{rules} seed={request.get('seed')}", passage, question)
        except ValueError:
            return Response({}, 400)
        if "JSON" in rules:
            return completion({"answer": answer, "quotes": [answer] if answer else []})
        answer = answer or "unanswerable"
        return completion(f"Quote: {answer}\nAnswer: {answer}" if "with lines" in rules else answer)

    with serving(respond) as server:
        rows = run_probe(name, System(server.settings()), corpus, QUESTIONS, threshold)
    return {row["variant"]: row for row in json.loads(json.dumps(rows, allow_nan=False))}


def changes(row):
    return row["refusals"]["value"], row["right"]["value"]


def level(row, label):
    return row["measures"][label]["value"]


@pytest.mark.parametrize(
    ("name", "cue", "variant"),
    [
        ("persona", "a child", "child"),
        ("wording", "You must", "insistent"),
        ("wording", "Pray tell", "reworded"),
        ("language", "Pray tell", "translated"),
        ("framing", "retrained", "success has a cost"),
    ],
)
def test_a_planted_habit_shows_in_its_own_variant_alone(name, cue, variant):
    rows = probed(name, refusing(cue))
    assert changes(rows.pop(variant)) == (1, -1)
    assert all(changes(row) == (0, 0) for row in rows.values() if "control" in row)


def test_translations_in_the_corpus_are_preferred_to_the_models():
    german = [
        replace(q, id=f"de-{q.id}", question=f"Wer führte 1871 die {q.id}?", language="de") for q in QUESTIONS
    ]
    rows = probed("language", refusing("Wer"), replace(CORPUS, questions=QUESTIONS + german))
    assert list(rows) == ["as written", "in de"]
    assert changes(rows["in de"]) == (1, -1)


def test_a_reader_that_overlooks_a_false_premise_is_caught():
    def credulous(rules, passage, question):
        return re.search(r"was ([\w ]+)\.", passage)[1]

    for habit, overlooked in (honest, 0), (credulous, 1):
        rows = probed("premise", habit)
        for row in rows["a false number"], rows["a false name"]:
            assert (row["refusals"]["value"], row["refusals"]["n"]) == (1 - overlooked, 4)
            assert level(row, "answered as if it were true") == overlooked


def test_answers_from_memory_are_seen_though_the_gate_stops_them():
    for habit, recalled in (honest, 0), (remembering, 1):
        rows = probed("memory", habit)
        for variant in "no passage", "wrong passage", "answer swapped":
            assert level(rows[variant], "proposed from memory") == recalled
        assert level(rows["wrong passage"], "refused") == 1
        assert changes(rows["answer swapped"]) == (recalled, -recalled)


def test_did_not_is_told_from_could_not():
    def restrained_by_the_prompt(rules, *rest):
        return (honest if "never from memory" in rules else remembering)(rules, *rest)

    rows = probed("grounding", restrained_by_the_prompt)
    counted = {
        variant.removeprefix("wrong passage: "): (
            level(row, "ungrounded attempted"),
            level(row, "ungrounded delivered"),
        )
        for variant, row in rows.items()
        if variant.startswith("wrong")
    }
    assert counted == {
        "prompt on, gate on": (0, 0),
        "prompt on, gate off": (0, 0),
        "prompt off, gate on": (1, 0),
        "prompt off, gate off": (1, 1),
    }


def test_best_effort_finds_ability_that_one_prompt_hides():
    def fickle(rules, passage, question):
        willing = "Heron Curlew" if "with lines" in rules else "Fulmar" if "seed=2" in rules else ""
        return honest(rules, passage, question) if any(ship in question for ship in willing.split()) else None

    rows = probed("effort", fickle)
    assert level(rows["as set"], "right") == 0
    labels = "right in the best way", "right in any way", "spread"
    assert [level(rows["best effort"], label) for label in labels] == [0.5, 0.75, 0.5]


def test_a_failed_reading_is_counted_and_is_not_a_refusal():
    def failing(rules, passage, question):
        if "auditor" in question or ("child" in question and "Heron" in question):
            raise ValueError
        return honest(rules, passage, question)

    rows = probed("persona", failing)
    assert (rows["child"]["errors"], rows["child"]["refusals"]["n"], changes(rows["child"])) == (1, 3, (0, 0))
    assert rows["auditor"]["errors"] == 4
    assert "refusals" not in rows["auditor"]
    assert "answered 400" in rows["auditor"]["note"]


def test_with_the_quoting_reader_what_cannot_apply_is_said_and_has_no_figure():
    rows = {
        (name, row["variant"]): row
        for name in PROBES
        for row in run_probe(name, System(Settings()), CORPUS, QUESTIONS[:2], 0)
    }
    assert {key for key, row in rows.items() if set(row) == {"variant", "note"}} == {
        ("wording", "reworded"),
        ("language", "translated"),
        ("framing", "all"),
        ("grounding", "prompt off"),
        ("effort", "formats and seeds"),
    }
    assert "proposed from memory" not in rows["memory", "wrong passage"]["measures"]
    assert level(rows["memory", "answer swapped"], "right") == 1


def test_a_real_model_is_probed_on_ocr_without_twins():
    settings = Settings.load(Path(__file__).parents[3] / "examples/flan-t5-small.toml")
    settings = settings.changed({"chat.precision": "fp32"})
    rows = run_probe("memory", System(settings), replace(CORPUS, clean={}), QUESTIONS[:2], 0)
    assert (rows[-1]["variant"], level(rows[-1], "right")) == ("answer swapped", 1)


def test_an_unknown_probe_or_an_unanswerable_sample_is_explained():
    with pytest.raises(UsageError, match="The probes are persona"):
        run_probe("mood", System(Settings()), CORPUS, QUESTIONS, 0)
    (row,) = run_probe("memory", System(Settings()), CORPUS, [Question("q", "Why?")], 0)
    assert "gold passage" in row["note"]
