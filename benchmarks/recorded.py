"""What a capable model gives, by playing its recorded replies back through the real client.

python -m benchmarks.recorded DATA OUT [--only PART ...]

`answers` measures the `test` questions, and certifies a threshold on some `train` ones. `causes` runs the
evaluator on the pieces, which have clean twins. A change to search or to the prompt leaves prompts without a
reply. They are written to OUT/prompts.json, for `scripts/record.py`, and no figure is given.
"""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path

import reticent
from benchmarks.answers import answers, figures
from benchmarks.figure import figure
from benchmarks.tables import print_table
from reticent import Answer, Settings
from reticent.corpora.questions import Question
from reticent.eval.judging.judge import Judge
from reticent.eval.running.plan import sampled
from reticent.eval.statistics.learn_then_test import certify
from reticent.eval.systems.recording import Recording, playing, question_of
from scripts.corpora import corpus

RECORDING = Path(__file__).with_name("data") / "recording.jsonl"
CORPORA = "pages", "newspapers/natural"
CERTIFYING, RISK = 110, 0.1
Outcome = tuple[float | None, bool]


def outcomes(judge: Judge, questions: list[Question], given: list[Answer]) -> Iterator[Outcome]:
    """Yield the confidence of each question's candidate, and whether the candidate is right."""
    for question, answer in zip(questions, given, strict=True):
        found = answer.candidate
        yield found and found.confidence, bool(found and judge.is_right(question, found))


def measure_answers(data: Path, settings: Settings, recording: Recording) -> None:
    """Print the figures on `test`, also at a threshold that is certified on some `train` questions."""
    columns, certifying, tested = {}, list[Outcome](), {}
    for name in CORPORA:
        loaded = corpus(data, name)
        train, test = ([one for one in loaded.questions if one.split == split] for split in ("train", "test"))
        train, judge = sampled(train, CERTIFYING, 0), Judge.of(loaded, "ocr")
        certifying += outcomes(judge, train, answers(loaded, train, settings))
        given = answers(loaded, test, settings)
        if not recording.missing:
            columns[name] = figures(loaded, test, given)
            tested[name] = list(outcomes(judge, test, given)), sum(one.answerable for one in test)
    if recording.missing:
        return
    print(certificate := certify(*zip(*certifying, strict=True), RISK))
    for name, (found, answerable) in tested.items():
        if certificate.threshold is not None:
            right = [ok for confidence, ok in found if (confidence or 0) >= certificate.threshold]
            columns[name][f"Yield (risk), certified for {RISK}"] = (
                f"{sum(right) / answerable:.2f} ({1 - sum(right) / len(right):.2f})"
            )
    print_table(columns)


def measure_causes(data: Path, out: Path, settings: Settings) -> None:
    """Evaluate every question on OCR and clean text, and run the other arms for those that failed."""
    texts = data / "newspapers" / "ocr.jsonl", data / "newspapers" / "clean.jsonl"
    options = {"settings": settings, "overwrite": True}
    questions = data / "newspapers" / "natural.jsonl"
    both = reticent.evaluate(*texts, questions, out / "both", split="test", arms=["clean"], **options)
    failed = {case["id"] for case in both.cases if case["answerable"] and case["outcome"] != "right"}
    rows = [row for row in map(json.loads, questions.read_bytes().splitlines()) if row["id"] in failed]
    causes = reticent.evaluate(*texts, rows, out / "failed", **options)
    shown, arms = "{value:.2f} ({low:.2f}–{high:.2f})", both.summary["arms"]
    print_table({arm: {name: shown.format(**arms[arm][name]) for name in ("yield", "risk")} for arm in arms})
    figure(both, causes).savefig(out / "causes.svg", metadata={"Date": None, "Creator": None})
    print(both.finding)
    print({cause: share["count"] for cause, share in causes.summary["causes"].items()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--only", nargs="+", choices=["answers", "causes"], default=["answers", "causes"])
    given, recording = parser.parse_args(), Recording(RECORDING)
    given.out.mkdir(parents=True, exist_ok=True)
    with playing(recording, Settings()) as settings:
        if "answers" in given.only:
            measure_answers(given.data, settings, recording)
        if "causes" in given.only:
            measure_causes(given.data, given.out, settings)
    if recording.missing:
        groups = {one.question: one.group for name in CORPORA for one in corpus(given.data, name).questions}
        prompts = [
            {"messages": messages, "group": groups.get(question_of(messages), "")}
            for messages in recording.missing.values()
        ]
        (given.out / "prompts.json").write_text(json.dumps(prompts), encoding="utf-8")
        sys.exit(
            f"{len(prompts)} prompts have no reply, so no figure above counts. See {given.out}/prompts.json."
        )


if __name__ == "__main__":
    main()
