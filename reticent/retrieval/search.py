"""The first step of the pipeline: find evidence."""

from dataclasses import replace
from itertools import islice

from reticent.index import filtering
from reticent.index.index import Index
from reticent.models.reranker import load_reranker
from reticent.query.question import parse_question
from reticent.records.documents import Passage
from reticent.records.evidence import MAX_HITS, Evidence, Filters, Hit
from reticent.retrieval.first_stage import FirstStage
from reticent.retrieval.pool import Ranked
from reticent.retrieval.query import Query
from reticent.retrieval.rerank import Reranked, rerank
from reticent.retrieval.surroundings import in_their_stories
from reticent.runtime.errors import UsageError
from reticent.settings import Settings
from reticent.settings.fitted import fitted
from reticent.text.quality import quality
from reticent.text.views import readable


def search(
    index: Index, settings: Settings, question: str, k: int = 5, filters: Filters | None = None
) -> Evidence:
    """Return the `k` passages that are most likely to answer a question, each with its story around it."""
    asked = parse_question(question)
    if not 1 <= k <= MAX_HITS:
        raise UsageError(f"{k} hits cannot be given. Ask for 1 to {MAX_HITS:,}.")
    first = FirstStage(Query(asked, index, settings, filtering.checked(filters) or Filters()))
    # One more than can be reranked, so that the last round knows what it left.
    wanted = max(k, settings.retrieval.rerank * settings.retrieval.rounds + 1)
    ranked, stopped, rounds = _reranked(asked.text, list(islice(first.shown(), wanted)), settings)
    hits = [Hit(_rated(passage), score, first.found_by(id)) for id, passage, score in ranked[:k]]
    undated = index.searched(filters).undated if filters and (filters.date_from or filters.date_to) else 0
    return Evidence(tuple(islice(in_their_stories(hits, index), k)), stopped, rounds, first.terms(), undated)


def _rated(passage: Passage) -> Passage:
    """Estimate the OCR quality of a widened passage. That is costly, so it waits until a passage is shown."""
    return (
        replace(passage, quality=quality(passage.text, passage.language))
        if passage.quality is None
        else passage
    )


def _reranked(question: str, ranked: list[Ranked], settings: Settings) -> Reranked:
    """Rerank with the cross-encoder that the settings name, unless they switch reranking off."""
    retrieval = settings.retrieval
    if not (ranked and retrieval.rerank):
        return Reranked(ranked, "last_round" if ranked else "exhausted", 1)
    reranker = load_reranker(settings.models)
    view = readable if settings.passages.cut == "sentences" else str
    return rerank(
        ranked,
        lambda passages: reranker.score(question, [view(passage.text) for passage in passages]),
        fitted(settings, "rerank").weights["rerank"]
        if retrieval.fusion == "scores"
        else {"fused": 0, "relevance": 1},
        retrieval.rerank,
        retrieval.rounds,
        retrieval.optimism,
    )
