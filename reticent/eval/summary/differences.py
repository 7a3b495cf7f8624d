"""The one way to compare systems: paired tests, their correction, and the choice of the best."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
from scipy.stats import norm

from reticent.eval.statistics.bootstrap import LEVEL, paired_p
from reticent.eval.summary.formatting import bounded, number, p_value
from reticent.eval.summary.measures import Scores, title

Difference = dict[str, Any]
"""An `Estimate` as JSON, with a p-value `p` and a `verdict`: better, worse or unclear."""
_LESS_IS_BETTER = "risk", "over_refusal", "false_answers", "ungrounded", "errors"


def difference(first: Scores, second: Scores, measure: str) -> Difference:
    """Estimate and test the second's figure minus the first's. Each keeps its own denominator."""
    (a, among_a), (b, among_b) = first.share(measure), second.share(measure)
    if np.array_equal(among_a, among_b):
        found = first.resamples.difference(a, b, among_a)
    else:
        found = first.resamples.of(
            lambda w: w @ (b * among_b) / (w @ among_b) - w @ (a * among_a) / (w @ among_a), among_a | among_b
        )
    p = None if found.value is None else paired_p(a, b, first.groups, (among_a, among_b))
    return _with_verdict(asdict(found) | {"p": p}, measure)


def differences(
    pairs: Mapping[str, tuple[Scores, Scores]], measures: Sequence[str]
) -> dict[str, dict[str, Difference]]:
    """Test each system against its baseline, and correct for the number of systems.

    `pairs` has the baseline's scores and the system's, by the system's name. The result is
    by name and then by measure.
    """
    found: dict[str, dict[str, Difference]] = {name: {} for name in pairs}
    for measure in measures:
        family = corrected([difference(*pair, measure) for pair in pairs.values()], measure)
        for name, one in zip(pairs, family, strict=True):
            found[name][measure] = one
    return found


def corrected(family: Sequence[Difference], measure: str) -> list[Difference]:
    """Make the intervals (Bonferroni) and the p-values (Holm) hold for all these differences at once.

    The earlier ones are kept as `low_alone`, `high_alone` and `p_alone`. Intervals are widened by the ratio
    of normal quantiles, because there are too few resamples that far out.
    """
    tested, rows, floor = [one for one in family if one["p"] is not None], {}, 0.0
    tail, limit = (1 - LEVEL) / 2, 2 if measure == "net_score" else 1
    for rank, one in enumerate(sorted(tested, key=lambda one: one["p"])):
        floor = max(floor, one["p"] * (len(tested) - rank))
        stretch = norm.isf(tail / len(tested)) / norm.isf(tail)
        bounds = {
            end: float(np.clip(one["value"] + stretch * (one[end] - one["value"]), -limit, limit))
            for end in ("low", "high")
            if one[end] is not None
        }
        rows[id(one)] = _with_verdict(one | bounds | {"p": min(floor, 1.0)}, measure)
    return [
        rows.get(id(one), one) | {f"{name}_alone": one[name] for name in ("low", "high", "p")}
        for one in family
    ]


def best(systems: Mapping[str, Scores], measure: str, digits: int = 2) -> str:
    """Say which system is highest, and whether these questions tell it from the second best."""
    values = {name: one.estimate(measure)["value"] for name, one in systems.items() if not one.failed}
    values = {name: round(value, 9) for name, value in values.items() if value is not None}
    if not (ranked := sorted(values, key=lambda name: -values[name])):
        return f"No system has a figure for {title(measure)}."
    winner, top = systems[ranked[0]], values[ranked[0]]
    tied = [f'"{name}"' for name in ranked if values[name] == top]
    what = title(measure) + (" (right minus wrong answers, per question)" if measure == "net_score" else "")
    verb = "is highest," if len(ranked) > 1 else "is"
    said = f"{what} {verb} {number(top, digits=digits)}, for {' and '.join(tied)}"
    if len(tied) > 1:
        return f"{said} alike."
    if measure == "net_score":
        shares = (winner.estimate(name)["value"] for name in ("yield", "risk"))
        said += ", with yield {} and risk {}".format(*(number(share, digits=digits) for share in shares))
    if len(ranked) == 1:
        return f"{said}."
    lead = difference(systems[ranked[1]], winner, measure)
    shown = "is clear" if lead["verdict"] == "better" else "may be chance"
    return (
        f'{said}. Its lead over the second best, "{ranked[1]}", {shown}: '
        f"{bounded(lead, True, digits)}, {p_value(lead['p'])}."
    )


def _with_verdict(found: Difference, measure: str) -> Difference:
    """Add the verdict. It is unclear unless both the interval and the test tell the difference from zero."""
    clear = found["low"] is not None and found["p"] < 1 - LEVEL and found["low"] * found["high"] > 0
    gain = clear and (found["value"] > 0) != (measure in _LESS_IS_BETTER)
    return found | {"verdict": "better" if gain else "worse" if clear else "unclear"}
