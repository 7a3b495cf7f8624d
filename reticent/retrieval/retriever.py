"""What a retriever or an expansion may do for a question. Each overrides the steps that it takes part in."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Future
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec
from typing import ClassVar

from reticent.index.index import Ranking
from reticent.records.documents import Passage
from reticent.retrieval.pool import Features, Pool, Ranked
from reticent.retrieval.query import Forms, Query
from reticent.text.terms import word_grams

Searches = Iterable[Future[Ranking]]


class Retriever:
    """Made anew for each question."""

    weights: ClassVar[Mapping[str, float]] = {}
    """For those of its features that the profile has no fitted weight for."""
    names: Sequence[str] = ()
    """Words of the question that count as names."""

    def __init__(self, query: Query) -> None:
        self.query = query

    @cached_property
    def forms(self) -> Forms:
        return {}

    def terms(self) -> Iterable[str]:
        """What it added to the question, for people."""
        return (form.strip() for group in self.forms.values() for form in group)

    def search(self) -> Searches:
        """By default for its `forms`. Each gram counts as much as the best form that holds it."""
        grams: dict[str, float] = {}
        for form, weight in (item for group in self.forms.values() for item in group.items()):
            for gram in (gram for word in form.split() for gram in word_grams(word)):
                grams[gram] = max(grams.get(gram, 0), weight)
        return [self.query.lexical(grams, self.query.few)] if grams else []

    def search_again(self, first: Callable[[], list[Passage]]) -> Searches:
        """`first` gives what has been found so far, in order."""
        return ()

    def features(self, pool: Pool) -> Features:
        """For every passage that anything found, so they must be cheap."""
        return {}

    def shown(self, ranked: Iterable[Ranked]) -> Iterable[Ranked]:
        """The passages as the reranker and readers will see them."""
        return ranked


def retrievers(query: Query) -> dict[str, Retriever]:
    """Those that search for the question as it stands."""
    chosen = query.settings.retrieval
    return _made("retrievers", [chosen.lexical, *(["embeddings"] if chosen.dense else [])], query)


def expansions(query: Query) -> dict[str, Retriever]:
    """A key of the settings' `expansion` section switches on the module of its name."""
    return _made("expansion", [name for name, on in query.settings.expansion if on], query)


def _made(package: str, names: list[str], query: Query) -> dict[str, Retriever]:
    modules = {name: f"reticent.retrieval.{package}.{name}" for name in names}
    return {
        name: getattr(import_module(module), name.title().replace("_", ""))(query)
        for name, module in modules.items()
        if find_spec(module)
    }
