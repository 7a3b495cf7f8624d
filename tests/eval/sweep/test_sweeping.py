"""Real models on the demo corpus."""

import json
import shutil

import ir_measures
import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright
from typer.testing import CliRunner

from reticent.archive import Archive
from reticent.cli.main import build
from reticent.corpora import demo
from reticent.corpora.working import working_archive
from reticent.eval.judging.judge import Judge
from reticent.eval.sweep.grid import read_grid
from reticent.eval.sweep.sweeping import plan_sweep, sweep
from reticent.eval.systems.system import System
from reticent.runtime.errors import ModelError, UsageError
from tests import faults

ODD = "=words | <b>alone</b> $x$"
CHEAP = "[settings]\nretrieval.rerank = 0\n"
GRID = f"""timed = 3
{CHEAP}
[variants]
"{ODD}" = {{ retrieval.lexical = "words", retrieval.dense = false }}
twins = {{ text = "clean" }}
"""
MEASURES = {"recall@1": "R@1", "recall@5": "R@5", "recall@20": "R@20", "mrr": "RR", "ndcg@10": "nDCG@10"}


@pytest.fixture(scope="module")
def grid(grid_file):
    return grid_file(GRID)


@pytest.fixture(scope="module")
def swept(grid):
    return sweep(grid, grid.parent / "out")


def assert_ir_measures_agrees(swept):
    for _, row in pd.read_csv(swept.folder / "results.csv").iterrows():
        qrels = list(ir_measures.read_trec_qrels(str(swept.folder / row["qrels"])))
        run = list(ir_measures.read_trec_run(str(swept.folder / row["run"])))
        for ours, theirs in MEASURES.items():
            assert row[ours] == pytest.approx(ir_measures.parse_measure(theirs).calc_aggregate(qrels, run))


def figures(folder):
    """All that must repeat exactly, which time does not."""
    runs = {path.name: path.read_text() for path in (folder / "trec").iterdir()}
    results = pd.read_csv(folder / "results.csv").drop(columns="seconds").to_csv()
    return runs, results, (folder / "differences.csv").read_text()


def test_ir_measures_gives_the_same_numbers(swept):
    assert list(swept.results["name"]) == ["default", ODD, "twins"]
    assert 0 < swept.results["recall@1"][1] < 1
    assert_ir_measures_agrees(swept)


def test_recall_is_the_share_of_answerable_questions_with_a_hit_in_the_deployed_search(swept, grid):
    corpus = demo.load()
    judge = Judge(*({id: one.text for id, one in side.items()} for side in (corpus.ocr, corpus.clean)))
    with working_archive(corpus.ocr.values(), read_grid(grid).cells[1].system.settings) as archive:
        hits = {
            one.id: any(judge.is_hit(one, passage) for passage in archive.search(one.question, 5).passages)
            for one in corpus.questions
            if one.answerable
        }
    rows = swept.questions[swept.questions["name"] == ODD]
    assert dict(zip(rows["id"], rows["recall@5"] == 1, strict=True)) == hits


def test_words_alone_fall_behind_across_languages(swept):
    parts = swept.breakdown.set_index(["name", "part", "measure"])["value"]
    assert parts[ODD, "cross_lingual", "mrr"] < parts["default", "cross_lingual", "mrr"]
    difference = swept.differences.set_index(["name", "measure"])["difference"]
    assert difference[ODD, "mrr"] == pytest.approx(parts[ODD, "all", "mrr"] - parts["default", "all", "mrr"])


def test_a_finished_sweep_searches_nothing_again_and_a_new_cell_only_its_own(
    swept, grid, grid_file, tmp_path
):
    out = shutil.copytree(swept.folder, tmp_path / "out")
    larger = grid_file(GRID + "more = { retrieval.depth = 7 }")
    assert list(plan_sweep(larger, out)["questions"]) == [0, 0, 0, 46]
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr(Archive, "search")
        assert sweep(grid, out).results.equals(swept.results)


def test_timed_questions_run_the_model_although_the_cache_is_warm(swept, grid_file, tmp_path, monkeypatch):
    from reticent.models import embedder

    computed, compute = [], embedder._compute
    monkeypatch.setattr(embedder, "_compute", lambda *given: computed.extend(given[-1]) or compute(*given))
    rows = sweep(grid_file(f"timed = 3\n{CHEAP}"), tmp_path).questions.set_index("id")
    asked = {one.id: one.question for one in demo.load().questions}
    assert {id for id in rows.index if asked[id] in computed} == set(rows["seconds"].dropna().index)
    assert rows["seconds"].count() == 3


