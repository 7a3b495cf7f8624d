"""Ingest, search and memory at 20,000, 200,000 and 1,000,000 passages.

The archives are built once (see `benchmarks.filling`) and kept in the work folder, which takes about 5 GB.
"""

import argparse
import json
import multiprocessing
import os
import re
import resource
import secrets
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
from fastapi.testclient import TestClient

from benchmarks.filling import grow, misread
from reticent import Archive, Document, Filters
from reticent.core.folders import cache_folder
from reticent.index.indexer import Indexer, index_folder
from reticent.models.cache import cold
from reticent.models.embedder import load_embedder
from reticent.retrieval.search import search
from reticent.server.app import create_app

Figures = dict[str, float]
_TOP = 20
_FILTERS = Filters(date_from="1850", date_to="1899", languages=("de", "en"))
_WARM_UP = "Who opened the new bridge in 1880?"
_ISSUE, _DELIVERY = 30, 100
"""Documents."""
_BUILDING = "Storing and indexing, CPU s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--work", type=Path, default=cache_folder() / "scale")
    parser.add_argument("--sizes", type=int, nargs="+", default=[20_000, 200_000, 1_000_000])
    parser.add_argument("--questions", type=int, default=50, help="for candidate search without a filter")
    options = parser.parse_args()
    lines = (options.data / "newspapers/questions.jsonl").read_text(encoding="utf-8").splitlines()
    train = [row["question"] for row in map(json.loads, lines) if row["split"] == "train"]
    questions = np.random.default_rng(0).permutation(train)[: 2 * options.questions].tolist()
    sizes = sorted(options.sizes)
    paths = [options.work / str(size) for size in sizes]
    columns = [
        _built(options.data, smaller, path, size)
        for smaller, path, size in zip([None, *paths[:-1]], paths, sizes, strict=True)
    ]
    for column, path, timed in zip(columns, paths, _apart(_time, paths, questions), strict=True):
        column |= timed | _apart(_serve, path, questions)
    print("| Passages | " + " | ".join(f"{size:,}" for size in sizes) + " |")
    print("|---" + "|--:" * len(sizes) + "|")
    for name in columns[0]:
        print(f"| {name} | " + " | ".join(_shown(column[name]) for column in columns) + " |")
    print(f"\n{_apart(_ingest_tenfold, options.work / 'seed')}")


def _built(data: Path, smaller: Path | None, path: Path, size: int) -> Figures:
    record, seed = path.with_suffix(".json"), path.with_name("seed")
    if not (record.exists() and _is_indexed(path)):
        _apart(_ingest, seed, data / "newspapers/ocr.jsonl")
        record.write_text(json.dumps(_apart(_grow, seed, smaller, path, size)))
    return json.loads(record.read_text())


def _is_indexed(path: Path) -> bool:
    with Archive(path) as archive:
        return index_folder(archive.store, archive.settings).is_dir()


def _ingest(path: Path, documents: Path) -> None:
    with Archive(path, create=True) as archive:
        archive.ingest(documents)


def _grow(seed: Path, smaller: Path | None, path: Path, size: int) -> Figures:
    before = json.loads(smaller.with_suffix(".json").read_text())[_BUILDING] if smaller else 0
    return {
        _BUILDING: before + grow(seed, smaller, path, size),
        "Peak memory while indexing, MB": _peak(),
        "Disk, MB": _megabytes(path, "*"),
        "Of that, vectors": _megabytes(path, "vectors.f32"),
        "Of that, compressed vectors": _megabytes(path, "*.faiss"),
    }


def _time(paths: Sequence[Path], questions: list[str]) -> list[Figures]:
    """No archive meets a question twice."""
    half = len(questions) // 2
    with ExitStack() as stack:
        archives = [stack.enter_context(Archive(path)) for path in paths]
        for archive in archives:
            archive.ask(_WARM_UP)
        searches = [partial(_unranked(archive), k=_TOP) for archive in archives]
        plain = _in_turns(searches, questions[:half])
        filtered = _in_turns([partial(step, filters=_FILTERS) for step in searches], questions[half:][::2])
        asked = _in_turns([archive.ask for archive in archives], questions[half:][1::2])
        finds = [archive.find for archive in archives]
        named, phrased = (_in_turns(finds, some) for some in _names_and_phrases(archives[0], half))
        archives[0].add(_unseen(archives[0], 1))  # Loads what only ingest needs.
        added = [_clocked(archive.add, _unseen(archives[0], _ISSUE)) for archive in archives]
    rows = {
        "Candidate search, median": np.median(plain, axis=1),
        "Candidate search, 95th percentile": np.percentile(plain, 95, axis=1),
        "With a date and language filter, median": np.median(filtered, axis=1),
        "`ask`, mean": asked.mean(axis=1),
        "`find`, a name, median": np.median(named, axis=1),
        "`find`, a phrase, median": np.median(phrased, axis=1),
        f"Adding {_ISSUE} documents": np.array(added),
    }
    return [
        {
            f"{name}, {unit}": float(1000 * seconds[at, clock])
            for name, seconds in rows.items()
            for clock, unit in enumerate(("ms", "CPU ms"))
        }
        for at in range(len(paths))
    ]


