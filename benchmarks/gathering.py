"""What `gather` finds of the lists in the evaluation data, with the default reader and a recorded model.

python -m benchmarks.gathering DATA OUT [--only default|recorded|fit ...] [--split train|test ...]

`fit` prints the weights of the default reader's rows, from the `train` lists. Prompts that the recording
lacks are written to OUT/prompts.json, for `scripts/record.py`, and no figure is given for the model.
"""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import mean, median
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.linear_model import LogisticRegression

from benchmarks.tables import print_table
from reticent import Archive, Settings
from reticent.corpora.working import working_archive
from reticent.eval.systems.recording import Recording, playing, question_of
from reticent.generation.gathering.passage_rows import WEIGHTS, PassageRows
from reticent.records.citations import Citation
from reticent.records.documents import Passage
from reticent.records.gathering import BUDGET, Gathering, Item
from reticent.runtime.errors import ModelError
from reticent.text.agreement import same_answer
from scripts.corpora import corpus

RECORDING = Path(__file__).with_name("data") / "gathering.jsonl"
ABSENT = {
    "train": (
        "Which astronauts landed on the moon?",
        "Which ships were sunk at Trafalgar?",
        "Who was killed in the Chicago theatre fire?",
        "Which players scored for Manchester United?",
        "Quels volcans sont entrés en éruption en Islande ?",
        "Which bishops attended the Council of Trent?",
        "Welche Schiffe kamen in Danzig an?",
        "Which vessels arrived at Sydney?",
        "Who was married at Canterbury Cathedral?",
        "Which senators voted against the Alaska purchase?",
    ),
    "test": (
        "Who were the passengers of the Titanic?",
        "Which regiments fought at Stalingrad?",
        "Which computers were advertised for sale?",
        "Who was hanged at Tyburn?",
        "Quels coureurs ont gagné une étape du Tour de France ?",
        "Quels navires sont partis de Valparaiso ?",
        "Welche Sänger traten in Bayreuth auf?",
        "Which banks failed in Melbourne?",
        "everything on Winston Churchill",
        "all airports in this archive",
    ),
}
"""Model-written requests for what the pages lack."""
_MOST_ADDED = 40
"""The characters by which an answer may be longer than its item: enough for a title, but not a sentence."""
Listed = dict[str, Any]


def holds(quote: Citation | Passage, item: Listed) -> bool:
    return quote.document == item["document"] and quote.start <= item["start"] and item["end"] <= quote.end


def gives(row: Item, item: Listed) -> bool:
    """Say whether a row's answer overlaps an item, or is the same name elsewhere, and is not much longer."""
    [marked], there = row.marked, row.citations[0].document == item["document"]
    if not row.answer or len(row.answer) > len(item["text"]) + _MOST_ADDED:
        return False
    overlaps = there and marked.start < item["end"] and item["start"] < marked.end
    return overlaps or same_answer(row.answer, item["text"])


def paired(rows: Sequence[Item], items: Sequence[Listed]) -> int:
    """Count the items that are found, with a row of its own for each. A second row for an item is wrong."""
    fits = np.array([[gives(row, item) for item in items] for row in rows]).reshape(len(rows), len(items))
    return int(fits[linear_sum_assignment(fits, maximize=True)].sum())


def shares(found: Sequence[Sequence[bool]]) -> str:
    every = [one for some in found for one in some]
    return f"{mean(every):.2f} ({sum(every)} of {len(every)}; mean of lists {mean(map(mean, found)):.2f})"


def default_figures(archive: Archive, lists: list[Listed], split: str) -> dict[str, object]:
    given = [archive.gather(one["question"], limit=10) for one in lists]
    quoted = [
        [any(holds(quote, item) for row in found.items for quote in row.citations) for item in one["items"]]
        for one, found in zip(lists, given, strict=True)
    ]
    useful = [
        [any(holds(quote, item) for quote in row.citations for item in one["items"]) for row in found.items]
        for one, found in zip(lists, given, strict=True)
        if found.items
    ]
    empty = [not archive.gather(request).items for request in ABSENT[split]]
    return {
        "Items in the quotes of ten rows": shares(quoted),
        "Rows that hold an item": shares(useful),
        "Rows a list (median)": median(len(found.items) for found in given),
        "Requests for what is absent that get no row": f"{sum(empty)} of {len(empty)}",
    }


