"""Makes the rows of a probe's table. A reading that failed is counted as an error, and is in no figure."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any

from reticent.eval.probes.probing import Outcome, Outcomes
from reticent.eval.statistics.bootstrap import Resamples, interval, paired_p

Row = dict[str, Any]
Measure = Callable[[Outcome], bool]

NO_PROMPT = "This reader has no prompt."
_LEVELS: Mapping[str, Measure] = {"refused": lambda one: one.refused, "right": lambda one: one.right}


def not_applicable(variant: str, why: str) -> Row:
    """Make the row of a variant that could not be measured, with the reason."""
    return {"variant": variant, "note": why}


def alone(variant: str, outcomes: Outcomes, measures: Mapping[str, Measure] | None = None) -> Row:
    """Make the row of a control: its shares of refusals and right answers, and any further `measures`."""
    done = [outcome for outcome in outcomes.values() if not outcome.error]
    row: Row = {"variant": variant, "errors": len(outcomes) - len(done)}
    if not done:
        return row | _failure(outcomes)
    groups = [outcome.item.question.group for outcome in done]
    row["measures"] = {
        label: asdict(interval([measure(outcome) for outcome in done], groups))
        for label, measure in {**_LEVELS, **(measures or {})}.items()
    }
    return row


def paired(
    variant: str,
    outcomes: Outcomes,
    control: str,
    controls: Outcomes,
    measures: Mapping[str, Measure] | None = None,
    *,
    answerable: bool = True,
    note: str | None = None,
) -> Row:
    """Make the row of a variant: its own shares, and its differences from the control.

    Only questions that both finished count. If the variant leaves the questions not `answerable`, no answer
    is right, and only refusals are compared.
    """
    both = [id for id in outcomes if not outcomes[id].error and not controls[id].error]
    row: Row = {"variant": variant, "control": control, "errors": len(outcomes) - len(both)}
    if not both:
        return row | _failure({id: one if one.error else controls[id] for id, one in outcomes.items()})
    groups = [outcomes[id].item.question.group for id in both]

    def sides(measure: Measure) -> tuple[list[bool], list[bool]]:
        return [measure(controls[id]) for id in both], [measure(outcomes[id]) for id in both]

    def change(measure: Measure) -> Row:
        return asdict(Resamples(groups).difference(*sides(measure)))

    levels = alone(variant, {id: outcomes[id] for id in both}, measures)["measures"]
    row |= {"refusals": change(_LEVELS["refused"]), "measures": levels, "note": note}
    if not answerable:
        del levels["right"]
        return row
    levels["change in right candidates"] = change(lambda one: one.knows)
    return row | {"right": change(_LEVELS["right"]), "p_right": paired_p(*sides(_LEVELS["right"]), groups)}


def _failure(outcomes: Outcomes) -> Row:
    return {"note": f"Every reading failed. The first: {next(iter(outcomes.values())).error}"}
