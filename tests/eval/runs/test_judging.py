"""Scripted systems that answer in prose, on eight tiny documents that are given in memory."""

import json
import random
import shutil
from pathlib import Path

import pandas
import pytest

import reticent
from reticent.eval.runs.run_folder import save_run
from reticent.runtime.errors import InputError, ModelError, UsageError
from tests import chat_server, faults

NAMES = "Abbot", "Baird", "Crane", "Drury", "Eames", "Frost", "Gould", "Hurst"
CLEAN = {f"d{at}": f"Ship {at} sailed in May. It was commanded by {name}." for at, name in enumerate(NAMES)}
OCR = CLEAN | {id: CLEAN[id].replace(name, "%%%%%") for id, name in (("d0", "Abbot"), ("d1", "Baird"))}
QUESTIONS = [
    {"id": f"q{at}", "question": f"Who led ship {at}?", "answer": name, "document": f"d{at}"}
    for at, name in enumerate(NAMES)
]


def retriever(documents):
    return lambda question, k: [
        {"document": one["id"], "text": one["text"]}
        for one in documents
        if f" {question[-2]} " in one["text"]
    ]


def reader(question, passages):
    name = passages[0].split()[-1][:-1] if passages else ""
    if not name.isalpha():
        return "Sorry, the passage does not say who it was."
    said = {"Crane": "It was Smith, not Crane.", "Drury": "The man from the lane."}
    answer = said.get(name, f"Its captain was {name} [1].")
    return {"answer": answer, "confidence": len(answer), "quotes": [f"commanded by {name}"], "cost": {0.1}}


def system(documents):
    search = retriever(documents)
    return lambda question: reader(question, [found["text"] for found in search(question, 1)])


def lenient(question, reply, answers):
    return "Refused." if "Sorry" in reply else "right"


def outcomes(run):
    return [case["outcome"] for case in run.cases]


def figure(run, measure, arm="ocr"):
    return run.summary["arms"][arm][measure]["value"]


@pytest.fixture(scope="module")
def prose(tmp_path_factory):
    questions = pandas.DataFrame(QUESTIONS)
    return reticent.evaluate(OCR, CLEAN, questions, tmp_path_factory.mktemp("prose"), system=system)


@pytest.fixture
def copy(prose, tmp_path):
    return shutil.copytree(prose.folder, tmp_path / "copy")


@pytest.fixture
def quickly(monkeypatch):
    """Draws no figures, which take most of a small run's time."""
    monkeypatch.setattr(reticent.Evaluation, "figures", lambda self: {})


def test_prose_is_judged_by_what_it_says_and_keeps_its_quotes_and_fields(prose):
    assert outcomes(prose) == ["refused", "refused", "wrong", "wrong", *["right"] * 4]
    assert [case["cause"] for case in prose.cases[:4]] == ["source", "source", "model", "model"]
    assert [figure(prose, name) for name in ("coverage", "ungrounded", "real_quotes")] == [0.75, 0, 1]
    refusal, answer = (prose.cases[at]["arms"]["ocr"] for at in (0, 7))
    assert (refusal["status"], refusal["answer"], refusal["reason"]) == ("refused", None, "reader_declined")
    assert (answer["citations"][0]["quote"], answer["start"]) == ("commanded by Hurst", None)
    assert prose.cases[7]["scores"]["ocr"]["fields"] == {"cost": "{0.1}"}
    assert prose.summary["judge"]["message"] == "Judge: default." and prose.summary["judge"]["replies"] == 10
    assert prose.manifest["data"]["ocr"]["name"] == "ocr in memory.jsonl"


def test_a_run_says_how_many_replies_the_judge_was_unsure_of(tmp_path, quickly):
    asked = [{"question": "What did ship 0 do?", "answer": "sailed", "document": "d0"}]
    run = reticent.evaluate(CLEAN, None, asked, tmp_path, system=lambda _: lambda question: "It put to sea.")
    assert "unsure of 1 of 1" in run.report.read_text("utf-8") and list(run.tables["replies"]["unsure"]) == [
        True
    ]


