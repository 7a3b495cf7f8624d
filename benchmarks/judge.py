"""Measures how often the default judge, and a chat judge, agree with verdicts on real models' replies.

python -m benchmarks.judge [--misses]

Each row of data/replies.jsonl is a reply to a question of the demo corpus. Its `verdict` is model-labelled,
by a model that saw neither judge. `chat` is what a capable model said to the chat judge's own prompt.
The rows are in two halves, by question. Tune only on `tune`, and publish only `test`.
"""

import argparse
import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from reticent.eval.judging.own_judge import verdict_in
from reticent.eval.statistics.bootstrap import interval
from reticent.eval.summary.formatting import bounded
from reticent.text.prose.verdicts import VERDICTS, judge_prose

DATA = Path(__file__).with_name("data") / "replies.jsonl"
Row = dict[str, Any]


def judged(half: str, path: Path = DATA) -> list[Row]:
    """Load one half of the replies, and add each judge's verdict to every row."""
    rows = [row for line in path.read_text("utf-8").splitlines() if (row := json.loads(line))["half"] == half]
    for row in rows:
        row["default"], row["unsure"] = judge_prose(row["question"], row["reply"], row["answers"])
        row["chat"] = verdict_in(row["chat"])
    return rows


def table(rows: Sequence[Row]) -> str:
    """Make the Markdown table of how often each judge agrees with the labels."""
    parts = {
        "All": rows,
        "Of a capable model": [row for row in rows if row["model"] == "capable"],
        "Of small models": [row for row in rows if row["model"] != "capable"],
        **{f"Labelled {verdict}": [row for row in rows if row["verdict"] == verdict] for verdict in VERDICTS},
        "Where the default judge is sure": [row for row in rows if not row["unsure"]],
        "Where it is unsure": [row for row in rows if row["unsure"]],
    }
    lines = ["| Replies | Number | Default judge agrees | Chat judge agrees |", "|---|---|---|---|"]
    for name, some in parts.items():
        groups = [row["question"] for row in some]
        shares = (
            interval([row[judge] == row["verdict"] for row in some], groups) for judge in ("default", "chat")
        )
        lines.append(f"| {name} | {len(some)} | {' | '.join(bounded(asdict(share)) for share in shares)} |")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--misses", action="store_true", help="list the default judge's misses on `tune`")
    given = parser.parse_args()
    if not given.misses:
        return print(table(judged("test", given.data)))
    for row in judged("tune", given.data):
        if row["default"] != row["verdict"]:
            print(
                f"{row['verdict']}, judged {row['default']}:", row["question"], row["answers"], row["reply"]
            )


if __name__ == "__main__":
    main()