def _serve(path: Path, questions: list[str]) -> Figures:
    """The server's memory. Then the index's nearest vectors, against a scan of them all."""
    with tempfile.TemporaryDirectory() as cache, Archive(path) as archive:
        os.environ["RETICENT_CACHE"] = cache
        with TestClient(create_app(archive)) as client:
            for question in (_WARM_UP, *questions[::3]):
                client.post("/api/ask", json={"question": question}).raise_for_status()
            for query in chain(*_names_and_phrases(archive, 20)):
                client.post("/api/find", json={"query": query}).raise_for_status()
        peak, index = _peak(), archive.index
        queries = load_embedder(archive.settings.models).questions(questions)
        scores = queries @ Indexer(archive.store, archive.settings).vectors.mapped(0, index.embedded).T
        kept = [
            np.mean(exact[[id for id, _ in index.dense(query, _TOP)]] >= np.sort(exact)[-_TOP] - 1e-6)
            for query, exact in zip(queries, scores, strict=True)
        ]
    return {
        "Peak memory while serving, MB": peak,
        f"Exact top {_TOP} vectors kept, %": 100 * float(np.mean(kept)),
    }


def _ingest_tenfold(seed: Path) -> str:
    """Into an empty archive, with language detection, cutting and embedding.

    The larger delivery is ten misreadings of the smaller, which runs before and after it.
    """
    lines = []
    with Archive(seed) as source:
        for number, copies in (1, 1), (_DELIVERY, 1), (_DELIVERY, 10), (_DELIVERY, 1):
            documents = [document for _ in range(copies) for document in _unseen(source, number)]
            with tempfile.TemporaryDirectory() as folder, Archive(folder, create=True) as archive:
                wall, processor = _clocked(archive.add, documents)
                size = f"{len(documents):,} documents, {archive.index.size:,} passages"
            lines.append(f"The whole of ingest, {size}: {wall:.1f} s, {processor:.1f} CPU s.")
    return "\n".join(lines[1:])  # The first loaded the models.


def _unseen(archive: Archive, number: int) -> list[Document]:
    """Misread afresh, so that no cache holds them."""
    copy = secrets.randbits(32) + 1
    spaced = islice(archive.documents(), 0, 7 * number, 7)
    return [replace(misread(old, copy, copy + at), language=None, cuts=None) for at, old in enumerate(spaced)]


def _names_and_phrases(archive: Archive, number: int) -> tuple[list[str], list[str]]:
    """From documents spread over the newspapers: a capitalised word within a sentence, and three words."""
    texts = [document.text for document in islice(archive.documents(), 0, 4000, 20)]
    names, phrases = (
        [found[1] for text in texts if (found := re.search(pattern, text[200:]))][:number]
        for pattern in (r"[a-z] ([A-Z][a-z]{4,})\b", r" (\w+ \w+ \w+) ")
    )
    return names, [f'"{phrase}"' for phrase in phrases]


def _unranked(archive: Archive) -> Callable[..., object]:
    return partial(search, archive.index, archive.settings.changed({"retrieval.rerank": 0}))


def _in_turns(steps: Sequence[Callable[[str], object]], questions: Sequence[str]) -> np.ndarray:
    """By step, question and clock. Taking turns, the steps meet the same load on the machine."""
    seconds = np.zeros((len(steps), len(questions), 2))
    for number, question in enumerate(questions):
        for at in np.roll(range(len(steps)), number):
            seconds[at, number] = _clocked(steps[at], question)
    return seconds


def _clocked(step: Callable[[Any], object], given: Any) -> tuple[float, float]:
    """Seconds by the wall clock and of all this process's threads, from a cold cache of model calls."""
    with cold():
        wall, processor = time.perf_counter(), time.process_time()
        step(given)
        return time.perf_counter() - wall, time.process_time() - processor


def _apart(function: Callable[..., Any], *arguments: Any) -> Any:
    """In a new process, which has its own peak of memory."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def _peak() -> float:
    """Resident memory, which counts the pages of mapped files too."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6


def _megabytes(folder: Path, pattern: str) -> float:
    return sum(file.stat().st_size for file in folder.rglob(pattern)) / 1e6


def _shown(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}"


if __name__ == "__main__":
    main()