def test_beir_grades_whole_documents(tmp_path):
    corpus, folder = demo.load(), tmp_path / "beir"
    (folder / "qrels").mkdir(parents=True)
    texts = {f"item {id}": document.text for id, document in corpus.ocr.items()}
    for name, rows in ("corpus", texts), ("queries", {one.id: one.question for one in corpus.questions}):
        lines = (json.dumps({"_id": id, "text": text}) + "\n" for id, text in rows.items())
        (folder / f"{name}.jsonl").write_text("".join(lines))
    grades = "".join(
        f"{one.id}\titem {one.group}\t2\n{one.id}\titem gazette-horloge\t1\n" for one in corpus.questions[:12]
    )
    (folder / "qrels/test.tsv").write_text(f"query-id\tcorpus-id\tscore\n{grades}")
    (tmp_path / "grid.toml").write_text(f'beir = "beir"\ntimed = 0\n{CHEAP}')
    swept = sweep(tmp_path / "grid.toml", tmp_path / "out")
    assert swept.results["questions"][0] == 12 and 0.4 < swept.results["ndcg@10"][0] < 1
    assert_ir_measures_agrees(swept)


def test_a_failed_reading_stays_in_the_denominator_and_is_tried_again(grid_file, tmp_path, monkeypatch):
    grid = grid_file(
        f'task = "ask"\nlimit = 8\ntimed = 0\n{CHEAP}reading.reader = "sentence"\nreading.passages = 1'
        "\nreading.min_confidence = 0"
    )
    asked, ask = [], System.read

    def flaky(system, question, *rest):
        asked.append(question)
        if len(asked) == 1:
            raise ModelError("The model is down.")
        return ask(system, question, *rest)

    monkeypatch.setattr(System, "read", flaky)
    first = sweep(grid, tmp_path)
    assert "The model is down." in first.failures[0]
    assert (first.results["errors"][0], first.results["coverage"][0]) == (1, 7 / 8)
    second = sweep(grid, tmp_path)
    assert asked[8:] == asked[:1] and not second.failures
    row, answerable = second.results.iloc[0], second.questions["recall@5"].count()
    assert row["yield"] * answerable == pytest.approx((1 - row["risk"]) * 8) and row["yield"] > 0


def test_a_model_that_cannot_be_loaded_fails_its_cell_alone(swept, grid_file, tmp_path):
    (tmp_path / "empty").mkdir()
    broken = f"broken = {{ models.reranker = '{tmp_path / 'empty'}', retrieval.rerank = 2 }}"
    done = faults.run(
        "sweep", grid_file(GRID + broken), "--out", shutil.copytree(swept.folder, tmp_path / "out"), "--json"
    )
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert done.returncode == 1 and '"broken" did not finish' in done.stderr
    assert [row["recall@5"] for row in rows] == [*swept.results["recall@5"], None]


def test_another_runs_report_is_not_overwritten(grid, tmp_path):
    (tmp_path / "report.html").write_text("an evaluation")
    with pytest.raises(UsageError, match="would be overwritten"):
        sweep(grid, tmp_path)


def test_killed_sweeps_and_a_full_disk_change_no_result_and_redo_no_work(swept, grid, tmp_path):
    command = "sweep", grid, "--out", tmp_path
    full = faults.run_on_full_disk(*command, room=40_000 // 8)
    assert full.returncode == 1 and "Traceback" not in full.stderr
    assert faults.run_killed(*command, at=60)
    assert 0 < plan_sweep(grid, tmp_path)["questions"].sum() < 3 * 46
    assert faults.run_killed(*command, at=40)
    sweep(grid, tmp_path)
    assert figures(tmp_path) == figures(swept.folder)
    assert [len(path.read_text().splitlines()) for path in tmp_path.glob("journals/*.jsonl")] == [46] * 3


def test_a_cluster_that_loses_a_worker_gives_the_same_results(swept, grid, tmp_path):
    with faults.cluster(tmp_path / "cluster") as cluster, cluster.kill_a_worker_midway():
        sweep(grid, tmp_path / "out", scheduler=cluster.address)
    assert figures(tmp_path / "out") == figures(swept.folder)


def test_names_stay_text_in_markdown_and_spreadsheets(swept):
    assert r"| =words \| \<b\>alone\</b\> \$x\$ |" in (swept.folder / "results.md").read_text()
    assert pd.read_csv(swept.folder / "results.csv")["name"][1] == f"'{ODD}"


def test_the_report_shows_its_plot_and_tables_in_a_browser(swept, chromium_path):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium_path).new_page()
        page.set_viewport_size({"width": 400, "height": 800})
        page.goto((swept.folder / "report.html").as_uri())
        row = page.get_by_role("row").filter(has_text=ODD).first
        assert f"{swept.results['recall@5'][1]:.3f}" in row.inner_text()
        assert page.locator("img").evaluate("image => image.naturalWidth") > 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 400
        assert Axe().run(page).violations_count == 0


def test_what_an_outside_system_prints_stays_out_of_the_json(grid_file, tmp_path):
    grid = grid_file('task = "ask"\nlimit = 2\ntimed = 0\n[settings]\nsystem = "loud.py:system"')
    grid.with_name("loud.py").write_text("def system(documents): return lambda question: print(question)")
    done = CliRunner().invoke(build(), ["sweep", str(grid), "--out", str(tmp_path), "--json"])
    assert [json.loads(line)["coverage"] for line in done.stdout.splitlines()] == [0]
