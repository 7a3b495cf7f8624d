import json
import threading
from collections import Counter
from contextlib import contextmanager
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from runpy import run_path

import pandas
import pytest

import reticent
from reticent.corpora.layouts.question_files import load_questions
from reticent.corpora.questions import write_questions
from reticent.runtime.errors import InputError, ReticentError, UsageError
from tests import faults

EXAMPLE = Path(__file__).parents[3] / "examples" / "reader.py"
reader = run_path(str(EXAMPLE))["reader"]


def retriever(documents):
    def search(question, k):
        asked = question.lower().split()
        ranked = sorted(documents, key=lambda one: -sum(word in one["text"].lower() for word in asked))
        return [{"document": one["id"], "text": one["text"][:600]} for one in ranked[:k]]

    return search


def system(documents):
    search = retriever(documents)
    return lambda question: reader(question, [found["text"] for found in search(question, 5)])


def outcomes(run):
    return [(case["id"], case["cause"], case["arms"]) for case in run.cases]


def errors(run):
    return [case["arms"]["ocr"]["message"] for case in run.cases if case["outcome"] == "error"]


@pytest.fixture(scope="module")
def direct(files, tmp_path_factory):
    return reticent.evaluate(*files, tmp_path_factory.mktemp("direct"), reader=reader, retriever=retriever)


def test_a_function_is_measured_as_it_is(direct):
    assert direct.complete and direct.summary["threshold"]["value"] is None
    assert direct.summary["arms"]["ocr"]["yield"]["value"] > 0
    for case in direct.cases:
        if answer := case["arms"]["gold_clean"]["candidate"]:
            given = reader(case["question"], [case["passages"][0]["clean"]])
            assert (answer["answer"], answer["confidence"]) == (given["answer"], given["confidence"])


def test_the_command_takes_a_file_and_prints_only_its_json(files, tmp_path):
    (tmp_path / "mine.py").write_text(f"print('loading')\n{EXAMPLE.read_text()}")
    done = faults.run(*files.command(tmp_path / "run", "--reader", f"{tmp_path}/mine.py:reader", "--json"))
    assert done.returncode == 0 and json.loads(done.stdout)["arms"]["ocr"]["yield"]["value"] > 0


def test_a_whole_system_gets_four_arms_and_no_label(files, direct, run, tmp_path):
    seen = []

    def watched(documents):
        seen.extend(documents)
        return system(documents)

    whole = reticent.evaluate(*files, tmp_path, system=watched)
    assert list(whole.summary["arms"]) == ["ocr", "clean", "gold_ocr", "gold_clean"]
    assert whole.summary["arms"]["ocr"]["coverage"] == direct.summary["arms"]["ocr"]["coverage"]
    assert seen and not any({"answers", "evidence", "kind"} & document.keys() for document in seen)
    assert (
        reticent.compare(whole, run).measures["yield"]["second"]
        == run.summary["arms"]["ocr"]["yield"]["value"]
    )


def test_an_invented_answer_is_counted_as_ungrounded_and_a_bare_string_gets_no_curve(files, tmp_path):
    options = {"reader": lambda question, passages: "Gustave Eiffel", "retriever": retriever, "arms": ()}
    figures = reticent.evaluate(*files, tmp_path / "a", **options).summary["arms"]["ocr"]
    assert figures["ungrounded"]["value"] == figures["coverage"]["value"] == 1
    assert figures["yield_at_20"]["value"] is None
    with pytest.raises(UsageError, match="needs a confidence"):
        reticent.evaluate(*files, tmp_path / "b", min_confidence=0.5, **options)


def test_a_risk_is_certified_on_the_systems_own_scale(files, tmp_path):
    def scaled(question, passages):
        gold = next(one.answers for one in asked if one.question == question)
        return {"answer": gold[0], "confidence": 101} if gold else {"answer": "Nobody", "confidence": -3}

    asked = load_questions(files.questions)
    split = [replace(q, split="calibration" if at > 3 else "test") for at, q in enumerate(asked)]
    write_questions(file := tmp_path / "q.jsonl", split)
    options = {"reader": scaled, "retriever": retriever, "arms": (), "risk": 0.4}
    threshold = reticent.evaluate(*files[:2], file, tmp_path / "run", **options).summary["threshold"]
    assert threshold["source"] == "certified" and threshold["value"] in (101, -3)


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"reader": lambda question, passages: ["a", "b"]}, "Expected None, a string, or"),
        ({"reader": lambda question, passages: {"result": "a"}}, "answer: Field required"),
        ({"reader": lambda question, passages: {"answer": "a", "confidence": float("nan")}}, "finite"),
        ({"reader": lambda question, passages: 1 / 0}, "raised ZeroDivisionError"),
        ({"retriever": lambda documents: lambda q, k: "text"}, "Expected a list"),
        ({"retriever": lambda documents: lambda q, k: [{"document": "x", "text": "a"}]}, 'named "x"'),
        ({"retriever": lambda all: lambda q, k: [{"document": all[0]["id"], "text": "zzz"}]}, "is not in"),
        (
            {"retriever": lambda all: lambda q, k: [{"document": all[0]["id"], "start": 0, "end": 10**6}]},
            "within its",
        ),
    ],
)
def test_a_bad_reply_is_an_error_that_says_what_was_expected(files, tmp_path, parts, message):
    run = reticent.evaluate(*files, tmp_path, arms=(), **{"reader": reader, "retriever": retriever} | parts)
    assert not run.complete and len(errors(run)) == len(run.cases) and message in errors(run)[0]


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"reader": "nowhere.py:reader"}, "cannot be imported"),
        ({"reader": f"{EXAMPLE}:raeder"}, "Give file.py:name"),
        ({"reader": lambda question: None}, r"as reader\(question, passages\)"),
        ({"system": system, "reader": reader}, "Give it alone"),
        ({"system": system, "arms": ["placebo"]}, "view inside"),
        ({"system": lambda documents: None}, "must return a function"),
    ],
)
def test_a_wrong_target_is_refused(files, tmp_path, parts, message):
    with pytest.raises(ReticentError, match=message):
        reticent.evaluate(*files, tmp_path, **parts)


