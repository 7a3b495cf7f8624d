"""What `ask` gives on the `test` questions of the evaluation data, and how true its refusals are.

python -m benchmarks.answers DATA CORPUS... [--config FILE] [--most N] [--out FOLDER]

A corpus is `pages`, `squad`, `scanned/LANGUAGE`, or `newspapers/` and the name of a file of questions.
"""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.tables import print_table
from reticent import Answer, Settings
from reticent.cli.asking import each
from reticent.corpora.questions import Question
from reticent.corpora.twins import Corpus
from reticent.corpora.working import working_archive
from reticent.eval.judging.judge import Judge, is_legible
from reticent.eval.running.plan import sampled
from reticent.records.answers import DENYING
from reticent.text.alignment import align
from scripts.corpora import corpus


def answers(loaded: Corpus, questions: list[Question], settings: Settings) -> list[Answer]:
    """Ask each question of an archive of the corpus's OCR text."""
    with working_archive(loaded.ocr.values(), settings) as archive:
        return [answer for _, answer in each(questions, lambda one: archive.ask(one.question, id=one.id))]


def figures(loaded: Corpus, questions: Sequence[Question], given: Sequence[Answer]) -> dict[str, str]:
    """Judge the answers, and return one column of the table by the names of its rows."""
    judge, pairs = Judge.of(loaded, "ocr"), list(zip(questions, given, strict=True))
    if failed := [answer.message for answer in given if answer.status == "error"]:
        sys.exit(f"{len(failed)} questions failed. The first: {failed[0]}")
    answerable = np.array([question.answerable for question in questions])
    answered = np.array([answer.status == "answered" for answer in given])
    knows = np.array([bool(a.candidate and judge.is_right(q, a.candidate)) for q, a in pairs])
    confidence = np.array([a.candidate.confidence if a.candidate else np.nan for a in given])
    first = np.array([any(judge.is_hit(q, one) for one in a.nearest[:1]) for q, a in pairs])
    shown = np.array([any(judge.is_hit(q, one) for one in a.nearest) for q, a in pairs])
    denied = np.array([answer.reason in DENYING for answer in given])
    absent = np.array([answer.reason == "insufficient_evidence" for answer in given])
    damaged = np.array([answer.reason == "unreadable_evidence" for answer in given])
    proposed, right = ~np.isnan(confidence), answered & knows
    lengths = [len(answer.answer) for answer, ok in zip(given, right, strict=True) if ok]
    ranked = 0 < knows[proposed].sum() < proposed.sum()
    return {
        "Questions (answerable)": f"{len(questions)} ({answerable.sum()})",
        "Yield": _share(right, answerable),
        "Risk": _share(~knows, answered, counted=True),
        "Answered or shown first": _share(right | first, answerable),
        "Denied though shown": _share(denied & shown, answerable),
        "Yield with no threshold": _share(knows, answerable),
        "ROC area": f"{roc_auc_score(knows[proposed], confidence[proposed]):.2f}" if ranked else "",
        "Right, at a confidence of 0.7 to 0.9": _share(knows, abs(confidence - 0.8) <= 0.1, counted=True),
        "`insufficient_evidence`: there is no answer": _share(~answerable, absent, counted=True),
        "`no_evidence`: none of the nearest has one": _share(~shown, denied & ~absent, counted=True),
        "`unreadable_evidence`: the words are illegible": _share(
            np.array([_is_misread(loaded, answer) for answer in given]),
            damaged & bool(loaded.clean),
            counted=True,
        ),
        "Characters in a right answer": f"{np.mean(lengths):.0f}" if lengths else "",
    }


def recall(loaded: Corpus, questions: Sequence[Question], settings: Settings) -> str:
    """Return the share of answerable questions for which search finds a hit among its first five."""
    judge, answerable = Judge.of(loaded, "ocr"), [one for one in questions if one.answerable]
    with working_archive(loaded.ocr.values(), settings) as archive:
        found = [
            any(judge.is_hit(one, hit) for hit in archive.search(one.question).passages) for one in answerable
        ]
    return f"{np.mean(found):.2f}" if found else ""


def _share(which: np.ndarray, among: np.ndarray, *, counted: bool = False) -> str:
    """Format the share of `among` for which `which` holds. With `counted`, add the two counts."""
    count = f" ({which[among].sum()} of {among.sum()})" if counted else ""
    return f"{which[among].mean():.2f}{count}" if among.any() else ""


def _is_misread(loaded: Corpus, answer: Answer) -> bool:
    """Say whether the candidate is illegible, by its clean twin."""
    found = answer.candidate
    if not found or (id := found.citations[0].document) not in loaded.clean:
        return False
    clean = loaded.clean[id].text
    twin = align(clean, loaded.ocr[id].text).backward((found.start, found.end))
    return not (twin and is_legible(found.answer, clean[slice(*twin)]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--config", default="default")
    parser.add_argument("--most", type=int, metavar="N", help="a fixed sample of each corpus's questions")
    parser.add_argument("--out", type=Path, help="a folder for the answers")
    options, columns = parser.parse_args(), {}
    for name in options.corpora:
        loaded = corpus(options.data, name)
        questions = sampled([one for one in loaded.questions if one.split == "test"], options.most, 0)
        given = answers(loaded, questions, Settings.load(options.config))
        if options.out:
            lines = (json.dumps(answer.to_json(candidate=True)) + "\n" for answer in given)
            (options.out / f"{name.replace('/', '-')}.jsonl").write_text("".join(lines), encoding="utf-8")
        columns[name] = figures(loaded, questions, given)
        columns[name]["Recall@5"] = recall(loaded, questions, Settings.load(options.config))
    print_table(columns)


if __name__ == "__main__":
    main()
