"""How risk and coverage change as the threshold falls."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from reticent.eval.statistics.bootstrap import Floats


class RiskCoverage:
    """Ranks candidates by confidence, and measures what each possible threshold would deliver.

    A question without a candidate has the confidence None or NaN. Candidates with equal confidences pass a
    threshold together. The methods take rows of question weights, as `Resamples.of` gives them, and return a
    result for each row.
    """

    def __init__(self, confidences: ArrayLike | Sequence[float | None], right: ArrayLike) -> None:
        scores = np.asarray(confidences, dtype=float)
        known = np.flatnonzero(~np.isnan(scores))
        self._order = known[np.argsort(-scores[known], kind="stable")]
        self._right = np.asarray(right, dtype=bool)[self._order]
        self._steps = np.flatnonzero(np.diff(scores[self._order], append=np.nan) != 0)
        self.thresholds = scores[self._order][self._steps]
        self.unweighted = np.ones((1, len(scores)))

    def counts(self, weights: Floats) -> tuple[Floats, Floats]:
        """Count the answers and the wrong answers at each threshold, from the highest down."""
        ranked = weights[:, self._order]
        return ranked.cumsum(axis=1)[:, self._steps], (ranked * ~self._right).cumsum(axis=1)[:, self._steps]

    def curve(self, questions: int) -> tuple[Floats, Floats]:
        """Return the coverage and the risk at each threshold."""
        (answered,), (wrong,) = self.counts(self.unweighted)
        return answered / max(questions, 1), wrong / answered

    def most_right(self, weights: Floats, risk: float) -> Floats:
        """Count the right answers at the best threshold whose risk is at most `risk`."""
        answered, wrong = self.counts(weights)
        return np.where(wrong <= risk * answered + 1e-9, answered - wrong, 0).max(axis=1, initial=0)

    def most_answers(self, weights: Floats, risk: float) -> Floats:
        """Count all answers at the lowest threshold whose risk is at most `risk`."""
        answered, wrong = self.counts(weights)
        return np.where(wrong <= risk * answered + 1e-9, answered, 0).max(axis=1, initial=0)

    def risk_at(self, weights: Floats, answers: Floats) -> Floats:
        """Return the risk among that many of the most confident answers. A tie is split in proportion."""
        rows = zip(answers, *self.counts(weights), strict=True)
        return np.array([np.interp(n, [0, *answered], [0, *wrong]) for n, answered, wrong in rows]) / answers

    def roc_area(self, weights: Floats) -> Floats:
        """Return the probability that a right candidate outranks a wrong one. A tie counts half."""
        answered, wrong = (np.pad(counts, ((0, 0), (1, 0))) for counts in self.counts(weights))
        right = answered - wrong
        return (np.diff(wrong) * (right[:, 1:] + right[:, :-1]) / 2).sum(axis=1) / (
            right[:, -1] * wrong[:, -1]
        )

    def area(self, weights: Floats, *, generalised: bool = False) -> Floats:
        """Return the area under the curve of risk against coverage (AURC).

        The generalised area (AUGRC) has wrong answers per question in place of risk. Questions without a
        candidate come last and count as wrong, so that every curve reaches a coverage of 1.
        """
        total = weights.sum(axis=1, keepdims=True)
        right = (weights[:, self._order] * self._right).sum(axis=1, keepdims=True)
        answered, wrong = self.counts(weights)
        answered, wrong = (
            np.hstack([0 * total, answered, total]),
            np.hstack([0 * total, wrong, total - right]),
        )
        if generalised:
            heights = (wrong[:, 1:] + wrong[:, :-1]) / 2 / total
        else:
            heights = wrong[:, 1:] / np.maximum(answered[:, 1:], 1)
        return (np.diff(answered) / total * heights).sum(axis=1)