def test_data_in_memory_that_is_no_table_is_refused(tmp_path):
    with pytest.raises(UsageError, match="`ocr` cannot be read"):
        reticent.evaluate(list(OCR.values()), None, QUESTIONS, tmp_path, system=system)


def test_rescoring_equals_judging_at_once_and_can_be_undone(prose, copy, tmp_path, quickly):
    at_once = reticent.evaluate(OCR, CLEAN, QUESTIONS, tmp_path / "run", system=system, judge=lenient)
    later = reticent.rescore(copy, judge=lenient)
    assert later.cases == at_once.cases and later.summary["arms"] == at_once.summary["arms"]
    assert reticent.Evaluation.open(copy).manifest["judge"] == "lenient" and figure(later, "risk") == 0
    assert later.summary["judge"]["agreement"]["changes"][0]["from"] == "wrong"
    assert "different judges" in " ".join(reticent.compare(prose, later).notes)
    with pytest.raises(UsageError, match="was scored by lenient"):
        reticent.evaluate(OCR, CLEAN, QUESTIONS, tmp_path / "run", system=system)
    assert figure(reticent.rescore(copy, judge=lambda *_: "wrong"), "coverage") == 1
    assert figure(reticent.rescore(copy, judge=lambda *_: "refused"), "coverage") == 0
    assert reticent.rescore(copy).cases == prose.cases


def test_peoples_verdicts_overrule_the_judge_in_every_arm(prose, copy, tmp_path):
    table = pandas.read_csv(copy / "tables" / "replies.csv")
    table.assign(verdict=["right" if "lane" in one else "" for one in table["reply"]]).to_csv(
        tmp_path / "v.csv"
    )
    done = faults.run("rescore", copy, "--verdicts", tmp_path / "v.csv", "--out", tmp_path / "new", "--json")
    printed = json.loads(done.stdout)
    assert printed["judge"]["agreement"]["share"] == 0 and printed["arms"]["clean"]["yield"]["value"] == 7 / 8
    assert reticent.Evaluation.open(copy).cases == prose.cases


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("q9,right,", 'row 2: the run has no such reply to "q9"'),
        ("q3,right,Another reply", "no such reply"),
        ("q3,yes,", 'Expected "right"'),
        ("q3,right,\nq3,wrong,", "second, different verdict"),
        ("q3,,", "holds no verdict"),
    ],
)
def test_a_bad_file_of_verdicts_changes_nothing(prose, copy, tmp_path, rows, message):
    (tmp_path / "v.csv").write_text(f"id,verdict,reply\n{rows}\n")
    with pytest.raises(InputError, match=message):
        reticent.rescore(copy, verdicts=tmp_path / "v.csv")
    assert reticent.Evaluation.open(copy).cases == prose.cases


def test_a_chat_model_judges_each_reply_once_and_its_failure_is_no_verdict(prose, copy, quickly):
    def answering(request):
        case = json.loads(request["messages"][-1]["content"])
        return chat_server.completion(lenient(case["question"], case["reply"], case["gold_answers"]))

    with chat_server.serving(chat_server.completion("Not right, or is it?"), answering) as server:
        with pytest.raises(ModelError, match="The judge chat model mock failed"):
            reticent.rescore(copy, judge="chat", settings=server.settings())
        assert reticent.Evaluation.open(copy).cases == prose.cases
        assert figure(reticent.rescore(copy, judge="chat", settings=server.settings()), "yield") == 0.75
    assert len(server.requests) == 1 + 10
    with pytest.raises(UsageError, match="needs a model"):
        reticent.rescore(copy, judge="chat")


@pytest.mark.parametrize("name", ["run-1", "run-2"])
def test_a_run_of_an_earlier_release_makes_its_report_and_can_be_rescored(tmp_path, name, quickly):
    stored = reticent.Evaluation.open(Path(__file__).parents[2] / "fixtures" / name)
    assert "Cases" in save_run(tmp_path, stored.cases, stored.summary, stored.manifest).report.read_text(
        "utf-8"
    )
    again = reticent.rescore(tmp_path)
    assert [case["cause"] for case in again.cases] == [case["cause"] for case in stored.cases]
    assert outcomes(again) == outcomes(stored) and figure(again, "denied_though_shown") is None