def test_an_edited_reader_resumes_no_stale_run(files, tmp_path):
    file, options = tmp_path / "mine.py", {"retriever": retriever, "arms": ()}
    file.write_text("def read(question, passages): return 'one'")
    reticent.evaluate(*files, tmp_path / "run", reader=f"{file}:read", **options)
    file.write_text("def read(question, passages): return 'two'")
    with pytest.raises(UsageError, match="differs in its reader"):
        reticent.evaluate(*files, tmp_path / "run", reader=f"{file}:read", **options)


@contextmanager
def serving(handle):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            status, reply = handle(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/read"
        server.shutdown()


def test_an_address_is_retried_and_never_called_more_than_it_may_be(files, direct, tmp_path):
    lock, calls, together = threading.Lock(), Counter(), threading.Barrier(3)

    def handle(request):
        with lock:
            calls.update(all=1, now=1)
            calls["most"], number = max(calls["most"], calls["now"]), calls["all"]
        if number <= 3:
            together.wait(60)
        with lock:
            calls["now"] -= 1
        return (503, None) if number <= 3 else (200, reader(**request))

    with serving(handle) as address:
        served = reticent.evaluate(*files, tmp_path, reader=address, retriever=retriever, concurrency=3)
    assert outcomes(served) == outcomes(direct) and calls["most"] == 3


@pytest.fixture(scope="module")
def replies(files, tmp_path_factory):
    file = tmp_path_factory.mktemp("batch") / "requests.jsonl"
    count = reticent.write_requests(*files, file, retriever=retriever)
    requests = [json.loads(line) for line in file.read_text("utf-8").splitlines()]
    assert count == len({json.dumps([one["question"], one["passages"]]) for one in requests}) == len(requests)
    return [
        {"id": one["id"]} | (reader(one["question"], one["passages"]) or {"answer": None}) for one in requests
    ]


def finished(files, folder, rows):
    (file := folder / "replies.jsonl").write_text("\n".join(map(json.dumps, rows)), "utf-8")
    return reticent.evaluate(*files, folder / "run", retriever=retriever, replies=file)


def test_missing_replies_are_errors_by_id_until_they_are_given(files, direct, replies, tmp_path):
    assert replies[0]["id"] in errors(finished(files, tmp_path, replies[1:]))[0]
    assert outcomes(finished(files, tmp_path, replies[::-1])) == outcomes(direct)


def test_two_different_replies_to_one_request_are_refused(files, replies, tmp_path):
    with pytest.raises(InputError, match="second, different reply"):
        finished(files, tmp_path, [*replies, replies[0] | {"answer": "another"}])


def test_replies_may_come_from_a_spreadsheet(files, direct, replies, tmp_path):
    table = pandas.DataFrame(replies).drop(columns="quotes").rename(columns=str.title)
    table.to_csv(file := tmp_path / "replies.csv", sep=";", decimal=",", index=False)
    run = reticent.evaluate(*files, tmp_path / "run", retriever=retriever, replies=file)
    confidences = [[case["scores"]["ocr"]["confidence"] for case in one.cases] for one in (run, direct)]
    assert confidences[0] == confidences[1]


def test_a_dry_run_calls_nothing_and_counts_no_fewer_calls_than_are_made(files, replies):
    plan = reticent.plan_evaluation(*files, reader=lambda question, passages: 1 / 0, retriever=retriever)
    assert len(replies) <= plan["calls"] <= 9 * plan["questions"] and plan["tokens"] > plan["calls"]
    assert plan["seconds"] < plan["calls"] / 10


def test_outside_parts_are_a_dimension_of_a_sweep_and_of_a_curve(files, direct, tmp_path):
    (grid := tmp_path / "grid.toml").write_text(
        f"ocr = '{files.ocr}'\nclean = '{files.clean}'\nquestions = '{files.questions}'\n"
        "task = 'ask'\ntimed = 0\n"
        f"[settings]\nretriever = '{__name__}:retriever'\n[grid]\nreader = ['reticent', '{EXAMPLE}:reader']"
    )
    own, outside = reticent.sweep(grid, tmp_path / "sweep").results["yield"]
    assert own > 0 and outside == pytest.approx(direct.summary["arms"]["ocr"]["yield"]["value"])
    curve = reticent.noise_curve(
        files.clean, files.questions, tmp_path / "curve", rates=[0, 0.4], system=system
    )
    clean, noisy = curve[curve["measure"] == "yield"]["value"]
    assert clean > noisy
    assert "On text with simulated noise" in (tmp_path / "curve/simulated-0.4/report.html").read_text("utf-8")