def played(archive: Archive, request: str, recording: Recording) -> Gathering:
    """Gather. A round without a reply is passed over, so that every prompt of the budget is logged."""
    gatherer = archive.gatherer(request, None, BUDGET)
    while not gatherer.finished:
        try:
            gatherer.read_on()
        except ModelError:
            if not recording.missing:
                raise
            gatherer.done += 1
    return gatherer.result()


def model_figures(lists: list[Listed], given: list[Gathering]) -> dict[str, object]:
    recalled, right = [], []
    for one, found in zip(lists, given, strict=True):
        rows = [row for row in found.items if row.answer]
        count = paired(rows, one["items"])
        recalled.append([at < count for at in range(len(one["items"]))])
        right += [[at < count for at in range(len(rows))]] if rows else []
    return {
        "Items found": shares(recalled),
        "Precision of the rows with an answer": shares(right) if right else "no rows",
        "Rows without an answer": sum(not row.answer for found in given for row in found.items),
        "Rows that the gate rejected": sum(found.rejected for found in given),
        "Stories read a list (median)": median(found.read for found in given),
    }


def fit(archive: Archive, lists: list[Listed]) -> dict[str, float]:
    """Fit the probability that a piece holds an item, on the first three rounds of each request."""
    signals, labels = [], []
    for one in [*lists, *({"question": request, "items": []} for request in ABSENT["train"])]:
        gatherer = archive.gatherer(one["question"], None, BUDGET)
        reader = PassageRows(gatherer.plan, archive.settings)
        for lead in (lead for leads in gatherer.rounds[: 3 if one["items"] else 2] for lead in leads):
            for piece, _, observed, _ in reader.observe(lead):
                signals.append([observed[name] for name in WEIGHTS if name != "constant"])
                labels.append(any(holds(piece, item) for item in one["items"]))
    model = LogisticRegression(C=3, max_iter=500).fit(signals, labels)
    return dict(
        zip(WEIGHTS, [round(float(one), 2) for one in (*model.intercept_, *model.coef_[0])], strict=True)
    )


def story_of(archive: Archive, item: Listed) -> str:
    passages = archive.index.passages(archive.index.passages_of([item["document"]])[item["document"]])
    return next(f"{one.document} {one.story}" for one in passages if item["start"] < one.end)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument(
        "--only", nargs="+", choices=["default", "recorded", "fit"], default=["default", "recorded"]
    )
    parser.add_argument("--split", nargs="+", choices=["train", "test"], default=["train", "test"])
    given, recording = parser.parse_args(), Recording(RECORDING)
    every = list(map(json.loads, (given.data / "pages" / "lists.jsonl").read_bytes().splitlines()))
    lists = {split: [one for one in every if one["split"] == split] for split in given.split}
    with working_archive(corpus(given.data, "pages").ocr.values(), Settings()) as archive:
        if "fit" in given.only:
            print(fit(archive, [one for one in every if one["split"] == "train"]))
        if "default" in given.only:
            print_table(
                {f"Default reader, {split}": default_figures(archive, lists[split], split) for split in lists}
            )
        groups = {" ".join(one["question"].split()): story_of(archive, one["items"][0]) for one in every}
    if "recorded" not in given.only:
        return
    with playing(recording, Settings()) as settings, Archive(archive.path, settings) as chat:
        found = {split: [played(chat, one["question"], recording) for one in lists[split]] for split in lists}
    if recording.missing:
        prompts = [
            {"messages": one, "group": groups.get(question_of(one), "")} for one in recording.missing.values()
        ]
        given.out.mkdir(parents=True, exist_ok=True)
        (given.out / "prompts.json").write_text(json.dumps(prompts), encoding="utf-8")
        sys.exit(f"{len(prompts)} prompts have no reply, so it has no figures. See {given.out}/prompts.json.")
    print_table({f"Recorded model, {split}": model_figures(lists[split], found[split]) for split in lists})


if __name__ == "__main__":
    main()
