"""The paired test that evaluations, comparisons and sweeps all use, and the choice of a best system."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
from scipy.stats import norm

from reticent.eval.report.html_pages import bounded, number, p_value
from reticent.eval.statistics.bootstrap import LEVEL, Resamples, paired_p
from reticent.eval.summary.measures import Scores, title

Difference = dict[str, Any]
"""An `Estimate` as JSON, with `p` and a `verdict`: better, worse or unclear."""
_LESS_IS_BETTER = "risk", "over_refusal", "false_answers", "ungrounded", "errors"


def difference(first: Scores, second: Scores, measure: str, resamples: Resamples) -> Difference:
    """The second's figure minus the first's. Each keeps its own denominator, with its errors in it."""
    (a, among_a), (b, among_b) = first.share(measure), second.share(measure)
    if np.array_equal(among_a, among_b):
        found = resamples.difference(a, b, among_a)
    else:
        found = resamples.of(
            lambda w: w @ (b * among_b) / (w @ among_b) - w @ (a * among_a) / (w @ among_a), among_a | among_b
        )
    p = None if found.value is None else paired_p(a, b, first.groups, (among_a, among_b))
    return _with_verdict(asdict(found) | {"p": p}, measure)


def corrected(family: Sequence[Difference], measure: str) -> list[Difference]:
    """Make intervals (Bonferroni) and p-values (Holm) hold for all these differences at once.

    The intervals widen by normal quantiles, as resamples are too few that far out.
    """
    tested, rows, floor = [one for one in family if one["p"] is not None], {}, 0.0
    tail, limit = (1 - LEVEL) / 2, 2 if measure == "net_score" else 1
    for rank, one in enumerate(sorted(tested, key=lambda one: one["p"])):
        floor, stretch = (
            max(floor, one["p"] * (len(tested) - rank)),
            norm.isf(tail / len(tested)) / norm.isf(tail),
        )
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


def best(systems: Mapping[str, Scores], measure: str, resamples: Resamples, digits: int = 2) -> str:
    """Say which system is highest, and whether these questions tell it from the second best."""
    values = {
        name: resamples.mean(*one.share(measure)).value for name, one in systems.items() if not one.failed
    }
    ranked = sorted(
        ((round(value, 9), name) for name, value in values.items() if value is not None),
        key=lambda one: -one[0],
    )
    if not ranked:
        return f"No system has a figure for {title(measure)}."
    (top, winner), tied = ranked[0], [f'"{name}"' for value, name in ranked if value == ranked[0][0]]
    what = title(measure) + " (right minus wrong answers, per question)" * (measure == "net_score")
    said = (
        f"{what} is{' highest,' * (len(ranked) > 1)} {number(top, digits=digits)}, for {' and '.join(tied)}"
    )
    if len(tied) > 1:
        return f"{said} alike."
    if measure == "net_score":
        shares = (resamples.mean(*systems[winner].share(name)).value for name in ("yield", "risk"))
        said += ", with yield {} and risk {}".format(*(number(share, digits=digits) for share in shares))
    if len(ranked) == 1:
        return f"{said}."
    lead = difference(systems[ranked[1][1]], systems[winner], measure, resamples)
    shown = "is clear" if lead["verdict"] == "better" else "may be chance"
    return (
        f'{said}. Its lead over the second best, "{ranked[1][1]}", {shown}: '
        f"{bounded(lead, True, digits)}, {p_value(lead['p'])}."
    )


def _with_verdict(found: Difference, measure: str) -> Difference:
    """A difference is clear only if the interval and the test both tell it from zero."""
    clear = found["low"] is not None and found["p"] < 1 - LEVEL and found["low"] * found["high"] > 0
    gain = clear and (found["value"] > 0) != (measure in _LESS_IS_BETTER)
    return found | {"verdict": "better" if gain else "worse" if clear else "unclear"}
