"""What `reticent evaluate` costs with all arms, against `reticent ask` on the same questions.

python -m benchmarks.evaluation_cost [FOLDER] [--ocr NAME] [--sample N]

Both archives are indexed beforehand. Each command then starts from an empty cache of model calls.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from reticent.core.folders import cache_folder
from reticent.core.settings import Settings
from reticent.corpora.questions import write_questions
from reticent.corpora.twins import load_corpus
from reticent.eval.arms.clean_archive import clean_documents
from reticent.eval.arms.opening import open_pipeline
from reticent.eval.arms.table import ARMS
from reticent.eval.plan import Plan, sampled
from reticent.eval.systems.system import Reticent


def _cost(*arguments: object) -> tuple[float, float]:
    """Processor and clock seconds."""
    with tempfile.TemporaryDirectory() as cache:
        for indexed in ("archives", "twins.sqlite"):
            (Path(cache) / indexed).symlink_to(cache_folder().resolve() / indexed)
        before, began = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
        command = [sys.executable, "-m", "reticent", *map(str, arguments)]
        subprocess.run(
            command, check=True, stdout=subprocess.DEVNULL, env=os.environ | {"RETICENT_CACHE": cache}
        )
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, time.monotonic() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=Path("../shared/data/scanned/en"))
    parser.add_argument("--ocr", default="ocr-light.jsonl", help="the OCR file in that folder")
    parser.add_argument("--sample", type=int, default=40)
    parser.add_argument("--config", default="default")
    arguments = parser.parse_args()
    ocr, clean = arguments.folder / arguments.ocr, arguments.folder / "clean.jsonl"
    corpus = load_corpus(ocr, clean, arguments.folder / "questions.jsonl")
    questions = sampled([q for q in corpus.questions if q.split == "test"], arguments.sample, 0)
    system = Reticent(Settings.load(arguments.config))
    clean_text = clean_documents(corpus, system.settings)[0]
    with open_pipeline(system, corpus.ocr.values(), clean_text, Plan(tuple(ARMS))) as pipeline:
        archive = pipeline.archives["ocr"].path
    with tempfile.TemporaryDirectory() as folder:
        write_questions(file := Path(folder) / "questions.jsonl", questions)
        config = "--config", arguments.config
        start = _cost("ask", archive, questions[0].question, *config)
        ask = _cost("ask", archive, "--questions", file, *config)
        twins = "--ocr", ocr, "--clean", clean
        arms = _cost("evaluate", *twins, "--questions", file, "--out", Path(folder) / "run", *config)
    print(f"| {len(questions)} questions | Processor seconds | Clock seconds |\n|---|---|---|")
    rows = {
        "`ask`, one question: the start-up": start,
        "`ask`": ask,
        "`evaluate`, nine arms and the report": arms,
        "Ratio": [whole / one for whole, one in zip(arms, ask, strict=True)],
        "Ratio, both less the start-up": [
            (a - s) / (b - s) for a, b, s in zip(arms, ask, start, strict=True)
        ],
    }
    for name, (processor, clock) in rows.items():
        print(f"| {name} | {processor:.1f} | {clock:.1f} |")


if __name__ == "__main__":
    main()
