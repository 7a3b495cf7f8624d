"""How well `find` finds names in OCR text, beside exact search and search within one edit.

python -m benchmarks.finding DATA [--fit] [--names N]

A name is a word that the clean newspapers always capitalise, and that 2 to 15 of them hold. In German that
includes nouns, whose other cases and compounds count as wrong. Half of the names fit the weights, and a
sample of the others is measured, by document. A name's language is that of most of its documents.
"""

import argparse
import random
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas
from sklearn.linear_model import LogisticRegression

from benchmarks.tables import print_table
from reticent import Archive, Document, Settings
from reticent.corpora.twins import load_texts
from reticent.corpora.working import working_archive
from reticent.retrieval.finding.misreadings import Misreadings
from reticent.retrieval.finding.word_lists import WordLists
from reticent.text.views import WORD, fold, readable, words

Holders = Mapping[str, set[str]]
"""The ids of the documents that hold each folded word."""
_LONG, _MOST_WEIGHT = 6, 8


def names_in(clean: Iterable[Document]) -> Holders:
    """Return each name of 4 to 12 letters with the documents that truly hold it."""
    printed = defaultdict(set)
    for twin in clean:
        for word in WORD.findall(readable(twin.text)):
            printed[word].add(twin.id)
    holders, ordinary = defaultdict(set), set()
    for word, ids in printed.items():
        holders[folded := fold(word)] |= ids
        ordinary.update([] if word[0].isupper() else [folded])
    return {
        word: ids
        for word, ids in sorted(holders.items())
        if word not in ordinary and word.isalpha() and 4 <= len(word) <= 12 and 2 <= len(ids) <= 15
    }


def found(archive: Archive, query: str, *, exact: bool) -> set[str]:
    """Return the ids of all documents that `find` gives."""
    return {one.document for one in archive.find(query, exact=exact, limit=10_000, contexts=0).documents}


def scored(got: Holders, truths: Holders, names: Sequence[str]) -> str:
    """Give the recall and the precision over those names."""
    counts = [(len(got[name] & truths[name]), len(got[name]), len(truths[name])) for name in names]
    right, given, wanted = np.sum(counts, axis=0)
    return f"{right / wanted:.3f}, {right / given:.3f}"


def fit(archive: Archive, truths: Holders, holders: Holders, groups: Mapping[str, list[str]]) -> None:
    """Print the weights for `misreadings.py`, and the recall and precision at some thresholds."""
    misreadings = Misreadings(archive.index, WordLists(archive.searched().languages))
    cases = []
    for name in truths:
        for spelling, _, features in misreadings.candidates(name):
            ids = found(archive, f'"{spelling}"', exact=True) if " " in spelling else holders[spelling]
            if added := ids - holders[name]:
                cases.append((name, added, features))
    table = pandas.DataFrame([features for *_, features in cases]).astype(float).fillna(0)
    right = np.array([len(added & truths[name]) / len(added) for name, added, _ in cases])
    weight = np.array([min(len(added), _MOST_WEIGHT) for _, added, _ in cases])
    model = LogisticRegression(fit_intercept=False, solver="newton-cholesky").fit(
        pandas.concat([table, table]),
        np.repeat([True, False], len(cases)),
        np.concatenate([weight * right, weight * (1 - right)]),
    )
    print("WEIGHTS =", dict(zip(table.columns, model.coef_[0].round(2).tolist(), strict=True)))
    columns: dict[str, dict[str, str]] = {group: {} for group in groups}
    for least in 0, -0.5, -0.75, -1, -1.25, -1.5, -2:
        got = {name: set(holders[name]) for name in truths}
        for (name, added, _), log_odds in zip(cases, model.decision_function(table), strict=True):
            got[name] |= added if log_odds >= least else set()
        for group, names in groups.items():
            columns[group][f"LEAST_TAKEN = {least}"] = scored(got, truths, names)
    print_table(columns)


def measure(archive: Archive, truths: Holders, holders: Holders, groups: Mapping[str, list[str]]) -> None:
    """Print the recall and precision of each way of searching."""
    near = archive.index.similar_words
    ways = {
        "Exact": {name: holders[name] for name in truths},
        "Within one edit": {
            name: {id for word, _ in near(name, 1) for id in holders[word]} for name in truths
        },
        "`find`": {name: found(archive, name, exact=False) for name in truths},
    }
    print("\nRecall and precision:")
    print_table(
        {
            f"{group} ({len(names)})": {way: scored(got, truths, names) for way, got in ways.items()}
            for group, names in groups.items()
        }
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--names", type=int, help="How many to take: 1,500 to measure, or 3,000 to fit.")
    given = parser.parse_args()
    ocr, clean = (
        load_texts(given.data / "newspapers" / f"{side}.jsonl", clean=side == "clean")
        for side in ("ocr", "clean")
    )
    holders = defaultdict(set)
    for id, document in ocr.items():
        for word in words(document.text):
            holders[word].add(id)
    every = names_in(clean.values())
    half = [name for name in every if zlib.crc32(name.encode()) % 2 == given.fit]
    truths = {
        name: every[name] for name in random.Random(0).sample(half, given.names or 1500 * (1 + given.fit))
    }
    long = [name for name in truths if len(name) >= _LONG]
    languages = {name: Counter(clean[id].language for id in truths[name]) for name in long}
    german = {name for name in long if 2 * languages[name]["de"] > len(truths[name])}
    groups = {
        "6 to 12 letters": long,
        "Of those, English and French": [name for name in long if name not in german],
        "Of those, German": [name for name in long if name in german],
        "4 or 5 letters": [name for name in truths if len(name) < _LONG],
    }
    with working_archive(ocr.values(), Settings().changed({"retrieval.dense": False})) as archive:
        (fit if given.fit else measure)(archive, truths, holders, groups)


if __name__ == "__main__":
    main()
