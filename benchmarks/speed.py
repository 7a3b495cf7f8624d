"""Time of `ingest`, `ask --questions` and the demo's first answer, beside another checkout of Reticent.

python -m benchmarks.speed CORPUS OTHER_CHECKOUT [--every N] [--only PART ...]

Each command starts from an empty cache of model calls, and its time includes starting and loading models.
The demo also starts without prepared models, though with their downloads in place.
"""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.tables import print_table
from reticent.corpora.layouts.question_files import load_questions
from reticent.corpora.questions import write_questions

HERE = Path(__file__).parents[1]


def started(checkout: Path, *arguments: object, **variables: object) -> subprocess.Popen[str]:
    """Start a command of the Reticent in that checkout, with those environment variables."""
    environment = (
        os.environ | {name: str(value) for name, value in variables.items()} | {"PYTHONUNBUFFERED": "1"}
    )
    command = [sys.executable, "-m", "reticent", *map(str, arguments)]
    return subprocess.Popen(command, cwd=checkout, env=environment, stdout=subprocess.PIPE, text=True)


def seconds(checkout: Path, *arguments: object) -> float:
    """Time a command from an empty cache, and exit if it fails."""
    with tempfile.TemporaryDirectory() as cache:
        began = time.perf_counter()
        (process := started(checkout, *arguments, RETICENT_CACHE=cache)).communicate()
        if process.returncode:
            sys.exit(f"Failed in {checkout}: {arguments}")
        return time.perf_counter() - began


def first_answer(checkout: Path) -> float:
    """Time the demo until it prints its first answer, starting without prepared models."""
    with tempfile.TemporaryDirectory() as folder:
        began, places = (
            time.perf_counter(),
            {"RETICENT_CACHE": f"{folder}/cache", "RETICENT_MODELS": f"{folder}/models"},
        )
        with started(checkout, "demo", "--out", f"{folder}/demo", **places) as process:
            next(line for line in process.stdout if line.strip().endswith(("An answer", "A first answer")))
            process.send_signal(signal.SIGKILL)
            return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("other", type=Path)
    parser.add_argument(
        "--every", type=int, default=5, metavar="N", help="take every Nth document and question"
    )
    parser.add_argument(
        "--only", nargs="+", default=["ingest", "demo"], help="ingest, which includes ask, or demo"
    )
    given = parser.parse_args()
    questions = [one for one in load_questions(given.corpus / "natural.jsonl") if one.split == "test"][
        :: given.every
    ]
    lines = (given.corpus / "ocr.jsonl").read_bytes().splitlines(keepends=True)
    asked_about = [f'"{one.group}"'.encode() for one in questions]
    documents = [
        line
        for at, line in enumerate(lines)
        if not at % given.every or any(id in line[:120] for id in asked_about)
    ]
    columns: dict[str, dict[str, float]] = {"Other": {}, "This": {}}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "ocr.jsonl").write_bytes(b"".join(documents))
        (folder / "one.txt").write_text("The bridge was built by the town in the spring of that year.")
        write_questions(folder / "questions.jsonl", questions)
        for (name, times), checkout in zip(columns.items(), (given.other, HERE), strict=True):
            if "ingest" in given.only:
                # Downloads and exports the models, if that is still to do.
                seconds(checkout, "ingest", folder / f"{name}-warming", folder / "one.txt")
                seconds(checkout, "ask", folder / f"{name}-warming", "Who built the bridge?")
                times["`ingest`"] = seconds(checkout, "ingest", folder / name, folder / "ocr.jsonl")
                ask = "ask", folder / name, "--questions", folder / "questions.jsonl"
                times["`ask --questions`"] = seconds(checkout, *ask)
                fast = checkout == HERE and seconds(HERE, *ask, "--config", "fast")
                times["`ask --questions`, here with `fast`"] = fast or times["`ask --questions`"]
            if "demo" in given.only:
                times["The demo's first answer"] = first_answer(checkout)
    print(f"{len(documents)} documents, {len(questions)} questions")
    ratios = {row: f"{columns['Other'][row] / ours:.2f}×" for row, ours in columns["This"].items()}
    shown = {name: {row: f"{value:.0f} s" for row, value in times.items()} for name, times in columns.items()}
    print_table(shown | {"Speed-up": ratios})


if __name__ == "__main__":
    main()
