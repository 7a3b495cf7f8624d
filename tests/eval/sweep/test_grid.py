from pathlib import Path

import pytest

from reticent.corpora import demo
from reticent.eval.sweep.grid import read_grid
from reticent.eval.sweep.sweeping import plan_sweep
from reticent.models.network import resolve
from reticent.runtime.errors import UsageError
from reticent.settings import Settings

EXAMPLES = Path(__file__).parents[3] / "examples"
GRIDS = [path for path in sorted(EXAMPLES.glob("*.toml")) if "\nquestions = " in path.read_text()]


def resolved(settings):
    return settings.changed({"models.runtime": resolve(settings.models.runtime)})


def test_the_smallest_grid_has_a_cell_for_each_preset(grid_file):
    grid = read_grid(grid_file('presets = ["baseline", "default"]'))
    assert [(cell.name, cell.system.settings) for cell in grid.cells] == [
        ("baseline", Settings.load("baseline")),
        ("default", resolved(Settings())),
    ]
    assert grid.baseline == "baseline"


@pytest.mark.parametrize(
    "axis",
    [
        '[grid]\n"retrieval.depth" = [5, 9]',
        "[grid]\nretrieval.depth = [5, 9]",
        "[grid.retrieval]\ndepth = [5, 9]",
    ],
)
def test_an_axis_multiplies_presets_and_variants(grid_file, axis):
    grid = read_grid(grid_file(f'[settings]\nretrieval.rerank = 3\n[variants.twins]\ntext = "clean"\n{axis}'))
    assert [(cell.name, cell.text, cell.system.settings.retrieval.depth) for cell in grid.cells] == [
        ("default, retrieval.depth=5", "ocr", 5),
        ("default, retrieval.depth=9", "ocr", 9),
        ("twins, retrieval.depth=5", "clean", 5),
        ("twins, retrieval.depth=9", "clean", 9),
    ]
    assert {cell.system.settings.retrieval.rerank for cell in grid.cells} == {3}


def test_a_variant_starts_from_the_first_preset_unless_it_names_one(grid_file):
    path = grid_file('presets = ["baseline"]\n[variants]\na.retrieval.depth = 7\nb.preset = "own.toml"')
    path.with_name("own.toml").write_text("retrieval.depth = 8")
    _, a, b = read_grid(path).cells
    assert a.system.settings == Settings.load("baseline").changed({"retrieval.depth": 7})
    assert b.system.settings == resolved(Settings().changed({"retrieval.depth": 8}))


def test_another_corpus_replaces_all_of_the_grids_own():
    grid = read_grid(EXAMPLES / "retrieval.toml", "train", ocr=demo.OCR, questions=demo.QUESTIONS)
    assert [(source.ocr, source.clean) for source in grid.corpora.values()] == [(demo.OCR, None)]
    assert grid.split == "train"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('preset = ["default"]', 'Did you mean "presets"'),
        ('presets = ["defualt"]', "The presets are"),
        ('presets = ["default", "default"]', "two cells would be named"),
        ('baseline = "Default"', 'Is it "default"'),
        ("[retrieval]\ndepth = 5", "is a setting"),
        ("[grid]\nretrieval.depth = 5", "needs a list"),
        ("[grid]\nretrieval.dept = [5]", 'Did you mean "retrieval.depth"'),
        ("[grid]\nretrieval.depth = [0]", "retrieval.depth = 0"),
        ('[grid]\ntext = ["corrected"]', '"ocr" or "clean"'),
        ('[corpora.a]\nsplit = "test"', "belongs at the top"),
        ('[variants.a]\nsplit = "test"', "belongs at the top"),
        ('[grid]\npresets = ["default"]', "belongs at the top"),
        ('[corpora.a]\nocr = "lost.jsonl"', r"lost\.jsonl, which does not exist"),
        ('split = "dev"', "The splits are calibration, test, train"),
        (f"[grid]\nretrieval.depth = {[*range(1, 999)]}\nretrieval.rerank = {[*range(999)]}", "limit is 500"),
    ],
    ids=lambda text: text[:30],
)
def test_a_wrong_grid_is_refused_with_the_remedy(grid_file, text, message):
    with pytest.raises(UsageError, match=rf"grid\.toml: .*{message}"):
        plan_sweep(grid_file(text))


def test_a_plan_counts_each_index_once():
    plan = plan_sweep(EXAMPLES / "retrieval.toml")
    assert (len(plan), (plan["embeddings"] > 0).sum(), set(plan["questions"])) == (8, 2, {46})


@pytest.mark.parametrize("path", GRIDS, ids=lambda path: path.name)
def test_each_example_compares_different_cells(path, request):
    if "shared/data" in path.read_text():
        request.getfixturevalue("shared")
    cells = read_grid(path).cells
    assert (
        len({(cell.corpus, cell.text, cell.system.settings.model_dump_json()) for cell in cells})
        == len(cells)
        > 1
    )


def test_the_ablation_switches_each_expansion_alone():
    default = Settings().expansion
    cells = read_grid(EXAMPLES / "ablation.toml").cells
    switched = [
        [name for name, value in cell.system.settings.expansion if value != getattr(default, name)]
        for cell in cells
    ]
    assert all([name] in switched for name, value in default if isinstance(value, bool))
