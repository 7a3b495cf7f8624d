"""The first step of the pipeline: find evidence."""

from collections.abc import Sequence
from functools import cache

from reticent.core.documents import Passage
from reticent.core.errors import UsageError
from reticent.core.evidence import MAX_HITS, Evidence, Filters, Hit, checked_question
from reticent.core.settings import Settings
from reticent.index import selection
from reticent.index.index import Index
from reticent.models.reranker import load_reranker
from reticent.retrieval import fusion
from reticent.retrieval.expansion.feedback import feedback
from reticent.retrieval.expansion.neighbours import widened
from reticent.retrieval.gathering import Found, gather
from reticent.retrieval.plan import Plan
from reticent.retrieval.query import plain_grams
from reticent.retrieval.ranking import Ranked, rank
from reticent.retrieval.rounds import Reranked, rerank
from reticent.text.views import readable

_FEEDBACK_HITS = 40


class Searcher:
    def __init__(self, index: Index, settings: Settings) -> None:
        self._index = index
        self._settings = settings

    def search(self, question: str, k: int = 5, filters: Filters | None = None) -> Evidence:
        question = checked_question(question)
        if not 1 <= k <= MAX_HITS:
            raise UsageError(f"{k} hits cannot be given. Ask for 1 to {MAX_HITS:,}.")
        filters = selection.checked(filters) or Filters()
        index, settings = self._index, self._settings
        plan = Plan.of(question, index, settings, filters)
        found, terms = gather(plan, index, settings, filters), plan.terms
        if settings.expansion.feedback:
            first = [row.passage for row in rank(plan, found, index, settings)[:_FEEDBACK_HITS]]
            if borrowed := feedback(plan.query, first, index):
                ranking = index.lexical(
                    plain_grams([*plan.query.words, *borrowed]), settings.retrieval.depth, filters
                )
                found.append(("feedback", [id for id, _ in ranking]))
                terms["feedback"] = tuple(borrowed)
        # One more than can be reranked, so that the last round knows what it left.
        wanted = max(k, settings.retrieval.rerank * settings.retrieval.rounds + 1)
        ranked, stopped, rounds = self._reranked(
            question, self.shown(rank(plan, found, index, settings), wanted)
        )
        hits = tuple(Hit(row.passage, row.score, _found_by(row.id, found)) for row in ranked[:k])
        return Evidence(hits, stopped, rounds, terms)

    def shown(self, ranked: Sequence[Ranked], wanted: int) -> list[Ranked]:
        """The first passages as readers will see them, less any that an earlier one has grown to hold."""
        if not self._settings.expansion.neighbours:
            return list(ranked[:wanted])
        text = cache(self._index.text)
        kept: list[Ranked] = []
        for row in ranked:
            if len(kept) < wanted and not any(_holds(earlier.passage, row.passage) for earlier in kept):
                document = text(row.passage.document, row.passage.version)
                kept.append(
                    row._replace(passage=widened(row.passage, document, self._settings.passages.characters))
                )
        return kept

    def _reranked(self, question: str, ranked: list[Ranked]) -> Reranked:
        settings = self._settings
        if not (ranked and settings.retrieval.rerank):
            return Reranked(ranked, "last_round" if ranked else "exhausted", 1)
        reranker = load_reranker(settings.models)
        view = readable if settings.passages.cut == "sentences" else str
        weights = (
            fusion.weights("rerank")
            if settings.retrieval.fusion == "scores"
            else {"fused": 0, "relevance": 1}
        )
        return rerank(
            ranked,
            lambda passages: reranker.score(question, [view(passage.text) for passage in passages]),
            weights,
            settings.retrieval.rerank,
            settings.retrieval.rounds,
        )


def _holds(outer: Passage, inner: Passage) -> bool:
    return outer.document == inner.document and outer.start <= inner.start and inner.end <= outer.end


def _found_by(id: int, found: Found) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for name, ranking in found if id in ranking)) or ("neighbours",)
