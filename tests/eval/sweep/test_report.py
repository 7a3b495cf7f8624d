import pytest
from playwright.sync_api import sync_playwright

from reticent import sweep
from reticent.corpora.demo import FOLDER
from tests.printing import lost_in_print, wrapped_numbers


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    grid = tmp_path_factory.mktemp("report") / "grid.toml"
    grid.write_text(
        'task = "ask"\nlimit = 10\ntimed = 1\n[settings]\nreading.reader = "sentence"\n[variants]\n'
        'twin = { index.spare = 301 }\nceiling = { text = "clean" }\n'
    )
    return sweep(
        grid,
        grid.parent / "out",
        **{name: FOLDER / f"{name}.jsonl" for name in ("ocr", "clean", "questions")},
    )


def test_the_headline_names_each_tied_cell_and_crowns_no_clean_one(swept):
    assert '"default" and "twin" alike' in swept.finding and '"ceiling"' not in swept.finding
    assert swept.figure.axes and "unclear" in swept._repr_html_()
    assert r"\begin{tabular}" in (swept.folder / "results.tex").read_text("utf-8")


def test_the_printed_report_has_every_column(swept, chromium_path):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium_path).new_page()
        page.goto((swept.folder / "report.html").as_uri())
        assert lost_in_print(page, page.locator("th").all_text_contents()) == []
        assert wrapped_numbers(page) == []
        page.set_viewport_size({"width": 390, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
