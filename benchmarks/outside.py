"""The Haystack pipeline of `examples/` beside Reticent, on the same questions, with the causes of failure.

python -m benchmarks.outside OUT [FOLDER] [--ocr NAME] [--sample N]
"""

import argparse
from pathlib import Path

import reticent

_HAYSTACK = f"{Path(__file__).parents[1]}/examples/haystack_pipeline.py"
_SYSTEMS = {
    "Reticent": {},
    "Haystack": {"system": f"{_HAYSTACK}:system"},
}
_MEASURES = {
    "Yield": ("ocr", "yield"),
    "Yield on clean text": ("clean", "yield"),
    "Risk": ("ocr", "risk"),
    "Yield at 20% risk, in hindsight": ("ocr", "yield_at_20"),
    "The same on clean text": ("clean", "yield_at_20"),
}


def _shown(figure: dict) -> str:
    interval = "" if figure["low"] is None else f" ({figure['low']:.2f} to {figure['high']:.2f})"
    return f"{figure['value']:.2f}{interval}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("folder", type=Path, nargs="?", default=Path("../shared/data/scanned/en"))
    parser.add_argument("--ocr", default="ocr-heavy.jsonl")
    parser.add_argument("--sample", type=int)
    given = parser.parse_args()
    files = [given.folder / name for name in (given.ocr, "clean.jsonl", "questions.jsonl")]
    options = {"split": "test", "sample": given.sample}
    runs = [
        reticent.evaluate(*files, given.out / name, **options, **parts or {"min_confidence": 0})
        for name, parts in _SYSTEMS.items()
    ]
    rows = {
        name: [_shown(run.summary["arms"][arm][measure]) for run in runs]
        for name, (arm, measure) in _MEASURES.items()
    }
    for cause in "source", "retriever", "model", "policy", "inconclusive", "error":
        rows[f"Failures: `{cause}`"] = [
            str(sum(case["cause"] == cause for case in run.cases)) for run in runs
        ]
    print(f"| {len(runs[0].cases)} questions | {' | '.join(_SYSTEMS)} |\n{'|---' * (len(runs) + 1)}|")
    for name, cells in rows.items():
        print(f"| {name} | {' | '.join(cells)} |")
    print(reticent.compare(runs[1], runs[0]).finding)


if __name__ == "__main__":
    main()
