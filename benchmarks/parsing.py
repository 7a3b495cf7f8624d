"""What reading METS/ALTO costs against lxml's bare parse, and whether memory grows with a delivery.

python -m benchmarks.parsing [FOLDER...] [--rounds N] [--issues FEW MANY]

Reading is everything between a folder and its documents: recognising files, parsing them, and putting
articles together with their word boxes. Storing and indexing are not part of it.
"""

import argparse
import multiprocessing
import os
import resource
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median

from lxml import etree

from reticent.ingest.delivery import Sourced, read_delivery
from reticent.settings.ingest import Ingest


def _parse(files: list[Path]) -> None:
    for file in files:
        etree.parse(file)


def _read(folder: Path) -> int:
    """Read a delivery, and return its number of word boxes."""
    words = 0
    for item in read_delivery([folder], Ingest()):
        if isinstance(item, Sourced):
            words += len(item.document.words)
        elif item.status == "failed":
            raise SystemExit(item.reason)
    return words


def _seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def _speed(folders: list[Path], rounds: int) -> None:
    """Print the median time of reading each delivery beside that of only parsing its XML."""
    print("| Delivery | Words | lxml, ms | Reticent, ms | Ratio |\n|---|---|---|---|---|")
    rows = []
    for folder in folders:
        words = _read(folder)
        sides = partial(_parse, sorted(folder.rglob("*.xml"))), partial(_read, folder)
        # In turns, so that a change in the machine's load falls on both.
        times = [[_seconds(side) for side in sides] for _ in range(rounds)]
        rows.append((f"`{folder.name}`", words, *map(median, zip(*times, strict=True))))
    rows.append(("All", *(sum(row[column] for row in rows) for column in (1, 2, 3))))
    for name, words, bare, ours in rows:
        print(f"| {name} | {words:,} | {bare * 1000:.0f} | {ours * 1000:.0f} | {ours / bare:.2f} |")


def _peak(folder: Path) -> tuple[int, float]:
    """Read a delivery, and return its number of words and this process's peak memory in megabytes."""
    words = _read(folder)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return words, peak / (1 << 20 if sys.platform == "darwin" else 1 << 10)


def _memory(issue: Path, counts: list[int]) -> None:
    """Print the peak memory of reading each of those numbers of copies of an issue."""
    print(f"\n| Copies of `{issue.name}` | Words | Peak memory, MB | Ratio |\n|---|---|---|---|")
    first = None
    for count in counts:
        with tempfile.TemporaryDirectory() as scratch:
            original = shutil.copytree(issue, Path(scratch) / "0", copy_function=shutil.copyfile)
            for copy in range(1, count):
                shutil.copytree(original, Path(scratch) / str(copy), copy_function=os.link)
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
                words, peak = fresh.submit(_peak, Path(scratch)).result()
        first = first or peak
        print(f"| {count} | {words:,} | {peak:.0f} | {peak / first:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="an issue in each")
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--issues", type=int, nargs="*", default=[10, 200], help="copies of the first folder")
    arguments = parser.parse_args()
    folders = arguments.folders
    if arguments.issues:
        # First, because a new process inherits the peak of the one that starts it.
        _memory(folders[0], arguments.issues)
        print()
    _speed(folders, arguments.rounds)


if __name__ == "__main__":
    main()
