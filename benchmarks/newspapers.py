"""`default` beside `baseline` on the `test` questions, in quality and in speed, through the command line.

Each preset starts from an empty cache of model calls. `search` is timed on every other question and `ask`
on the rest, so that neither finds the other's work. Times include starting the program and loading its
models, but not their one-time download and export. What the commands print is kept in OUT.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

from benchmarks.quality import Figures, answer_figures, held_out, judge_of, print_table, recall
from reticent import Answer, Settings
from reticent.cli.asking import each
from reticent.corpora import demo
from reticent.corpora.questions import write_questions
from reticent.corpora.twins import Corpus, load_corpus
from reticent.corpora.working import working_archive
from reticent.eval.arms.clean_archive import clean_documents

_OPTIONS = {"search": [], "ask": ["--min-confidence", "0"]}


class Cost(NamedTuple):
    seconds: float
    gigabytes: float


def run(folder: Path, name: str, *arguments: str | Path) -> Cost:
    """Runs a command with the preset that the folder is named after, and keeps its output as `name`."""
    command = [sys.executable, "-m", "reticent", *map(str, arguments), "--config", folder.name, "--json"]
    began = time.perf_counter()
    with (folder / f"{name}.jsonl").open("w") as output:
        environment = os.environ | {"RETICENT_CACHE": str(folder / "cache")}
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=output, env=environment).pid, 0)
    if status:
        sys.exit(f"Failed: {' '.join(command)}")
    cost = Cost(time.perf_counter() - began, usage.ru_maxrss / 2**20)
    print(folder.name, name, cost, file=sys.stderr, flush=True)
    return cost


def records(folder: Path, command: str) -> dict[str, Any]:
    lines = (line for path in folder.glob(f"{command}-*.jsonl") for line in path.read_bytes().splitlines())
    return {record["id"]: record for record in map(json.loads, lines)}


def measure(data: Path, corpus: Corpus, folder: Path) -> tuple[Figures, dict[str, Cost]]:
    folder.mkdir(parents=True)
    questions, archive = held_out(corpus), folder / "archive"
    halves = {"search": folder / "even.jsonl", "ask": folder / "odd.jsonl"}
    for first, half in enumerate(halves.values()):
        write_questions(half, questions[first::2])
    run(folder, "warming", "ingest", folder / "demo", demo.OCR)
    run(folder, "warming", "ask", folder / "demo", "Who designed the lighthouse?")
    costs = {"ingest": run(folder, "ingest", "ingest", archive, data / "ocr.jsonl")}
    for stage, files in (("timed", halves.values()), ("rest", reversed(halves.values()))):
        for command, file in zip(halves, files, strict=True):
            cost = run(
                folder, f"{command}-{stage}", command, archive, "--questions", file, *_OPTIONS[command]
            )
            costs.setdefault(command, cost)
    hits = {id: [SimpleNamespace(**hit) for hit in r["hits"]] for id, r in records(folder, "search").items()}
    answers = {id: Answer.from_json(record) for id, record in records(folder, "ask").items()}
    across = [question for question in questions if question.kind == "cross_lingual"]
    figures = {
        "Recall@5": recall(judge_of(corpus), questions, hits),
        "Recall@5, across languages": recall(judge_of(corpus), across, hits),
    }
    return figures | answer_figures(corpus, questions, answers), costs


def clean_recall(corpus: Corpus) -> str:
    """Not timed, so it shares the user's cache, and the evaluator's archive of the twins."""
    questions = [question for question in held_out(corpus) if question.answerable]
    with working_archive(clean_documents(corpus, Settings())[0], Settings()) as archive:
        found = each(questions, lambda question: archive.search(question.question).passages)
        return recall(judge_of(corpus, clean=True), questions, {q.id: hits for q, hits in found})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with ocr.jsonl, clean.jsonl and questions.jsonl")
    parser.add_argument("out", type=Path, metavar="OUT", help="a new folder")
    given = parser.parse_args()
    corpus = load_corpus(*(given.data / f"{name}.jsonl" for name in ("ocr", "clean", "questions")))
    figures, costs = {}, {}
    for preset in ("baseline", "default"):
        figures[preset], costs[preset] = measure(given.data, corpus, given.out / preset)
        print_table({preset: figures[preset]})
    figures["default"]["Recall@5 on the clean twins"] = clean_recall(corpus)
    print_table(figures)
    times = {
        preset: {name: f"{cost.seconds:.0f} s, {cost.gigabytes:.1f} GB" for name, cost in steps.items()}
        for preset, steps in costs.items()
    }
    slow, fast = costs["baseline"], costs["default"]
    print_table(
        times | {"Speed-up": {name: f"{slow[name].seconds / fast[name].seconds:.1f}×" for name in fast}}
    )


if __name__ == "__main__":
    main()