def test_contexts_tell_the_retrievers_faults_from_the_models(tmp_path, quickly):
    def whole(documents):
        def ask(question):
            alone, at = len(documents) == 1, int(question[-2])
            text = documents[0 if alone else 7 if at == 4 else at]["text"]
            answer = "Nobody" if at == 5 and not alone else text.split()[-1]
            return {"answer": answer, "contexts": [text.upper()[2:]], "quotes": ["sailed in June"]}

        return ask

    run = reticent.evaluate(CLEAN, CLEAN, QUESTIONS, tmp_path, system=whole)
    assert [(case["cause"], case["stage"]) for case in run.cases[4:6]] == [
        ("retriever", None),
        ("model", "distraction"),
    ]
    assert [figure(run, name) for name in ("shown_hit", "real_quotes", "yield")] == [7 / 8, 0, 6 / 8]


def test_a_reader_that_cannot_be_forced_is_not_blamed_for_declining(tmp_path, quickly):
    options = {"reader": lambda *_: "I do not know.", "retriever": retriever, "probes": "wording"}
    run = reticent.evaluate(OCR, CLEAN, QUESTIONS, tmp_path, **options)
    assert run.summary["probes"]["wording"][0]["measures"]["refused"]["value"] == 1
    assert {(case["cause"], case["stage"]) for case in run.cases} == {("undetermined", "declined")}


def test_chance_is_not_a_cause(tmp_path, quickly):
    seeds = set()

    def guessing(question, passages, seed=None):
        seeds.add(seed)
        lucky = random.Random(f"{seed}{question}{passages}").random() < 0.5
        return NAMES[int(question[-2])] if lucky else "Nobody"

    def run(name, ocr, **options):
        def wide(documents):
            return lambda question, k: [{"document": one["id"], "text": one["text"]} for one in documents[:3]]

        parts = {"reader": guessing, "retriever": wide}
        return reticent.evaluate(ocr, CLEAN, QUESTIONS, tmp_path / name, **parts, **options)

    broken = run("lines", {id: text.replace(" in ", "\nin ") for id, text in CLEAN.items()})
    assert "layout" in [case["stage"] for case in broken.cases] and seeds == {None}
    repeated = run("noise", {id: text.replace("May", "Mav") for id, text in CLEAN.items()}, repeats=4, seed=1)
    assert seeds == {None, 1, 2, 3, 4} and "first of 4 repeats" in repeated.finding
    assert {case["cause"] for one in (broken, repeated) for case in one.cases}.isdisjoint({"source"})
    spread = repeated.summary["repeats"]["arms"]["ocr"]["yield"]
    assert spread["low"] < spread["value"] < spread["high"] and "4 repeats" in repeated.markdown("repeats")
    assert reticent.rescore(repeated).cases == repeated.cases


def test_a_cause_that_holds_in_every_repeat_is_named(prose, tmp_path, quickly):
    run = reticent.evaluate(OCR, CLEAN, QUESTIONS, tmp_path, system=system, repeats=2)
    assert [case["cause"] for case in run.cases] == [case["cause"] for case in prose.cases]


