"""Refits the weights by which search orders passages: `python -m scripts.fit_search DATA`."""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from reticent.core.documents import Passage
from reticent.core.evidence import Filters
from reticent.corpora.questions import Question
from reticent.models.reranker import load_reranker
from reticent.retrieval import fusion, ranking
from reticent.retrieval.gathering import gather
from reticent.retrieval.plan import Plan
from reticent.retrieval.search import Searcher
from reticent.retrieval.signals import Signals
from reticent.text.views import readable
from scripts.training import Training, corpora, fit_choice, named, save, table

_PENALTY = 0.02
_RERANKED = 12

Example = tuple[Signals, np.ndarray]


def example(stage: str, corpus: Training, question: Question) -> Example:
    """The signals that a stage sees, given the stages before it, and which passages are hits."""
    index, settings = corpus.archive.index, corpus.archive.settings
    plan = Plan.of(question.question, index, settings, Filters())
    found = gather(plan, index, settings, Filters())
    passages: Sequence[Passage]
    if stage == "rerank":
        rows = Searcher(index, settings).shown(ranking.rank(plan, found, index, settings), _RERANKED)
        passages = [row.passage for row in rows]
        relevance = load_reranker(settings.models).score(
            question.question, [readable(passage.text) for passage in passages]
        )
        signals = {"fused": np.array([row.score for row in rows]), "relevance": np.array(relevance)}
    else:
        pool, signals = ranking.shortlist_signals(plan, found, index, settings)
        if stage == "order":
            scores = fusion.by_scores(signals, fusion.weights("shortlist"), len(pool.ids))
            best = [pool.ids[at] for at in np.argsort(-scores)[: ranking.SHORTLIST]]
            pool, signals = ranking.order_signals(plan, pool, signals, best, index, settings)
        passages = pool.passages
    return signals, np.array([corpus.judge.is_hit(question, passage) for passage in passages])


def fit(examples: list[Example]) -> dict[str, float]:
    names = sorted({name for signals, _ in examples for name in signals})
    usable = [(table(signals, names, len(hits)), hits) for signals, hits in examples if hits.any()]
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
