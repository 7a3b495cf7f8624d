"""Chooses the documents whose scans are read again, and their order."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from reticent.records.answers import Answer
from reticent.runtime.errors import ModelError, unknown_document
from reticent.runtime.progress import progress
from reticent.store.folder import Store


def named(store: Store, ids: Sequence[str] | None) -> list[str]:
    """Return those ids once they are known to be public documents, or with None the ids of all such."""
    if ids is None:
        return [head.id for head in store.versions.heads() if not head.withdrawn]
    for id in ids:
        if not (head := store.versions.head(id)) or head.withdrawn:
            raise unknown_document(id)
    return list(ids)


def behind_refusals(ids: Sequence[str], questions: Sequence[str], ask: Callable[[str], Answer]) -> list[str]:
    """Keep the documents that are nearest to refused questions. Those behind the most refusals come first."""
    weights: defaultdict[str, float] = defaultdict(float)
    with progress("Asking the questions", len(questions)) as advance:
        for answer in map(ask, questions):
            if answer.status == "error":
                raise ModelError(answer.message)
            for rank, passage in enumerate(answer.nearest if answer.status == "refused" else (), 1):
                weights[passage.document] += 1 / rank
            advance(1)
    return sorted(filter(weights.get, ids), key=lambda id: -weights[id])


def worst_first(ids: Sequence[str], qualities: Mapping[str, float]) -> list[str]:
    """Order documents by their estimated word accuracy."""
    return sorted(ids, key=lambda id: qualities.get(id, 1))
