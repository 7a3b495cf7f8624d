"""Scores a cell's trials against the labels, a row for each question."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from pandas import DataFrame

from reticent.corpora.twins import Corpus
from reticent.eval.arms.pipeline import Trial
from reticent.eval.cases import score
from reticent.eval.scoring import Judge
from reticent.eval.summary.measures import Scores
from reticent.eval.sweep import measures
from reticent.eval.sweep.grid import Cell, Grid
from reticent.eval.sweep.trec import grades_of, ranking_of

ANSWER_MEASURES = "yield", "risk", "coverage", "yield_no_threshold", "ungrounded"


@dataclass(frozen=True, slots=True)
class Scored:
    """A cell that could not finish has an `error` and no rows."""

    cell: Cell
    rows: DataFrame
    """By question id. A measure is NaN for a question outside its denominator."""
    rankings: Mapping[str, list[str]]
    error: str | None = None


def measure_names(grid: Grid) -> list[str]:
    recalls = [f"recall@{k}" for k in grid.cutoffs]
    return [*recalls, "mrr", "ndcg@10", *(ANSWER_MEASURES if grid.task == "ask" else ())]


def scored(
    cell: Cell, records: Sequence[Mapping[str, Any]], grid: Grid, corpus: Corpus, judge: Judge
) -> Scored:
    rows, rankings, cases = [], {}, []
    threshold = cell.system.settings.reading.min_confidence if cell.system.reader else None
    for question, record in zip(corpus.questions, records, strict=True):
        row: dict[str, Any] = {
            name: getattr(question, name) for name in ("id", "group", "language", "kind", "form")
        }
        row["error"] = next(filter(None, (step["error"] for step in record.values())), None)
        row["seconds"] = None if row["error"] else record.get("timed", {}).get("seconds")
        if "hits" in record and (grades := grades_of(question, corpus)):
            rankings[question.id] = ranking = ranking_of(question, record["hits"]["hits"], corpus, judge)[
                : grid.cutoffs[-1]
            ]
            row |= {f"recall@{k}": measures.recall(ranking, grades, k) for k in grid.cutoffs}
            row |= {
                "mrr": measures.reciprocal_rank(ranking, grades),
                "ndcg@10": measures.ndcg(ranking, grades, 10),
            }
        if "ocr" in record:
            trial = Trial.from_json(record["ocr"])
            answer = trial.reading.at(threshold)
            row |= {"status": answer.status, "answer": answer.answer}
            cases.append(
                {
                    "answerable": question.answerable,
                    "scores": {"ocr": score(judge, question, trial, threshold)},
                }
            )
        rows.append(row)
    numbers = [*measure_names(grid), "seconds", *(["confidence"] if cases else [])]
    words = ["group", "language", "kind", "form", *(["status", "answer"] if cases else []), "error"]
    table = DataFrame(rows).set_index("id").reindex(columns=[*words, *numbers])
    if cases:
        scores = Scores(cases, "ocr")
        table["confidence"] = scores.confidence
        for name in ANSWER_MEASURES:
            counts, among = scores.shares()[name]
            table[name] = np.where(among, counts, np.nan)
    return Scored(cell, table.astype(dict.fromkeys(numbers, float)), rankings)
