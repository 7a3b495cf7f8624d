from dataclasses import replace

import pytest
from axe_playwright_python.sync_playwright import Axe
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import sync_playwright

from reticent.corpora.layouts.question_files import load_questions
from reticent.corpora.questions import write_questions
from reticent.eval.report.word_diff import differences
from reticent.eval.runs.evaluation import evaluate
from reticent.settings import Settings
from tests.printing import lost_in_print, wrapped_numbers

MARKUP = '=1+1</script><img src=x onerror="document.title=1">$\\x{$'


@pytest.fixture(scope="module")
def probed(files, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    first, *rest = load_questions(files.questions)
    write_questions(folder / "q.jsonl", [replace(first, id=MARKUP, question=MARKUP, kind=MARKUP), *rest])
    options = {"probes": ["framing", "memory"], "probe_questions": 2, "arms": ["clean_reading", "clean"]}
    options["settings"] = Settings().changed({"reading.reader": "sentence"})
    return evaluate(files.ocr, files.clean, folder / "q.jsonl", folder / "run", **options)


@pytest.fixture(scope="module")
def page(probed, chromium_path):
    with sync_playwright() as playwright:
        page, faults = playwright.chromium.launch(executable_path=chromium_path).new_page(), []
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.is_navigation_request() or faults.append(request.url))
        page.goto(probed.report.as_uri())
        yield page
        assert not faults


def test_the_report_runs_from_the_finding_to_its_limits(page, probed):
    assert page.inner_text(".finding") == probed.finding
    assert page.locator("h2").all_inner_texts() == [
        *("Curves", "Causes", "Probes", "Cases", "Data and method", "What this run cannot show")
    ]
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert "This reader has no prompt" in page.inner_text("#probes")
    assert [violation["id"] for violation in Axe().run(page).response["violations"]] == []


def test_cases_can_be_filtered_and_show_their_differences(page, probed):
    page.select_option("[name=outcome]", "right")
    shown = page.locator(".case:visible")
    assert shown.count() == sum(case["outcome"] == "right" for case in probed.cases)
    marked = page.locator(".case:visible:has(del)").first
    marked.locator("summary").click()
    ocr, clean = (side.bounding_box() for side in marked.locator("blockquote").all()[:2])
    assert ocr["y"] == clean["y"] and ocr["x"] < clean["x"]
    page.select_option("[name=outcome]", "")


def test_each_pair_of_arms_is_set_against_each_other(page, probed):
    right = {
        arm: {case["id"] for case in probed.cases if case["scores"][arm]["outcome"] == "right"}
        for arm in probed.summary["arms"]
    }
    assert page.locator("#pairs td").all_text_contents() == [
        "–" if one == other else str(len(right[one] - right[other])) for one in right for other in right
    ]


def test_text_stays_text(page, probed):
    page.fill("[name=words]", "onerror")
    assert page.locator(".case:visible bdi").all_inner_texts() == [MARKUP]
    page.fill("[name=words]", "")
    assert page.title() != "1"
    assert "'=1+1" in (probed.folder / "tables" / "cases.csv").read_text("utf-8")


def test_only_the_words_that_differ_are_marked():
    ocr, clean = differences("Tbe pier\nwas bui1t", "The pier was built")
    assert ocr == [("Tbe", True), (" pier\nwas ", False), ("bui1t", True)]
    assert [text for text, differs in clean if differs] == ["The", "built"]


@given(st.text("ab \n"), st.text("ab \n"))
def test_marking_loses_no_text(ocr, clean):
    assert ["".join(text for text, _ in side) for side in differences(ocr, clean)] == [ocr, clean]


def test_the_printed_report_has_every_case_and_column(page, probed):
    page.reload()
    wanted = page.locator("thead th, .case summary bdi, .case b, summary:not(.case *)").all_text_contents()
    assert len(wanted) > 100 and lost_in_print(page, wanted) == []
    assert page.locator(".case[open]").count() == 0


def test_no_printed_number_wraps(page):
    assert wrapped_numbers(page) == []


def test_a_print_names_its_filter_and_needs_no_script(page, probed):
    page.select_option("[name=outcome]", "right")
    assert lost_in_print(page, ["cases match outcome: right"]) == []
    page.select_option("[name=outcome]", "")
    plain = page.context.browser.new_page(java_script_enabled=False)
    plain.goto(probed.report.as_uri())
    assert (
        lost_in_print(plain, [case["id"] + "Gold answer" for case in probed.cases[1:] if case["answers"]])
        == []
    )


def test_the_filter_folds_accents_and_apostrophes(page):
    for words in "brule la lampe", "Commodore’s Cup":
        page.fill("[name=words]", words)
        assert page.locator(".case:visible").count() > 0
    page.fill("[name=words]", "")


def test_on_a_phone_labels_are_legible_and_candidates_are_on_the_screen(page):
    page.set_viewport_size({"width": 390, "height": 800})
    page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    # Labels are 10 points, and a point is 4/3 of a pixel at the natural size.
    assert page.evaluate("Math.min(...[...document.images].map(i => 40 / 3 * i.width / i.naturalWidth))") >= 9
    table = page.locator("#curves .scroll").first
    table.evaluate("one => one.scrollLeft = 200")
    assert (
        table.evaluate("one => one.scrollLeft") > 0
        and table.locator("tbody th").first.bounding_box()["x"] >= 0
    )
    box = page.locator(".candidate:visible").first.bounding_box()
    assert box["width"] > 300 and box["x"] + box["width"] <= 390
    page.set_viewport_size({"width": 1280, "height": 720})
    page.reload()


def test_words_are_sought_across_line_ends_and_not_in_labels(page, probed):
    text = next(one["ocr"] for case in probed.cases for one in case["passages"] if "\n" in one["ocr"])
    before, after = text.split("\n")[:2]
    page.fill("[name=words]", f"{before[-8:]} {after[:8]}")
    assert page.locator(".case:visible").count() > 0
    page.fill("[name=words]", "gold answer")
    assert page.locator(".case:visible").count() == 0
    page.fill("[name=words]", "")


def test_after_back_the_list_agrees_with_its_filter(page, probed):
    page.select_option("[name=outcome]", "right")
    page.goto("about:blank")
    page.go_back()
    chosen = page.input_value("[name=outcome]")
    assert page.locator(".case:visible").count() == sum(chosen in ("", c["outcome"]) for c in probed.cases)
    page.select_option("[name=outcome]", "")


def test_a_run_gives_tables_figures_and_a_summary_for_a_paper(probed):
    assert r"\toprule" in probed.latex() and r"\textless{}/script" in probed.latex("by_kind")
    assert probed.markdown("at_risk").splitlines()[2].startswith("| Arm | Coverage at 20% risk |")
    assert probed.figures()["risk_coverage"].axes[0].collections, "the curve has no band"
    assert (probed.folder / "figures/risk_coverage.pdf").read_bytes().startswith(b"%PDF")
    assert "<table>" in probed._repr_html_() and "<script" not in probed._repr_html_()
    header = probed.report.read_text("utf-8").partition('class="finding"')[0]
    assert probed.manifest["started"][:10] in header and "ocr.jsonl" in header
