"""The base class of retrievers and expansions, and how the settings choose them."""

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
    """One source of passages and of features for the first stage. It is made anew for each question.

    A subclass overrides the steps that it takes part in.
    """

    weights: ClassVar[Mapping[str, float]] = {}
    """The weights of its features, used where the profile has no fitted ones."""
    names: Sequence[str] = ()
    """Words of the question that count as names."""

    def __init__(self, query: Query) -> None:
        self.query = query

    @cached_property
    def forms(self) -> Forms:
        """Other forms of the question's words, which count as matches of those words."""
        return {}

    def terms(self) -> Iterable[str]:
        """Return what it added to the question, for `search --explain`."""
        return (form.strip() for group in self.forms.values() for form in group)

    def search(self) -> Searches:
        """Start its searches. By default it seeks its `forms`, each n-gram weighted as its best form."""
        grams: dict[str, float] = {}
        for form, weight in (item for group in self.forms.values() for item in group.items()):
            for gram in (gram for word in form.split() for gram in word_grams(word)):
                grams[gram] = max(grams.get(gram, 0), weight)
        return [self.query.lexical(grams, self.query.expansion_depth)] if grams else []

    def search_again(self, first: Callable[[], list[Passage]]) -> Searches:
        """Start searches that depend on the first results. `first` returns those, best first."""
        return ()

    def features(self, pool: Pool) -> Features:
        """Compute its features for every passage that any search found. They must be cheap."""
        return {}

    def shown(self, ranked: Iterable[Ranked]) -> Iterable[Ranked]:
        """Change the ranked passages before the reranker and the reader see them."""
        return ranked


def retrievers(query: Query) -> dict[str, Retriever]:
    """Make the retrievers that search for the question as it stands, by name."""
    chosen = query.settings.retrieval
    return _made("retrievers", [chosen.lexical, *(["embeddings"] if chosen.dense else [])], query)


def expansions(query: Query) -> dict[str, Retriever]:
    """Make the expansions that are on. Each key of the settings' `expansion` names a module and its class."""
    return _made("expansion", [name for name, on in query.settings.expansion if on], query)


def _made(package: str, names: list[str], query: Query) -> dict[str, Retriever]:
    modules = {name: f"reticent.retrieval.{package}.{name}" for name in names}
    return {
        name: getattr(import_module(module), name.title().replace("_", ""))(query)
        for name, module in modules.items()
        if find_spec(module)
    }
