"""Puts `reticent serve` under load.

    python -m benchmarks.load ARCHIVE QUESTIONS
    python -m benchmarks.load ARCHIVE QUESTIONS --readers 50 --clients 10

Clients ask the questions, each as soon as its last is answered. Their answers and their pace are compared
with those of `reticent ask --questions`. Each side starts from an empty cache of model calls and sees each
question once, and neither is charged for loading its models.

With `--readers`, that many more search for words of the questions and open the first mention, without a
pause. The table then says how each kind of request fared.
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
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import httpx
import psutil
from lxml import html

from benchmarks.tables import print_table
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
    """What came of one kind of request: each reply's status, and the seconds that each success took."""

    answers: dict[str, Any] = field(default_factory=dict)
    statuses: list[int | str] = field(default_factory=list)
    waits: list[float] = field(default_factory=list)
    megabytes: list[float] = field(default_factory=list)
    seconds: float = 0.0

    def timed(self, send: Callable[[], httpx.Response]) -> httpx.Response | None:
        """Send a request and record it. Return its reply if it succeeded, or else wait as it says."""
        sent = time.monotonic()
        try:
            reply = send()
        except httpx.HTTPError as error:
            self.statuses.append(type(error).__name__)
            return None
        self.statuses.append(reply.status_code)
        if not reply.is_success:
            time.sleep(int(reply.headers.get("retry-after", 0)))
            return None
        self.waits.append(time.monotonic() - sent)
        return reply


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("archive", type=Path, help="an archive whose ingest has finished")
    parser.add_argument("questions", type=Path)
    parser.add_argument("--clients", type=int, default=16, help="how many ask questions")
    parser.add_argument("--readers", type=int, default=0, help="how many search meanwhile")
    parser.add_argument("--seconds", type=float, default=120)
    given = parser.parse_args()
    questions = list({fold(one.question): one for one in load_questions(given.questions)}.values())
    random.Random(0).shuffle(questions)
    first, *rest = questions
    with tempfile.TemporaryDirectory() as scratch:
        with serving(given.archive, Path(scratch)) as (client, server):
            client.post("/api/ask", json={"question": first.question}).raise_for_status()
            with ThreadPoolExecutor(1) as aside:
                reading = aside.submit(read, client, rest, given.readers, given.seconds)
                load = put_under_load(client, server, rest, given.clients, given.seconds)
        if given.readers:
            print(f"{given.readers} readers and {given.clients} askers on {os.cpu_count()} cores.")
            sys.exit(0 if report_readers(reading.result() | {"Questions": load}) else 1)
        asked = [question for question in rest if question.id in load.answers]
        _, starting = ask(given.archive, [first], Path(scratch) / "one")
        answers, seconds = ask(given.archive, [first, *asked], Path(scratch) / "all")
    if len(asked) == len(rest):
        print("The questions ran out early. None is repeated, since the cache would answer it.\n")
    sys.exit(0 if report(load, answers, seconds - starting, given.clients) else 1)


@contextmanager
def serving(archive: Path, scratch: Path) -> Iterator[tuple[httpx.Client, psutil.Process]]:
    """Start a server, and yield a client for it and its process once it is ready."""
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
    """Let clients ask the questions for so many seconds, and watch the server's memory."""
    load, unasked, done = Load(), iter(questions), threading.Event()
    began = time.monotonic()

    def keep_asking(_: int) -> None:
        while time.monotonic() - began < seconds and (question := next(unasked, None)):
            body = {"id": question.id, "question": question.question}
            if reply := load.timed(partial(client.post, "/api/ask", json=body)):
                load.answers[question.id] = reply.json()

    def watch_memory() -> None:
        while not done.wait(0.25):
            load.megabytes.append(server.memory_info().rss / 1e6)

    threading.Thread(target=watch_memory, daemon=True).start()
    with ThreadPoolExecutor(clients) as threads:
        list(threads.map(keep_asking, range(clients)))
    load.seconds = time.monotonic() - began
    done.set()
    return load


def read(
    client: httpx.Client, questions: Sequence[Question], readers: int, seconds: float
) -> dict[str, Load]:
    """Let readers search for the longest word of each question, and open its first mention."""
    searches, quotes, began = Load(), Load(), time.monotonic()

    def keep_reading(seed: int) -> None:
        choose = random.Random(seed).choice
        while time.monotonic() - began < seconds:
            word = max(fold(choose(questions).question).split(), key=len)
            if reply := searches.timed(partial(client.get, "/search", params={"q": word})):
                for address in html.fromstring(reply.text).xpath("(//ol[@class='concordance']//a)[1]/@href"):
                    quotes.timed(partial(client.get, address))

    with ThreadPoolExecutor(max(readers, 1)) as threads:
        list(threads.map(keep_reading, range(readers)))
    return {"Searches": searches, "Quotes opened": quotes}


def report_readers(loads: dict[str, Load]) -> bool:
    """Print the table, and say whether every request of the readers succeeded."""
    print_table(
        {
            name: {
                "Requests": len(load.statuses),
                "Turned away (429 or 503)": (refused := sum(one in _DELIBERATE for one in load.statuses)),
                "Errors": len(load.statuses) - len(load.waits) - refused,
                "Median wait, s": f"{statistics.median(load.waits or [0]):.1f}",
                "Longest wait, s": f"{max(load.waits, default=0):.1f}",
            }
            for name, load in loads.items()
        }
    )
    return all(len(load.waits) == len(load.statuses) for name, load in loads.items() if name != "Questions")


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
    """Print the table, and say whether every target was met."""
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
