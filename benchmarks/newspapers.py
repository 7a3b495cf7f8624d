"""How well `default` searches and answers the `test` questions, beside `baseline` and the clean twins."""

import argparse
from pathlib import Path

from benchmarks.quality import Figures, answer_figures, ask_all, held_out, judge_of, print_table, recall
from reticent import Archive, Settings
from reticent.cli.asking import each
from reticent.corpora.twins import Corpus, load_corpus
from reticent.corpora.working import working_archive
from reticent.eval.arms.clean_archive import clean_documents


def search_figures(corpus: Corpus, archive: Archive, *, clean: bool = False) -> Figures:
    questions = [question for question in held_out(corpus) if question.answerable]
    hits = {q.id: found.passages for q, found in each(questions, lambda q: archive.search(q.question, 5))}
    across = [question for question in questions if question.kind == "cross_lingual"]
    judge = judge_of(corpus, clean=clean)
    return {
        "Recall@5": recall(judge, questions, hits),
        "Recall@5 across languages": recall(judge, across, hits),
    }


def measure(corpus: Corpus, settings: Settings) -> Figures:
    with working_archive(corpus.ocr.values(), settings) as archive:
        return search_figures(corpus, archive) | answer_figures(corpus, ask_all(corpus, archive))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with ocr.jsonl, clean.jsonl and questions.jsonl")
    parser.add_argument("--int8", action="store_true", help="run the baseline's models in int8, to save time")
    given = parser.parse_args()
    corpus = load_corpus(*(given.data / f"{name}.jsonl" for name in ("ocr", "clean", "questions")))
    default = measure(corpus, Settings())
    with working_archive(clean_documents(corpus, Settings())[0], Settings()) as archive:
        twins = search_figures(corpus, archive, clean=True)
    print_table({"default": default, "default, clean twins": twins})
    baseline = Settings.load("baseline").changed({"models.runtime": "int8"} if given.int8 else {})
    print_table({"baseline": measure(corpus, baseline)})


if __name__ == "__main__":
    main()
