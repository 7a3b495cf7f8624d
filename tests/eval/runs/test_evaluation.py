import json
import shutil
from dataclasses import replace
from pathlib import Path

import pandas
import pytest

from reticent.corpora.layouts.question_files import load_questions
from reticent.corpora.questions import write_questions
from reticent.corpora.twins import load_corpus
from reticent.corpora.working import working_archive
from reticent.eval.arms.table import ARMS
from reticent.eval.runs.comparison import compare
from reticent.eval.runs.curve import noise_curve
from reticent.eval.runs.evaluation import Evaluation, evaluate
from reticent.eval.systems.system import System
from reticent.records.answers import Answer
from reticent.runtime.errors import InputError, ModelError, UsageError
from reticent.settings import Settings

FIXTURE = Path(__file__).parents[2] / "fixtures" / "run-1"


def test_the_ocr_arm_is_the_deployed_system(files, run):
    with working_archive(load_corpus(*files).ocr.values(), Settings()) as archive:
        for case in run.cases:
            asked = archive.ask(case["question"], id=case["id"])
            assert Answer.from_json(case["arms"]["ocr"]) == replace(
                asked, searched=None, subject=None, mentions=None, further=()
            )


def test_every_arm_quotes_the_text_that_it_read(files, run):
    corpus = load_corpus(*files)
    quotes = 0
    for case in run.cases:
        assert list(case["arms"]) == list(ARMS)
        assert (case["cause"] is None) == (case["outcome"] in ("right", "rightly_refused", "false_answer"))
        for arm, answer in case["arms"].items():
            for cited in answer["citations"] if arm != "placebo" else ():
                text = (corpus.ocr if ARMS[arm].reads == "ocr" else corpus.clean)[cited["document"]].text
                assert text[cited["start"] : cited["end"]] == cited["quote"]
                quotes += 1
    assert quotes > 20


def test_the_files_agree_with_the_cases(run):
    assert Evaluation.open(run.folder) == run
    outcomes = pandas.read_csv(run.folder / "tables" / "cases.csv")["outcome"].tolist()
    figure = pandas.read_csv(run.folder / "tables" / "measures.csv").iloc[0]
    answerable = sum(bool(case["answers"]) for case in run.cases)
    assert (figure["arm"], figure["measure"], figure["n"]) == ("ocr", "yield", answerable)
    assert figure["value"] == pytest.approx(outcomes.count("right") / answerable)
    assert run.complete and "not certified" in run.summary["threshold"]["message"]
    assert len(run.manifest["data"]["ocr"]["sha256"]) == 64
    assert len(run.manifest["models"][Settings().models.reranker]) == 40


def test_budgets_and_added_arms_end_in_the_same_bytes(files, run, results, tmp_path):
    first = evaluate(*files, tmp_path, arms="clean", budget=1e-6)
    assert (len(first.cases), first.complete, list(first.cases[0]["arms"])) == (1, False, ["ocr", "clean"])
    assert "budget ran out after 1 of" in first.summary["warnings"][0]
    assert evaluate(*files, tmp_path).complete
    assert results(tmp_path) == results(run.folder)


def test_errors_are_counted_and_tried_again(files, run, tmp_path, monkeypatch):
    answer, unlucky = System.read, next(case for case in run.cases if case["outcome"] == "right")

    def failing(self, question, *rest, **options):
        if question == unlucky["question"]:
            raise ModelError("The server timed out.")
        return answer(self, question, *rest, **options)

    with monkeypatch.context() as patch:
        patch.setattr(System, "read", failing)
        broken = evaluate(*files, tmp_path, arms=())
    assert [(c["id"], c["cause"]) for c in broken.cases if c["outcome"] == "error"] == [
        (unlucky["id"], "error")
    ]
    assert (broken.summary["errors"]["timeouts"], broken.complete) == (1, False)
    assert evaluate(*files, tmp_path, arms=()).summary["arms"]["ocr"] == run.summary["arms"]["ocr"]
    assert len((tmp_path / "journal.jsonl").read_text().splitlines()) == len(run.cases) + 1


def test_a_different_run_is_neither_mixed_in_nor_replaced_unasked(files, run, results, tmp_path):
    folder = shutil.copytree(run.folder, tmp_path / "run")
    with pytest.raises(UsageError, match="differs in its threshold"):
        evaluate(*files, folder, min_confidence=0)
    assert results(folder) == results(run.folder)
    bold = evaluate(*files, folder, min_confidence=0, arms=(), overwrite=True)
    assert bold.summary["arms"]["ocr"]["yield"] == run.summary["arms"]["ocr"]["yield_no_threshold"]


