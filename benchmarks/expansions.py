"""What each expansion adds to search, on whole pages and on scans.

python -m benchmarks.expansions DATA [--sample N]

Each row switches one expansion the other way from its default. It gives the change in Recall@5 and in the
mean reciprocal rank (MRR) of the first hit among ten, with a paired 95% interval. The answerable questions of
`train` and `test` are used together, so no default may be chosen on these figures. `rewordings` is left out,
because it needs a language model.
"""

import argparse
import random
from pathlib import Path

import numpy as np

from benchmarks.tables import print_table
from reticent import Settings
from reticent.corpora.twins import Corpus, load_corpus
from reticent.corpora.working import working_archive
from reticent.eval.judging.judge import Judge
from reticent.eval.statistics.bootstrap import Estimate, Resamples
from reticent.retrieval.search import search
from scripts.corpora import pages

NER_MODEL = "dslim/bert-base-NER"
_DEPTH, _SHOWN = 10, 5


def variants() -> dict[str, Settings]:
    """Return the default settings, and then those with one expansion changed, by their row's name."""
    default = Settings()
    switched = {
        f"`{name}` {'off' if on else 'on'}": default.changed({f"expansion.{name}": not on})
        for name, on in default.expansion
        if isinstance(on, bool)
    }
    tagged = default.changed({"expansion.ner_model": NER_MODEL})
    return {"Default": default, **switched, "`ner_model` on": tagged}


def measure(corpus: Corpus, sample: int) -> dict[str, dict[str, str]]:
    """Search a sample of the answerable questions under each variant, and return the table's columns."""
    judge = Judge.of(corpus, "ocr")
    answerable = [question for question in corpus.questions if question.evidence]
    questions = random.Random(0).sample(answerable, min(sample, len(answerable)))
    ranks = {}
    with working_archive(corpus.ocr.values(), Settings()) as archive:
        for name, settings in variants().items():
            results = (search(archive.index, settings, one.question, _DEPTH).passages for one in questions)
            ranks[name] = np.array(
                [
                    next((at for at, hit in enumerate(hits, 1) if judge.is_hit(question, hit)), np.inf)
                    for question, hits in zip(questions, results, strict=True)
                ]
            )
    resamples = Resamples([question.group or question.id for question in questions])
    measures = {
        f"Recall@5 ({len(questions)} questions)": lambda rank: rank <= _SHOWN,
        "MRR": lambda rank: 1 / rank,
    }
    default = ranks.pop("Default")
    return {
        heading: {"Default": _shown(resamples.mean(score(default)), "")}
        | {
            name: _shown(resamples.difference(score(default), score(rank)), "+")
            for name, rank in ranks.items()
        }
        for heading, score in measures.items()
    }


def _shown(estimate: Estimate, sign: str) -> str:
    figures = estimate.value, estimate.low, estimate.high
    value, low, high = ("–" if one is None else f"{one:{sign}.3f}" for one in figures)
    return value if estimate.low is None else f"{value} ({low} to {high})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sample", type=int, default=250, help="The most questions to take from each set.")
    given = parser.parse_args()
    scans = (given.data / "scans" / name for name in ("ocr", "truth", "questions.jsonl"))
    for name, corpus in ("pages", pages(given.data / "pages")), ("scans", load_corpus(*scans)):
        print(f"\nExpansions on `{name}`:")
        print_table(measure(corpus, given.sample))


if __name__ == "__main__":
    main()