def test_a_batch_goes_to_and_from_openais_format(prose, tmp_path, quickly):
    data, file, options = (
        (OCR, CLEAN, QUESTIONS),
        tmp_path / "b.jsonl",
        {"retriever": retriever, "arms": "clean"},
    )
    assert reticent.write_requests(*data, file, **options) == 8 + 2
    plain = [json.loads(line) for line in file.read_text().splitlines()]
    assert [(one["question_id"], one["arms"]) for one in plain[3:5]] == [
        ("q1", ["clean"]),
        ("q2", ["ocr", "clean"]),
    ]
    reticent.write_requests(*data, file, openai="some-model", **options)
    rows = []
    for line, call in zip(map(json.loads, file.read_text().splitlines()), plain, strict=True):
        assert (
            line["body"]["model"] == "some-model"
            and call["passages"][0] in line["body"]["messages"][1]["content"]
        )
        said = reader(call["question"], call["passages"])
        text = said if isinstance(said, str) else f"```json\n{json.dumps(said | {'cost': 0})}\n```"
        body = chat_server.completion(text, "length" if "Hurst" in text else "stop").body
        rows.append({"id": "x", "custom_id": line["custom_id"], "response": {"body": body}, "error": None})
    rows[-2] |= {"response": None, "error": {"code": "batch_expired"}}
    file.write_text("\n".join(map(json.dumps, rows)))
    run = reticent.evaluate(*data, tmp_path / "run", replies=file, **options)
    assert outcomes(run) == [*outcomes(prose)[:6], "error", "error"]
    assert "batch_expired" in run.cases[6]["arms"]["ocr"]["message"]


def test_causes_count_only_what_has_a_twin(tmp_path, quickly):
    run = reticent.evaluate(OCR, {"d0": CLEAN["d0"], "d1": CLEAN["d1"]}, QUESTIONS, tmp_path, system=system)
    assert "| source | 2 | 2 | 1.00" in run.markdown("causes") and "cannot be traced: 6" in run.markdown()
    assert "6 of 8 documents have no clean twin" in run.summary["warnings"][0]


@pytest.fixture
def grid(tmp_path):
    for name, texts in ("ocr", OCR), ("clean", CLEAN):
        lines = (json.dumps({"id": id, "text": text}) for id, text in texts.items())
        (tmp_path / f"{name}.jsonl").write_text("\n".join(lines))
    (tmp_path / "q.jsonl").write_text("\n".join(map(json.dumps, QUESTIONS)))
    (tmp_path / "down.py").write_text("def system(documents): return lambda question: 1 / 0")

    def swept(more):
        head = "ocr = 'ocr.jsonl'\nclean = 'clean.jsonl'\nquestions = 'q.jsonl'\ntask = 'ask'\ntimed = 0\n"
        (tmp_path / "grid.toml").write_text(head + more)
        return reticent.sweep(tmp_path / "grid.toml", tmp_path / "sweep")

    return swept


def test_evaluate_compare_and_sweep_give_the_same_difference(prose, grid):
    swept = grid(f"[settings]\nsystem = '{__name__}:system'\n[variants]\ntwins = {{ text = 'clean' }}")
    compared = reticent.compare(prose, f"{prose.folder}:clean")
    for measure in "yield", "risk":
        row = swept.differences.set_index("measure").rename(columns={"difference": "value"}).loc[measure]
        for name, expected in prose.summary["changes"]["clean"][measure].items():
            assert row[name] == compared.measures[measure]["difference"][name] == pytest.approx(expected)
    assert f"system = {__name__}:system; clean text" in (swept.folder / "report.html").read_text("utf-8")


def test_a_sweep_whose_baseline_failed_names_no_winner(grid):
    swept = grid(
        f"limit = 5\njudge = '{__name__}:lenient'\n[settings]\nsystem = 'down.py:system'\n"
        f"[variants]\nup = {{ system = '{__name__}:system' }}"
    )
    assert "no cell is compared or named the best" in swept.finding and swept.results["risk"][1] == 0
    assert "Intervals and verdicts need 6" in swept.warnings[0]


def test_any_number_of_systems_give_one_table_and_one_figure(prose, tmp_path):
    names = [f"a long name that differs only at its very end, by the number {at}" for at in range(3)]
    compared = reticent.compare(prose, (prose, "clean"), (prose, "gold_ocr"), names=names)
    compared.save(tmp_path)
    assert [" ".join(one.get_text().split()) for one in compared.figure().legends[0].get_texts()] == names
    assert len((tmp_path / "comparison.md").read_text("utf-8").splitlines()) == 4 + 3
    assert json.loads(json.dumps(compared.to_json()))["systems"][names[1]] == prose.summary["arms"]["clean"]
