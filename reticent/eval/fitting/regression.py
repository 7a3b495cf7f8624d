"""The two kinds of model: which of several is the one, and whether one is right."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

Weights = dict[str, float]


class Choice(NamedTuple):
    features: Mapping[str, Any]
    """A value for each row. A feature that is absent counts as zero."""
    right: np.ndarray
    weight: float

    @classmethod
    def of(cls, rows: Sequence[Mapping[str, float]], right: Sequence[bool], weight: float) -> "Choice":
        names = {name for row in rows for name in row}
        return cls(
            {name: [row.get(name, 0) for row in rows] for name in names}, np.array(right, bool), weight
        )


def fit_choice(choices: Sequence[Choice], penalty: float) -> Weights:
    """Weights under which a softmax over each choice's rows falls on any of the right ones."""
    if not (choices := [choice for choice in choices if choice.right.any()]):
        return {}
    names, rows, spread = _table(choices)
    good, sizes = np.concatenate([one.right for one in choices]), [len(one.right) for one in choices]
    starts, owner = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)
    counts = np.array([choice.weight for choice in choices])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = rows @ weights
        chances = np.exp(scores - np.maximum.reduceat(scores, starts)[owner])
        chances /= np.add.reduceat(chances, starts)[owner]
        wanted = good * chances + 1e-300
        total = np.add.reduceat(wanted, starts)
        slope = ((chances - wanted / total[owner]) * counts[owner]) @ rows
        return -counts @ np.log(total) + penalty * weights @ weights, slope + 2 * penalty * weights

    found = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", options={"maxiter": 300}).x
    return dict(zip(names, (found / spread).round(3).tolist(), strict=True))


def fit_probability(choices: Sequence[Choice], penalty: float) -> Weights:
    """A logistic model of each row's being right."""
    names, rows, spread = _table(choices)
    counts = np.concatenate([np.full(len(choice.right), choice.weight) for choice in choices])
    model = LogisticRegression(C=1 / penalty, max_iter=1000)
    model.fit(rows, np.concatenate([choice.right for choice in choices]), counts)
    slopes = dict(zip(names, (model.coef_[0] / spread).round(3).tolist(), strict=True))
    return slopes | {"constant": round(float(model.intercept_[0]), 3)}


def logits(weights: Weights, choice: Choice) -> np.ndarray:
    columns = (weights.get(name, 0) * np.asarray(values) for name, values in choice.features.items())
    return sum(columns, np.full(len(choice.right), weights.get("constant", 0)))


def _table(choices: Sequence[Choice]) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The features' names, their columns at one scale, and that scale."""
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
