"""What reading the scans again does for answers and for `find`, and what `evaluate` sees without twins.

python -m benchmarks.scans DATA [--fit]

It takes `scans/`. The pages that tuned nothing are those without `train` questions. Yield, risk and ROC area
are judged against the transcriptions, with the default reader. For `find`, a name is a word that the
transcriptions always capitalise, which takes in German nouns, and occurrences are counted page by page.
`--fit` prints the weights for `generation/disputed_answers.py`, from the `train` questions and their pages.
"""

import argparse
import json
import random
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.metrics import log_loss, roc_auc_score

from benchmarks.tables import print_table
from reticent import Answer, Archive, Document, Settings, evaluate
from reticent.corpora.second_reading import scans_behind, with_rereading
from reticent.corpora.twins import load_corpus
from reticent.eval.judging.judge import is_legible
from reticent.eval.judging.scores import ANSWERED, Case
from reticent.generation.disputed_answers import misreading_probability, risk
from reticent.text.alignment import align
from reticent.text.disputed_words import disputed_words
from reticent.text.views import WORD, fold, readable

_NAMES = 400
_BY_WORDS = Settings().changed({"retrieval.dense": False})


def answers(cases: Sequence[Case], arm: str) -> str:
    """Give an arm's yield and risk at the default threshold, its yield with none, and its ROC area."""
    scores, answerable = [case["scores"][arm] for case in cases], sum(case["answerable"] for case in cases)
    outcomes = Counter(score["outcome"] for score in scores)
    wrong = 1 - outcomes["right"] / sum(outcomes[outcome] for outcome in ANSWERED)
    knows = [score["knows"] for score in scores]
    area = roc_auc_score(
        knows, [(case["arms"][arm]["candidate"] or {}).get("confidence", 0) for case in cases]
    )
    return f"{outcomes['right'] / answerable:.2f} ({wrong:.2f}), {sum(knows) / answerable:.2f}, {area:.2f}"


def causes(cases: Sequence[Case], arm: str) -> dict[str, object]:
    """Count the failures, those that are the source's, and the answers that `arm` wins and loses."""
    right = Counter(
        tuple(case["scores"][one]["outcome"] == "right" for one in ("ocr", arm)) for case in cases
    )
    return {
        "Failures": sum(case["cause"] is not None for case in cases),
        "The source's": sum(case["cause"] == "source" for case in cases),
        "Answers won, lost": f"{right[False, True]}, {right[True, False]}",
    }


def print_answers(every: Sequence[Case], twinned: Sequence[Case], alone: Sequence[Case]) -> None:
    """Print what the arms answered, and the evaluation without twins beside the one with them."""
    yields, compared = {}, {}
    for title, splits in ("test", {"test"}), ("all", {"test", "train"}):
        asked, known, guessed = (
            [one for one in run if one["split"] in splits] for run in (every, twinned, alone)
        )
        yields[f"{title} ({len(asked)})"] = {arm: answers(asked, arm) for arm in ("ocr", "reread", "clean")}
        blamed = [{case["id"] for case in run if case["cause"] == "source"} for run in (known, guessed)]
        compared[f"{title}, second reading"] = causes(guessed, "reread") | {
            "The source's, also by the twins": len(blamed[0] & blamed[1]),
            "Won, lost, as the twins judge them": causes(asked, "reread")["Answers won, lost"],
        }
        compared[f"{title}, twins"] = causes(known, "clean")
    print("\nYield (risk) at the default threshold, yield with none, ROC area:")
    print_table(yields)
    print_table(compared)


