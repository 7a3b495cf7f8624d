"""Search time and memory in a large archive, under the preset `large`.

python -m benchmarks.scale CORPUS WORK [--passages N]

The archive is built once (see `benchmarks.filling`) and kept in WORK: some 4 kB a passage.
"""

import argparse
import json
import multiprocessing
import os
import re
import resource
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.filling import grow
from benchmarks.tables import print_table
from reticent import Archive, Filters, Settings
from reticent.corpora.layouts.question_files import load_questions
from reticent.corpora.twins import load_texts
from reticent.corpora.working import working_archive
from reticent.retrieval.search import search

SETTINGS = Settings.load("large")
_FILTERS = Filters(date_from="1850", date_to="1899", languages=("de", "en"))
_QUESTIONS = 30


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--passages", type=int, default=2_000_000)
    parser.add_argument("--build-only", action="store_true")
    given = parser.parse_args()
    with working_archive(load_texts(given.corpus / "ocr.jsonl", clean=False).values(), SETTINGS) as archive:
        seed = archive.path
    given.work.mkdir(parents=True, exist_ok=True)
    path = given.work / str(given.passages)
    if not (record := path.with_suffix(".json")).exists():
        record.write_text(json.dumps(_apart(_grow, seed, path, given.passages)))
    if not given.build_only:
        asked = [
            one.question for one in load_questions(given.corpus / "natural.jsonl") if one.split == "train"
        ]
        questions = np.random.default_rng(0).permutation(asked)[: 3 * _QUESTIONS].tolist()
        small, large = (_apart(_measure, one, questions) for one in (seed, path))
        print_table({"The newspapers": small, "With copies": large | json.loads(record.read_text())})


def _grow(seed: Path, path: Path, size: int) -> dict[str, str]:
    grow(seed, path, size, SETTINGS)
    spent = sum(os.times()[:4]) / 60
    return {"Processor time of indexing": f"{spent:.0f} min", "Peak memory of indexing": _peak()}


def _measure(path: Path, questions: list[str]) -> dict[str, str]:
    """Time search, `ask` and `find`. Each question is asked once, with the models loaded and no cache."""
    with tempfile.TemporaryDirectory() as cache, Archive(path, SETTINGS) as archive:
        os.environ["RETICENT_CACHE"] = cache
        archive.ask("Who opened the new bridge in 1880?")
        unranked = partial(search, archive.index, SETTINGS.changed({"retrieval.rerank": 0}))
        texts = (document.text[200:] for document in islice(archive.documents(), 0, 4000, 40))
        names = [found[1] for text in texts if (found := re.search(r"[a-z] ([A-Z][a-z]{4,})\b", text))]
        return {
            "Passages": f"{archive.index.size:,}",
            "Search before reranking": _timed(unranked, questions[0::3]),
            "The same, by date and language": _timed(partial(unranked, filters=_FILTERS), questions[1::3]),
            "`ask`": _timed(archive.ask, questions[2::3]),
            "`find`, a name": _timed(archive.find, names[:_QUESTIONS]),
            "Peak memory": _peak(),
            "Disk": f"{sum(file.stat().st_size for file in path.rglob('*')) / 1e9:.2f} GB",
        }


def _timed(step: Callable[[str], object], inputs: Sequence[str]) -> str:
    """Time a step on each input, and format the median and the 95th percentile."""
    seconds = []
    for one in inputs:
        began = time.perf_counter()
        step(one)
        seconds.append(time.perf_counter() - began)
    return "{:,.0f} ms ({:,.0f})".format(*1000 * np.percentile(seconds, [50, 95]))


def _apart(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call a function in a new process, which has its own peak of memory."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def _peak() -> str:
    """Format this process's peak of resident memory, which counts the pages of mapped files too."""
    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9:.1f} GB"


if __name__ == "__main__":
    main()
