"""How well an archive searches and answers `test` questions: `python -m benchmarks.quality FOLDER...`.

Each folder holds `ocr-light.jsonl`, `clean.jsonl` and `questions.jsonl`, like those of `scanned`.
"""

import argparse
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean, median

from reticent import Answer, Archive, Settings
from reticent.cli.asking import each
from reticent.core.answers import Finding
from reticent.corpora.questions import Question
from reticent.corpora.twins import Corpus, load_corpus
from reticent.corpora.working import working_archive
from reticent.eval.scoring import Judge, Placed, exact_match, f1
from reticent.eval.statistics import interval, yield_at_risk

Figures = dict[str, str]


def judge_of(corpus: Corpus, *, clean: bool = False) -> Judge:
    scans, twins = ({id: d.text for id, d in side.items()} for side in (corpus.ocr, corpus.clean))
    return Judge(twins if clean else scans, twins)


def held_out(corpus: Corpus) -> list[Question]:
    return [question for question in corpus.questions if question.split == "test"]


def recall(judge: Judge, questions: Sequence[Question], hits: Mapping[str, Sequence[Placed]]) -> str:
    asked = [question for question in questions if question.answerable]
    return _share([any(judge.is_hit(q, hit) for hit in hits[q.id]) for q in asked], asked)


def ask_all(corpus: Corpus, archive: Archive) -> dict[str, Answer]:
    """With no threshold."""
    answers = each(held_out(corpus), lambda question: archive.ask(question.question, min_confidence=0))
    return {question.id: answer for question, answer in answers}


def answer_figures(corpus: Corpus, answers: Mapping[str, Answer]) -> Figures:
    judge, questions = judge_of(corpus), held_out(corpus)
    found = {q.id: finding for q in questions if (finding := _finding(answers[q.id]))}
    right = {q.id: q.id in found and judge.is_right(q, found[q.id]) for q in questions}
    answerable = [question for question in questions if question.answerable]
    confidences = [found[q.id].confidence if q.id in found else None for q in questions]
    figures = {"Yield, no threshold": _share([right[q.id] for q in answerable], answerable)}
    for risk in (0.2, 0.1):
        best = yield_at_risk(confidences, list(right.values()), len(answerable), risk)
        figures[f"Yield at {risk:.0%} risk, in hindsight"] = f"{best:.2f}"
    sure = [id for id in found if found[id].confidence >= Settings().reading.min_confidence]
    yield_, risk = (
        sum(right[id] for id in sure) / len(answerable),
        1 - fmean([right[id] for id in sure] or [1]),
    )
    figures["Yield / risk at the default threshold"] = f"{yield_:.2f} / {risk:.2f}"
    quotes = [citation for finding in found.values() for citation in finding.citations]
    altered = sum(corpus.ocr[c.document].text[c.start : c.end] != c.quote for c in quotes)
    errors = sum(answers[question.id].status == "error" for question in questions)
    figures["Errors / quotes not verbatim"] = f"{errors} / {altered}"
    for language in sorted({corpus.ocr[q.evidence[0].document].language or "" for q in answerable}):
        asked = [q for q in answerable if corpus.ocr[q.evidence[0].document].language == language]
        texts = [(found[q.id].answer if q.id in found else "", q.answers) for q in asked]
        scores = (fmean(measure(*pair) for pair in texts) for measure in (exact_match, f1))
        lengths = [len(one.answer) for one in found.values() if one.citations[0].language == language]
        suffix = f", `{language}` documents" if len(asked) < len(answerable) else ""
        figures[f"Exact match / F1{suffix}"] = " / ".join(f"{score:.2f}" for score in scores)
        figures[f"Median characters{suffix}"] = f"{median(lengths):.0f}"
    return figures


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


def _finding(answer: Answer) -> Finding | None:
    if answer.status != "answered":
        return None
    return Finding(answer.answer, answer.start, answer.end, answer.confidence, answer.citations)


def _share(values: Sequence[bool], questions: Sequence[Question]) -> str:
    estimate = interval(values, [question.group for question in questions])
    return f"{estimate.value:.3f} ({estimate.low:.2f}–{estimate.high:.2f})"


def measure(folder: Path) -> Figures:
    corpus = load_corpus(folder / "ocr-light.jsonl", folder / "clean.jsonl", folder / "questions.jsonl")
    with working_archive(corpus.ocr.values(), Settings()) as archive:
        return {"Questions": str(len(held_out(corpus)))} | answer_figures(corpus, ask_all(corpus, archive))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    print_table({folder.name: measure(folder) for folder in parser.parse_args().folders})