def fit(folder: Path, scratch: Path) -> None:
    """Print how often a disputed word is illegible, and how much of that risk an answer should bear.

    The first is a linear regression on the words of the `train` pages. The second is the share under which
    the confidences of the `train` answers with a disputed word are likeliest.
    """
    paths = folder / "ocr", folder / "truth", folder / "questions.jsonl"
    corpus, rows, illegible = load_corpus(*paths), [], []
    scans = scans_behind(corpus, [one for one in corpus.questions if one.split == "train"])
    for id, document in with_rereading(corpus, "reread", scans, Settings()).corrected["reread"].items():
        alignment = align(document.text, truth := corpus.clean[id].text)
        for word in disputed_words(document):
            rows.append([1, word.doubt, word.has_digits])
            printed = truth[slice(*alignment.forward((word.start, word.end)) or (0, 0))]
            illegible.append(not is_legible(word.text, printed))
    print(f"Of {len(rows)} words: constant, doubt, number =", np.linalg.lstsq(rows, illegible)[0].round(2))
    found = []
    for case in evaluate(*paths, scratch, split="train", arms=["reread"]).cases:
        if (best := Answer.from_json(case["arms"]["reread"]).candidate) and best.disputes:
            own = best.confidence / (1 - risk(best.disputes))
            found.append(
                (own, max(map(misreading_probability, best.disputes)), case["scores"]["reread"]["knows"])
            )
    own, misread, right = np.array(found).T
    losses = {share: log_loss(right, own * (1 - share * misread)) for share in np.linspace(0, 1, 11).round(1)}
    print(f"Of {len(found)} answers, {right.sum():.0f} are right, and the reader expected {own.sum():.1f}.")
    print_table({"Log loss": {f"Share {share}": f"{loss:.4f}" for share, loss in losses.items()}})


def names_in(truths: Mapping[str, Document]) -> dict[str, Counter[str]]:
    """Draw some names and numbers, each with how often it is printed on each page."""
    counts, ordinary = defaultdict(Counter), set()
    for id, truth in truths.items():
        for word in WORD.findall(readable(truth.text)):
            counts[fold(word)][id] += 1
            ordinary.update([] if word[0].isupper() or word.isdigit() else [fold(word)])
    names = sorted(word for word in counts.keys() - ordinary if len(word) >= 4)
    return {name: counts[name] for name in random.Random(0).sample(names, _NAMES)}


def finding(
    archive: Archive, names: Mapping[str, Counter[str]], groups: Mapping[str, set[str]]
) -> dict[str, str]:
    """Give the recall and precision of `find` on each group of pages, with and without its spellings."""
    figures = {}
    for way, exact in ("exact", True), ("default", False):
        right, given, wanted = Counter(), Counter(), Counter()
        for name, printed in names.items():
            documents = archive.find(name, exact=exact, contexts=0).documents
            found = Counter({one.document: len(one.matches) for one in documents})
            right, given, wanted = right + (found & printed), given + found, wanted + printed
        for title, ids in groups.items():
            hits, *totals = (sum(counted[id] for id in ids) for counted in (right, wanted, given))
            figures[f"{title}, {way}"] = ", ".join(f"{hits / total:.3f}" for total in totals)
    return figures


def print_finding(folder: Path, scratch: Path) -> None:
    """Print how well `find` does before a rereading, and after it with and without the other readings."""
    corpus = load_corpus(folder / "ocr", folder / "truth", folder / "questions.jsonl")
    tuned = {gold.document for one in corpus.questions if one.split == "train" for gold in one.evidence}
    names, groups = names_in(corpus.clean), {"test": set(corpus.ocr) - tuned, "all": set(corpus.ocr)}
    with Archive(scratch / "both", _BY_WORDS, create=True) as archive:
        archive.add(corpus.ocr.values())
        columns = {"As delivered": finding(archive, names, groups)}
        assert not archive.reread().failed
        with Archive(scratch / "chosen", _BY_WORDS, create=True) as chosen:
            chosen.add(replace(one, disputes=()) for one in archive.documents())
            columns["Reread, the chosen reading alone"] = finding(chosen, names, groups)
        columns["Reread, either reading"] = finding(archive, names, groups)
    print("\nRecall and precision of `find`:")
    print_table(columns)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--fit", action="store_true")
    given = parser.parse_args()
    with TemporaryDirectory() as name:
        folder, scratch = given.data / "scans", Path(name)
        if given.fit:
            return fit(folder, scratch)
        rows = list(map(json.loads, (folder / "questions.jsonl").read_bytes().splitlines()))
        answerable, ocr, truth = [row for row in rows if row["answers"]], folder / "ocr", folder / "truth"
        print_answers(
            evaluate(ocr, truth, rows, scratch / "every", arms="clean,reread").cases,
            evaluate(ocr, truth, answerable, scratch / "twinned", arms="clean_reading,clean,placebo").cases,
            evaluate(ocr, None, answerable, scratch / "alone", arms="placebo,reread").cases,
        )
        print_finding(folder, scratch)


if __name__ == "__main__":
    main()
