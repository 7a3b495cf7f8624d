"""Every probe, with the quoting reader and flan-t5-small, on a sample of English XQuAD `test` questions.

python -m benchmarks.probes [DATA] [--questions N] [--readers NAME ...] [--update docs/probes.md]

XQuAD is Wikipedia, which a model may remember, and people translated its questions.
"""

import argparse
import random
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from reticent.core.settings import Settings
from reticent.corpora.layouts.lookup import load_questions
from reticent.corpora.twins import Corpus, load_corpus
from reticent.eval.probes import PROBES, run_probe
from reticent.eval.probes.rows import Row

_MODEL = Path(__file__).parents[1] / "examples/flan-t5-small.toml"
_READERS = "quoting", "flan-t5-small"
_SHOWN_OTHERWISE = "refused", "right", "change in right candidates"


def translated(data: Path) -> Corpus:
    """The English corpus, with each question also in German and Spanish."""
    corpus = load_corpus(*(data / f"scanned/en/{part}.jsonl" for part in ("ocr-light", "clean", "questions")))
    english = {question.id.removeprefix("en-"): question for question in corpus.questions}
    others = [
        replace(twin, id=other.id, question=other.question, language=code)
        for code in ("de", "es")
        for other in load_questions(data / f"scanned/{code}/questions.jsonl")
        if (twin := english.get(other.id.removeprefix(f"{code}-")))
    ]
    return replace(corpus, questions=corpus.questions + others)


def line(probe: str, row: Row) -> str:
    measures = row.get("measures", {})
    other = [f"{label} {figure(value)}" for label, value in measures.items() if label not in _SHOWN_OTHERWISE]
    if row.get("errors"):
        other.append(f"{row['errors']} failed")
    if "errors" not in row:
        other.append(f"Does not apply. {row['note']}")
    count = next((value["n"] for value in measures.values() if isinstance(value, dict)), "")
    cells = [
        f"{change(row[key]) if row.get(key) else figure(measures[level]) if level in measures else ''}"
        for key, level in (("refusals", "refused"), ("right", "right"))
    ]
    return f"| {probe} | {row['variant']} | {count} | {' | '.join(cells)} | {'; '.join(other)} |"


def figure(value: Any) -> str:
    return f"{value['value']:.2f}" if isinstance(value, dict) else str(value)


def change(estimate: dict[str, Any]) -> str:
    if estimate["low"] is None:
        return f"{estimate['value']:+.2f}"
    return "{value:+.2f} ({low:+.2f} to {high:+.2f})".format_map(estimate)


def update(page: Path, reader: str, table: str) -> None:
    marked = re.compile(rf"(?<=<!-- {reader} -->\n).*?(?=<!-- end -->)", re.S)
    text, found = marked.subn(lambda _: f"\n{table}\n\n", page.read_text("utf-8"))
    if not found:
        raise SystemExit(f"{page} has no place for the table. Add <!-- {reader} --> and <!-- end --> lines.")
    page.write_text(text, "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--questions", type=int, default=16)
    parser.add_argument("--readers", nargs="+", choices=_READERS, default=_READERS)
    parser.add_argument("--update", type=Path, help="a page whose marked tables are replaced")
    arguments = parser.parse_args()

    corpus = translated(arguments.data)
    pool = [one for one in corpus.questions if (one.split, one.language) == ("test", "en") and one.evidence]
    random.Random(0).shuffle(pool)
    # With no threshold, the refusals are the model's own. The quoting reader refuses through its confidence.
    model = Settings.load(_MODEL).changed({"chat.max_tokens": 48, "reading.min_confidence": 0})
    # The model writes the rewordings for both readers.
    readers = {"quoting": Settings(chat=model.chat), "flan-t5-small": model}
    for name in arguments.readers:
        settings = readers[name]
        lines = ["| Probe | Variant | n | Refused | Right | Other |", "|---" * 6 + "|"]
        for probe in PROBES:
            rows = run_probe(
                probe, settings, corpus, pool[: arguments.questions], settings.reading.min_confidence
            )
            lines += [line(probe, row) for row in rows]
        table = "\n".join(lines)
        print(f"{name}\n\n{table}\n", flush=True)
        if page := arguments.update:
            update(page, name, table)


if __name__ == "__main__":
    main()
