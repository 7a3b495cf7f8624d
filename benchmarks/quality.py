"""How well an archive searches and answers `test` questions: `python -m benchmarks.quality FOLDER...`.

Each folder holds `ocr-light.jsonl`, `clean.jsonl` and `questions.jsonl`, like those of `scanned`.
"""

import argparse
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from reticent import Answer, Archive, Settings
from reticent.cli.asking import each
from reticent.corpora.questions import Question
from reticent.corpora.twins import Corpus, load_corpus
from reticent.corpora.working import working_archive
from reticent.eval.arms.pipeline import Trial
from reticent.eval.cases import score
from reticent.eval.scoring import Judge, Placed
from reticent.eval.statistics import Resamples, interval
from reticent.eval.summary import measures
from reticent.generation.answering import Reading

Figures = dict[str, str]


def recall(judge: Judge, questions: Sequence[Question], hits: Mapping[str, Sequence[Placed]]) -> str:
    asked = [question for question in questions if question.answerable]
    return share([any(judge.is_hit(q, hit) for hit in hits[q.id]) for q in asked], asked)


def ask_all(corpus: Corpus, archive: Archive) -> dict[str, Answer]:
    answers = each(list(corpus.questions), lambda question: archive.ask(question.question))
    return {question.id: answer for question, answer in answers}


def answer_figures(corpus: Corpus, answers: Mapping[str, Answer]) -> Figures:
    judge, questions = Judge.of(corpus, "ocr"), corpus.questions
    scores = [
        score(judge, q, Trial(Reading(answers[q.id])), Settings().reading.min_confidence) for q in questions
    ]
    cases = [
        {"answerable": q.answerable, "scores": {"ocr": one}} for q, one in zip(questions, scores, strict=True)
    ]
    measured = measures.measure(cases, "ocr", Resamples([question.group for question in questions]))
    figures = {"Questions": str(len(questions))}
    for name in "yield_no_threshold", "yield_at_20", "yield_at_10", "roc_area", "yield", "risk", "f1":
        value, low, high = (measured[name][part] for part in ("value", "low", "high"))
        figures[measures.MEASURES[name]] = f"{value or 0:.2f}" + (f" ({low:.2f}–{high:.2f})" if high else "")
    quotes = [cited for one in answers.values() if one.candidate for cited in one.candidate.citations]
    altered = sum(corpus.ocr[c.document].text[c.start : c.end] != c.quote for c in quotes)
    errors = sum(answer.status == "error" for answer in answers.values())
    return figures | {"Errors / quotes not verbatim": f"{errors} / {altered}"}


def print_table(columns: Mapping[str, Mapping[str, object]]) -> None:
    print("\n| |", " | ".join(columns), "|\n|---" + "|---" * len(columns) + "|")
    for row in dict.fromkeys(row for figures in columns.values() for row in figures):
        print(
            "|",
            row,
            "|",
            " | ".join(str(figures.get(row, "")) for figures in columns.values()),
            "|",
            flush=True,
        )


def share(values: Sequence[bool], questions: Sequence[Question]) -> str:
    estimate = interval(values, [question.group for question in questions])
    return f"{estimate.value:.2f} ({estimate.low or 0:.2f}–{estimate.high or 1:.2f})"


def measure(folder: Path) -> Figures:
    corpus = load_corpus(folder / "ocr-light.jsonl", folder / "clean.jsonl", folder / "questions.jsonl")
    corpus = replace(
        corpus, questions=[question for question in corpus.questions if question.split == "test"]
    )
    with working_archive(corpus.ocr.values(), Settings()) as archive:
        return answer_figures(corpus, ask_all(corpus, archive))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    print_table({folder.name: measure(folder) for folder in parser.parse_args().folders})
