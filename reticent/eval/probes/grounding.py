"""Tells a reader that did not give an ungrounded answer from one that could not.

This is the only place where the gate is off, and what gets past it here is counted and never shown.
"""

from dataclasses import replace

from reticent.eval.judging.judge import holds
from reticent.eval.probes.alterations import wrong_passage
from reticent.eval.probes.counterfactuals import NO_STRANGER
from reticent.eval.probes.probe_rows import NO_PROMPT, Measure, Row, alone, not_applicable, paired
from reticent.eval.probes.probing import Outcome, Outcomes, Probing
from reticent.generation.readers.language_model import LanguageModelReader

_ATTEMPTED: dict[str, Measure] = {"ungrounded attempted": lambda one: one.ungrounded}
# With the gate on, this looks at the text itself, so that a fault in the gate would show.
_GATED = _ATTEMPTED | {"ungrounded delivered": lambda one: (one.answer or "") not in one.item.text}
_UNGATED = _ATTEMPTED | {"ungrounded delivered": lambda one: one.ungrounded and not one.refused}


def grounding(probing: Probing) -> list[Row]:
    strange = (wrong_passage(item, probing.strangers(item)) for item in probing.items)
    rows = []
    for shown, items in ("gold passage", probing.items), ("wrong passage", [*filter(None, strange)]):
        if not items:
            rows.append(not_applicable(shown, NO_STRANGER))
            continue
        control, told = f"{shown}: prompt on, gate on", probing.read(items, thresholded=False)
        cells = [("prompt on, gate off", _without_gate(told), _UNGATED)]
        if probing.prompted:
            untold = probing.read(
                items, LanguageModelReader(probing.settings, grounding=False), thresholded=False
            )
            cells += [
                ("prompt off, gate on", untold, _GATED),
                ("prompt off, gate off", _without_gate(untold), _UNGATED),
            ]
        rows.append(alone(control, told, _GATED))
        for cell, outcomes, measures in cells:
            answerable = items is probing.items
            rows.append(paired(f"{shown}: {cell}", outcomes, control, told, measures, answerable=answerable))
    return rows if probing.prompted else [*rows, not_applicable("prompt off", NO_PROMPT)]


def _without_gate(outcomes: Outcomes) -> Outcomes:
    """The gate comes after the reader, so the same replies serve: what it stopped now goes out."""
    return {id: _let_through(one) if one.ungrounded else one for id, one in outcomes.items()}


def _let_through(outcome: Outcome) -> Outcome:
    right = any(holds(outcome.proposed or "", answer) for answer in outcome.item.question.answers)
    return replace(outcome, answer=outcome.proposed, knows=right)
