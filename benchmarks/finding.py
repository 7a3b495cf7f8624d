"""How well `find` finds names in OCR text, beside exact search and search within one edit.

python -m benchmarks.finding CORPUS [--fit]

A name is a word of 6 to 12 letters that the clean English and French twins always capitalise, and that
2 to 15 of them hold. Half of the names fit the weights, and 600 of the others are measured, by document.
"""

import argparse
import random
import zlib
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas
from sklearn.linear_model import LogisticRegression

from reticent import Archive, Filters, Settings
from reticent.corpora.twins import load_corpus
from reticent.corpora.working import working_archive
from reticent.retrieval.finding.spellings import Speller
from reticent.text.views import WORD, fold, readable

_LANGUAGES = "en", "fr"


def found(archive: Archive, query: str, *, exact: bool) -> set[str]:
    result = archive.find(query, filters=Filters(languages=_LANGUAGES), exact=exact, limit=10_000)
    return {mention.document for mention in result.documents}


def fit(archive: Archive, names: dict[str, set[str]], holders: dict[str, set[str]]) -> None:
    rows, speller, exact = [], Speller(archive.index), np.zeros(2)
    for name, truth in names.items():
        plain = holders[name]
        exact += len(plain & truth), len(plain)
        for spelling, signs in speller.candidates(name):
            brought = found(archive, f'"{spelling}"', exact=True) if " " in spelling else holders[spelling]
            if brought := brought - plain:
                right = len(brought & truth)
                rows += [
                    signs | {"right": True, "n": right},
                    signs | {"right": False, "n": len(brought) - right},
                ]
    table = pandas.DataFrame(rows).astype(float).fillna(0).query("n > 0")
    given = table.drop(columns=["right", "n"]).assign(constant=1)
    model = LogisticRegression(fit_intercept=False, max_iter=2000).fit(
        given, table["right"], table["n"].clip(upper=5)
    )
    print("WEIGHTS =", dict(zip(given.columns, model.coef_[0].round(2).tolist(), strict=True)))
    for least in 0, -0.5, -1, -1.5, -2, -2.5:
        taken = table[model.decision_function(given) >= least]
        right, every = exact + np.array([taken["n"] @ taken["right"], taken["n"].sum()])
        recall = right / sum(map(len, names.values()))
        print(f"LEAST_LOGIT = {least}: recall {recall:.3f}, precision {right / every:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--fit", action="store_true")
    arguments = parser.parse_args()
    corpus = load_corpus(*(arguments.folder / f"{name}.jsonl" for name in ("ocr", "clean", "questions")))
    truths, holders, ordinary = defaultdict(set), defaultdict(set), set()
    for id, twin in corpus.clean.items():
        if twin.language in _LANGUAGES:
            for word in WORD.findall(readable(twin.text)):
                truths[fold(word)].add(id)
                ordinary.update([] if word[0].isupper() else [fold(word)])
            for word in fold(corpus.ocr[id].text).split():
                holders[word].add(id)
    names = sorted(
        w for w in truths.keys() - ordinary if w.isalpha() and 6 <= len(w) <= 12 and 2 <= len(truths[w]) <= 15
    )
    half = [name for name in names if zlib.crc32(name.encode()) % 2 == arguments.fit]
    with working_archive(corpus.ocr.values(), Settings()) as archive:
        if arguments.fit:
            return fit(archive, {name: truths[name] for name in half}, holders)
        ways = {
            "Exact": lambda name: found(archive, name, exact=True),
            "Within one edit": lambda name: {
                id for word, _ in archive.index.similar_words(name, 1) for id in holders[word]
            },
            "`find`": lambda name: found(archive, name, exact=False),
        }
        print("| Spellings taken | Recall | Precision |\n|---|---|---|")
        for way, search in ways.items():
            pairs = [(search(name), truths[name]) for name in random.Random(0).sample(half, 600)]
            right, every, wanted = np.sum(
                [(len(got & truth), len(got), len(truth)) for got, truth in pairs], axis=0
            )
            print(f"| {way} | {right / wanted:.3f} | {right / every:.3f} |")


if __name__ == "__main__":
    main()
