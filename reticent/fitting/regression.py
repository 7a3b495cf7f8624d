"""Conditional logistic regression: a softmax over a question's rows, which says which of them is right.

scikit-learn has no such model, nor bounds on the signs of its weights.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize

Weights = dict[str, float]


class Choice(NamedTuple):
    """One question's rows, such as passages or candidates, with which are `right`, and its weight."""

    features: Mapping[str, Any]
    """For each feature, its value in each row. A feature that is absent counts as zero."""
    right: np.ndarray
    weight: float

    @classmethod
    def or_none(cls, rows: Sequence[Mapping[str, float]], right: Sequence[bool], weight: float) -> "Choice":
        """Make a choice among candidates, with a last row of zeros that is right if none of them is."""
        every = [*({**row, "constant": 1} for row in rows), {}]
        columns = {name: [row.get(name, 0) for row in every] for row in every for name in row}
        return cls(columns, np.array([*right, not any(right)], bool), weight)


def fit_choice(
    choices: Sequence[Choice], penalty: float, signs: Mapping[str, int], fixed: Weights | None = None
) -> Weights:
    """Find weights under which a softmax over each choice's rows falls on any of the right ones.

    A feature that `signs` names may only count for a row (1), or only against it (-1). Those in `fixed`
    keep that weight.
    """
    if not (choices := [choice for choice in choices if choice.right.any()]):
        return {}
    names, rows, spread = _table(choices)
    good, sizes = np.concatenate([one.right for one in choices]), [len(one.right) for one in choices]
    starts, owner = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)
    counts = np.array([choice.weight for choice in choices])
    penalties = np.array([penalty * (name != "constant") for name in names])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = rows @ weights
        probabilities = np.exp(scores - np.maximum.reduceat(scores, starts)[owner])
        probabilities /= np.add.reduceat(probabilities, starts)[owner]
        wanted = good * probabilities + 1e-300
        total = np.add.reduceat(wanted, starts)
        slope = ((probabilities - wanted / total[owner]) * counts[owner]) @ rows
        return -counts @ np.log(total) + penalties @ weights**2, slope + 2 * penalties * weights

    bounds: list[Any] = [{1: (0, None), -1: (None, 0), 0: (None, None)}[signs.get(name, 0)] for name in names]
    for name, weight in (fixed or {}).items():
        bounds[names.index(name)] = (weight * spread[names.index(name)],) * 2
    found = minimize(loss, np.zeros(len(names)), jac=True, bounds=bounds, options={"maxiter": 300}).x
    return dict(zip(names, (found / spread).round(3).tolist(), strict=True))


def logits(weights: Weights, choice: Choice) -> np.ndarray:
    """Return the score of each of a choice's rows under these weights."""
    columns = (weights.get(name, 0) * np.asarray(values) for name, values in choice.features.items())
    return sum(columns, np.zeros(len(choice.right)))


def _table(choices: Sequence[Choice]) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Return the features' names, all rows with each column scaled, and each column's scale."""
    names = sorted({name for choice in choices for name in choice.features})
    rows = np.concatenate(
        [
            np.column_stack([np.broadcast_to(one.features.get(name, 0.0), len(one.right)) for name in names])
            for one in choices
        ]
    )
    # A feature that hardly varies here is not let grow huge on a few rows.
    spread = np.maximum(rows.std(axis=0), 0.1)
    return names, rows / spread, spread
