"""Many clients against `reticent serve`, and the same questions through `reticent ask --questions`.

Each side starts from an empty cache of model calls and sees each question once. Neither is charged for
loading its models.
"""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import httpx
import psutil

from reticent.corpora.layouts.question_files import load_questions
from reticent.corpora.questions import Question, write_questions
from reticent.text.views import fold

_RETICENT = [sys.executable, "-m", "reticent"]
_DELIBERATE = (429, 503)
_LEAST_THROUGHPUT = 0.9
_MOST_GROWTH = 1.1
_SECONDS_TO_START = 600


@dataclass
class Load:
    answers: dict[str, Any] = field(default_factory=dict)
    statuses: list[int | str] = field(default_factory=list)
    waits: list[float] = field(default_factory=list)
    megabytes: list[float] = field(default_factory=list)
    seconds: float = 0.0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path, help="an archive whose ingest has finished")
    parser.add_argument("questions", type=Path)
    parser.add_argument("--clients", type=int, default=16)
    parser.add_argument("--seconds", type=float, default=120)
    given = parser.parse_args()
    questions = list({fold(one.question): one for one in load_questions(given.questions)}.values())
    random.Random(0).shuffle(questions)
    first, *rest = questions
    with tempfile.TemporaryDirectory() as scratch:
        with serving(given.archive, Path(scratch)) as (client, server):
            client.post("/api/ask", json={"question": first.question}).raise_for_status()
            load = put_under_load(client, server, rest, given.clients, given.seconds)
        asked = [question for question in rest if question.id in load.answers]
        _, starting = ask(given.archive, [first], Path(scratch) / "one")
        answers, seconds = ask(given.archive, [first, *asked], Path(scratch) / "all")
    if len(asked) == len(rest):
        print("The questions ran out early. None is repeated, since the cache would answer it.\n")
    sys.exit(0 if report(load, answers, seconds - starting, given.clients) else 1)


@contextmanager
def serving(archive: Path, scratch: Path) -> Iterator[tuple[httpx.Client, psutil.Process]]:
    config, log = scratch / "server.toml", scratch / "server.log"
    # The clients share one address, and the limit for one reader would cap them all.
    config.write_text("server.requests_per_minute = 1_000_000\n")
    command = [*_RETICENT, "serve", str(archive), "--port", "0", "--config", str(config)]
    with (
        log.open("w") as file,
        subprocess.Popen(command, env=_cold(scratch / "server"), stderr=file) as server,
    ):
        try:
            for _ in range(_SECONDS_TO_START):
                time.sleep(1)
                if server.poll() is not None:
                    break
                if address := re.search(r"http://127\.0\.0\.1:\d+", log.read_text()):
                    with httpx.Client(base_url=address[0], timeout=300, trust_env=False) as client:
                        if client.get("/readyz").is_success:
                            yield client, psutil.Process(server.pid)
                            return
            sys.exit(f"The server did not become ready:\n{log.read_text()}")
        finally:
            server.terminate()


def put_under_load(
    client: httpx.Client, server: psutil.Process, questions: Sequence[Question], clients: int, seconds: float
) -> Load:
    load, unasked, done = Load(), iter(questions), threading.Event()
    began = time.monotonic()

    def keep_asking(_: int) -> None:
        while time.monotonic() - began < seconds and (question := next(unasked, None)):
            sent = time.monotonic()
            try:
                reply = client.post("/api/ask", json={"id": question.id, "question": question.question})
            except httpx.HTTPError as error:
                load.statuses.append(type(error).__name__)
                continue
            load.statuses.append(reply.status_code)
            if reply.is_success:
                load.answers[question.id] = reply.json()
                load.waits.append(time.monotonic() - sent)
            time.sleep(int(reply.headers.get("retry-after", 0)))

    def watch_memory() -> None:
        while not done.wait(0.25):
            load.megabytes.append(server.memory_info().rss / 1e6)

    threading.Thread(target=watch_memory, daemon=True).start()
    with ThreadPoolExecutor(clients) as threads:
        list(threads.map(keep_asking, range(clients)))
    load.seconds = time.monotonic() - began
    done.set()
    return load


def ask(archive: Path, questions: Sequence[Question], folder: Path) -> tuple[dict[str, Any], float]:
    """The command line's answers, and the seconds from its start to its last."""
    folder.mkdir()
    write_questions(folder / "questions.jsonl", questions)
    command = [*_RETICENT, "ask", str(archive), "--questions", str(folder / "questions.jsonl"), "--json"]
    began = time.monotonic()
    output = subprocess.run(command, env=_cold(folder), stdout=subprocess.PIPE, check=True).stdout
    seconds = time.monotonic() - began
    return {answer["id"]: answer for answer in map(json.loads, output.splitlines())}, seconds


def report(load: Load, answers: dict[str, Any], seconds: float, clients: int) -> bool:
    """Prints the table, and says whether every target was met."""
    count, statuses = len(load.answers), Counter(load.statuses)
    deliberate = sum(statuses[status] for status in _DELIBERATE)
    errors = statuses.total() - statuses[200] - deliberate
    same = sum(answers[id] == answer for id, answer in load.answers.items())
    # In the first quarter the index's pages are still being read in.
    quarter = max(1, len(load.megabytes) // 4)
    early, late = map(statistics.median, (load.megabytes[quarter : 2 * quarter], load.megabytes[-quarter:]))
    served, direct = count / load.seconds, count / seconds
    waits = statistics.quantiles(load.waits, n=20)
    rows = [
        ("Errors", f"{errors}, and {deliberate} deliberate 429 or 503", "none", errors == 0),
        ("Answers equal to the command line's", f"{same} of {count}", "all", same == count),
        (
            "Memory, last quarter ÷ second",
            f"{late / early:.2f} ({late:,.0f} ÷ {early:,.0f} MB)",
            f"≤ {_MOST_GROWTH}",
            late / early <= _MOST_GROWTH,
        ),
        (
            "Throughput ÷ that of `ask --questions`",
            f"{served / direct:.2f} ({served:.2f} ÷ {direct:.2f} a second)",
            f"≥ {_LEAST_THROUGHPUT}",
            served / direct >= _LEAST_THROUGHPUT,
        ),
    ]
    print(f"{clients} clients for {load.seconds:.0f} s on {os.cpu_count()} cores. Replies: {dict(statuses)}.")
    print(f"A client waited {waits[9]:.1f} s at the median, and {waits[18]:.1f} s at the 95th percentile.\n")
    print("| | Measured | Target | Met |\n|---|---|---|---|")
    for name, measured, target, met in rows:
        print(f"| {name} | {measured} | {target} | {'yes' if met else 'no'} |")
    return all(met for *_, met in rows)


def _cold(folder: Path) -> dict[str, str]:
    return os.environ | {"RETICENT_CACHE": str(folder / "cache")}


if __name__ == "__main__":
    main()
