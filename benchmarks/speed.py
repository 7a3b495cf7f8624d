"""Time and memory of `default` beside `baseline`, through the command line.

Each command starts from an empty cache of model calls. Times include starting the program and loading its
models, but not their one-time download and export.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.quality import print_table
from reticent import Archive
from reticent.corpora.layouts.lookup import load_questions
from reticent.corpora.questions import write_questions


class Cost(NamedTuple):
    seconds: float
    gigabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.0f} s, {self.gigabytes:.1f} GB"


def run(preset: str, *arguments: str | Path) -> Cost:
    command = [sys.executable, "-m", "reticent", *map(str, arguments), "--config", preset, "--json"]
    with tempfile.TemporaryDirectory() as cache:
        began = time.perf_counter()
        process = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, env=os.environ | {"RETICENT_CACHE": cache}
        )
        _, status, usage = os.wait4(process.pid, 0)
        cost = Cost(time.perf_counter() - began, usage.ru_maxrss / 2**20)
    if status:
        sys.exit(f"Failed: {' '.join(command)}")
    return cost


def measure(preset: str, folder: Path) -> dict[str, Cost]:
    archive = folder / preset
    costs = {"ingest": run(preset, "ingest", archive, folder / "ocr.jsonl")}
    for command in ("search", "ask"):
        costs[command] = run(preset, command, archive, "--questions", folder / "questions.jsonl")
    return costs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with ocr.jsonl and questions.jsonl")
    parser.add_argument(
        "--every", type=int, default=1, metavar="N", help="take every Nth document and question"
    )
    given = parser.parse_args()
    questions = [one for one in load_questions(given.data / "questions.jsonl") if one.split == "test"]
    documents = (given.data / "ocr.jsonl").read_bytes().splitlines(keepends=True)[:: given.every]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "ocr.jsonl").write_bytes(b"".join(documents))
        write_questions(folder / "questions.jsonl", questions[:: given.every])
        # Downloads and exports the models, if that is still to do.
        (folder / "one.txt").write_text("The bridge was built by the town in the spring of that year.")
        with Archive(folder / "warming", create=True) as archive:
            archive.ingest(folder / "one.txt")
            archive.ask("Who built the bridge?")
        slow, fast = measure("baseline", folder), measure("default", folder)
    print(f"{len(documents)} documents, {len(questions[:: given.every])} questions")
    ratios = {name: f"{slow[name].seconds / fast[name].seconds:.1f}×" for name in fast}
    print_table({"baseline": slow, "default": fast, "Speed-up": ratios})


if __name__ == "__main__":
    main()