def test_a_risk_is_certified_on_questions_that_are_then_left_out(files, tmp_path):
    questions = [
        replace(q, split="calibration" if at > 3 else "test")
        for at, q in enumerate(load_questions(files.questions))
    ]
    write_questions(tmp_path / "q.jsonl", questions)
    paths = files.ocr, files.clean, tmp_path / "q.jsonl"
    loose, strict = (evaluate(*paths, tmp_path / str(risk), risk=risk, arms=()) for risk in (0.9, 0.01))
    threshold = loose.summary["threshold"]
    assert (threshold["source"], threshold["calibration"]["questions"]) == ("certified", len(questions) - 4)
    assert [case["id"] for case in loose.cases] == [question.id for question in questions[:4]]
    for answer in (case["arms"]["ocr"] for case in loose.cases):
        passes = bool(answer["candidate"]) and answer["candidate"]["confidence"] >= threshold["value"]
        assert answer["calibrated"] and (answer["status"] == "answered") == passes
    assert strict.summary["threshold"]["source"] == "default"
    assert "No threshold can be certified" in strict.summary["threshold"]["message"]


def test_without_twins_the_source_is_undetermined_and_damage_is_listed(files, tmp_path):
    alone = evaluate(files.ocr, None, files.questions, tmp_path, min_confidence=1)
    assert list(alone.summary["arms"]) == ["ocr", "gold_ocr", "placebo"]
    assert alone.summary["source"] is None and "undetermined" in alone.finding
    assert {case["cause"] for case in alone.cases} <= {None, "undetermined", "inconclusive"}
    priorities = alone.tables["worth_correcting"]["priority"].tolist()
    assert priorities and priorities == sorted(priorities, reverse=True)


def test_a_missing_twin_neither_blames_nor_acquits_the_source(files, tmp_path):
    lacking, *rest = files.clean.read_text("utf-8").splitlines()
    (tmp_path / "clean.jsonl").write_text("\n".join(rest), "utf-8")
    id = json.loads(lacking)["id"]
    result = evaluate(
        files.ocr, tmp_path / "clean.jsonl", files.questions, tmp_path / "run", min_confidence=1
    )
    assert result.summary["alignment"]["without_clean"] == [id]
    causes = [case["cause"] for case in result.cases if case["group"] == id and case["answerable"]]
    assert set(causes) == {"undetermined"}
    assert result.summary["source"]["counted"]["n"] == result.summary["answerable"] - len(causes)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"risk": 0.2, "min_confidence": 0.5}, "only one"),
        ({"min_confidence": float("nan")}, "from 0 to 1"),
        ({"arms": ["cleen"]}, 'no arm "cleen"'),
        ({"probes": ["mood"]}, 'no probe "mood"'),
        ({"split": "dev"}, "The splits are calibration, test"),
        ({"budget": 0}, "above 0"),
    ],
)
def test_a_wrong_call_is_refused_before_any_work(files, tmp_path, options, message):
    with pytest.raises(UsageError, match=message):
        evaluate(*files, tmp_path / "run", **options)
    assert not (tmp_path / "run").exists()


def test_the_curve_sets_real_noise_beside_simulated_noise_of_its_rate(files, run, tmp_path):
    table = noise_curve(files.clean, files.questions, tmp_path, ocr=[files.ocr], rates=[0.4], sample=6)
    points = table[table["measure"] == "yield"].set_index("noise")
    assert points["error_rate"]["real"] == run.summary["alignment"]["error_rate"]
    assert points["error_rate"]["matched"] == pytest.approx(points["error_rate"]["real"], rel=0.2)
    assert points["difference"]["matched"] == pytest.approx(
        points["value"]["matched"] - points["value"]["real"]
    )
    assert points["value"]["simulated"] < points["value"]["real"]
    assert "Real OCR" in (tmp_path / "curve.svg").read_text("utf-8")


def test_a_comparison_gives_each_difference_its_own_denominator(run):
    measures = compare(run, run).measures
    for name in "yield", "risk", "coverage", "over_refusal", "false_answers":
        assert measures[name]["difference"]["n"] == run.summary["arms"]["ocr"][name]["n"]


def test_a_run_of_the_first_format_opens():
    stored = Evaluation.open(FIXTURE)
    assert stored.manifest["format"] == 1 and stored.complete
    assert stored.tables["cases"]["id"].tolist() == [case["id"] for case in stored.cases]
    assert Answer.from_json(stored.cases[0]["arms"]["clean"]).id == stored.cases[0]["id"]
    assert (
        compare(FIXTURE, stored).measures["yield"]["first"] == stored.summary["arms"]["ocr"]["yield"]["value"]
    )


@pytest.mark.parametrize(
    ("change", "message"), [({"format": 2}, "newer release"), ({"status": "running"}, "not ended")]
)
def test_a_run_that_cannot_be_trusted_does_not_open(tmp_path, change, message):
    manifest = shutil.copytree(FIXTURE, tmp_path / "run") / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(InputError, match=message):
        Evaluation.open(manifest.parent)
