"""Scores a cell's trials against the labels, a row for each question."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pandas import DataFrame

from reticent.core.answers import Answer
from reticent.corpora.questions import Question
from reticent.corpora.twins import Corpus
from reticent.eval.scoring import Judge
from reticent.eval.sweep import measures
from reticent.eval.sweep.grid import Cell, Grid
from reticent.eval.sweep.journals import Work
from reticent.eval.sweep.trec import grades_of, ranking_of

ANSWER_MEASURES = "yield", "risk", "coverage", "yield_no_threshold"


@dataclass(frozen=True, slots=True)
class Marked:
    """A cell that could not finish has an `error` and no rows."""

    cell: Cell
    rows: DataFrame
    """By question id. A measure is NaN for a question outside its denominator."""
    rankings: Mapping[str, list[str]]
    error: str | None = None


def measure_names(grid: Grid) -> list[str]:
    recalls = [f"recall@{k}" for k in grid.cutoffs]
    return [*recalls, "mrr", "ndcg@10", *(ANSWER_MEASURES if grid.task == "ask" else ())]


def judge_of(corpus: Corpus, text: str) -> Judge:
    ocr = {id: document.text for id, document in corpus.ocr.items()}
    clean = {id: document.text for id, document in corpus.clean.items()}
    return Judge({id: clean.get(id, scan) for id, scan in ocr.items()} if text == "clean" else ocr, clean)


def mark(cell: Cell, work: Work, grid: Grid, corpus: Corpus, judge: Judge) -> Marked:
    rows, rankings = [], {}
    for question in corpus.questions:
        trial = work.trials[question.question]
        row: dict[str, Any] = {name: getattr(question, name) for name in ("id", "group", "language", "kind")}
        row["seconds"] = trial["seconds"] if question.question in work.timed else None
        if grades := grades_of(question, corpus):
            rankings[question.id] = ranking = ranking_of(question, trial["hits"], corpus, judge)
            row |= {f"recall@{k}": measures.recall(ranking, grades, k) for k in grid.cutoffs}
            row["mrr"] = measures.reciprocal_rank(ranking, grades)
            row["ndcg@10"] = measures.ndcg(ranking, grades, 10)
        if trial["answer"]:
            row |= _answered(question, Answer.from_json(trial["answer"]), judge)
        rows.append(row)
    numbers = [*measure_names(grid), "seconds", *(["confidence"] if grid.task == "ask" else [])]
    words = ["group", "language", "kind", *(["status", "answer", "error"] if grid.task == "ask" else [])]
    table = DataFrame(rows).set_index("id").reindex(columns=[*words, *numbers])
    return Marked(cell, table.astype(dict.fromkeys(numbers, float)), rankings)


def _answered(question: Question, answer: Answer, judge: Judge) -> dict[str, Any]:
    if answer.status == "error":
        return {"status": "error", "error": answer.message}
    candidate, delivered = answer.candidate, answer.status == "answered"
    right = candidate is not None and judge.is_right(question, candidate)
    row: dict[str, Any] = {"status": answer.status, "answer": answer.answer, "coverage": delivered}
    row |= {"confidence": candidate and candidate.confidence, "risk": not right if delivered else None}
    return row | ({"yield": right and delivered, "yield_no_threshold": right} if question.answerable else {})
