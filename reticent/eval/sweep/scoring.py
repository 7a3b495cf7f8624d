"""Scores a cell's trials against the labels, as an evaluation scores the arm `ocr`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from reticent.corpora.twins import Corpus
from reticent.eval.arms.pipeline import Trial
from reticent.eval.judging.cases import Case, delivered, described
from reticent.eval.judging.judge import Judge
from reticent.eval.summary.measures import Scores
from reticent.eval.sweep import measures
from reticent.eval.sweep.grid import Cell, Grid
from reticent.eval.sweep.trec import grades_of, ranking_of

_ANSWER_MEASURES = "yield", "risk", "coverage", "net_score", "yield_no_threshold", "ungrounded"


@dataclass(frozen=True)
class Scored:
    """A cell that could not finish has an `error` and no cases."""

    cell: Cell
    cases: Sequence[Case]
    rankings: Mapping[str, list[str]]
    error: str | None = None

    @cached_property
    def scores(self) -> Scores:
        return Scores(self.cases, "ocr")


def measure_names(grid: Grid) -> list[str]:
    recalls = [f"recall@{k}" for k in grid.cutoffs]
    return [*recalls, "mrr", "ndcg@10", *(_ANSWER_MEASURES if grid.task == "ask" else ())]


def scored(
    cell: Cell, records: Sequence[Mapping[str, Any]], grid: Grid, corpus: Corpus, judge: Judge
) -> Scored:
    rankings, cases = {}, []
    threshold = cell.system.settings.reading.min_confidence if cell.system.reader else None
    for question, record in zip(corpus.questions, records, strict=True):
        error = next(filter(None, (step["error"] for step in record.values())), None)
        case = described(question) | {"error": error}
        row = {"seconds": None if error else record.get("timed", {}).get("seconds")}
        if "hits" in record and (grades := grades_of(question, corpus)):
            ranking = ranking_of(question, record["hits"]["hits"], corpus, judge)[: grid.cutoffs[-1]]
            rankings[question.id] = ranking
            row |= {f"recall@{k}": measures.recall(ranking, grades, k) for k in grid.cutoffs}
            row |= {
                "mrr": measures.reciprocal_rank(ranking, grades),
                "ndcg@10": measures.ndcg(ranking, grades, 10),
            }
        if "ocr" in record:
            answer, scores = delivered(judge, question, Trial.from_json(record["ocr"]), threshold, grid.judge)
            case["arms"], row = {"ocr": answer}, row | scores
        cases.append(case | {"scores": {"ocr": row}})
    return Scored(cell, cases, rankings)
