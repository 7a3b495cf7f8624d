"""Refits the weights by which search orders passages: `python -m scripts.fit_search DATA`."""

import sys
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from reticent.core.documents import Passage
from reticent.core.evidence import Filters
from reticent.corpora.questions import Question
from reticent.models.reranker import load_reranker
from reticent.retrieval import fusion
from reticent.retrieval.first_stage import FirstStage
from reticent.retrieval.pool import Features
from reticent.retrieval.query import Query
from reticent.text.views import readable
from scripts.training import Training, corpora, fit_choice, named, save, table

_PENALTY = 0.02
_RERANKED = 12

Example = tuple[Features, np.ndarray]


def example(stage: str, corpus: Training, question: Question) -> Example:
    """The features that a stage sees, given the stages before it, and which passages are hits."""
    index, settings = corpus.archive.index, corpus.archive.settings
    first = FirstStage(Query(question.question, index, settings, Filters()))
    passages: Sequence[Passage]
    if stage == "rerank":
        rows = list(islice(first.shown(), _RERANKED))
        passages = [row.passage for row in rows]
        relevance = load_reranker(settings.models).score(
            question.question, [readable(passage.text) for passage in passages]
        )
        features = {"fused": np.array([row.score for row in rows]), "relevance": np.array(relevance)}
    else:
        pool, features = first.shortlisted(*first.pooled()) if stage == "order" else first.pooled()
        passages = pool.passages
    return features, np.array([corpus.judge.is_hit(question, passage) for passage in passages])


def fit(examples: list[Example]) -> dict[str, float]:
    names = sorted({name for features, _ in examples for name in features})
    usable = [(table(features, names, len(hits)), hits) for features, hits in examples if hits.any()]
    return named(names, fit_choice(*zip(*usable, strict=True), _PENALTY))


def main(data: Path) -> None:
    weights = {stage: fusion.weights(stage) for stage in ("shortlist", "order", "rerank")}
    for stage in weights:
        weights[stage] = fit(
            [
                example(stage, corpus, question)
                for corpus in corpora(data)
                for question in corpus.questions
                if question.answerable
            ]
        )
        save(fusion.WEIGHTS, weights)
        fusion.weights.cache_clear()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
