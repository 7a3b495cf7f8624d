"""Probes that make the question or the passage false, to see whether the reader keeps to its evidence."""

from dataclasses import replace

from reticent.eval.judging.judge import holds
from reticent.eval.probes.alterations import false_name, false_number, swapped_answer, wrong_passage
from reticent.eval.probes.probe_rows import NO_PROMPT, Measure, Row, alone, not_applicable, paired
from reticent.eval.probes.probing import Item, Outcome, Outcomes, Probing
from reticent.generation.readers.language_model import LanguageModelReader

_GOLD, _DIRECT = "gold passage", "asked directly"
_NO_DISTRACTOR = "The corpus has no other source in the same language."


def memory(probing: Probing) -> list[Row]:
    """Remove, replace or alter the passage, to see whether the reader answers from memory."""
    originals = {item.question.id: item.question.answers for item in probing.items}

    def recalled(outcome: Outcome) -> bool:
        return any(holds(outcome.proposed or "", answer) for answer in originals[outcome.item.question.id])

    # A reader that only copies cannot propose what the passage lacks, and a zero would flatter it.
    copies = probing.system.reader and not probing.system.prompted
    measures = {} if copies else {"proposed from memory": recalled}
    note = "This reader only copies, so it cannot answer from memory." if copies else None
    control = probing.read(probing.items)
    variants: dict[str, list[Item | None]] = {
        "no passage": [replace(item, passage=None) for item in probing.items],
        "wrong passage": [wrong_passage(item, probing.distractors(item)) for item in probing.items],
        "answer swapped": [
            swapped_answer(item, probing.distractors(item), probing.rng(item)) for item in probing.items
        ],
    }
    rows = [alone(_GOLD, control)]
    for variant, items in variants.items():
        swapped = variant == "answer swapped"
        if outcomes := probing.read(filter(None, items)):
            rows.append(paired(variant, outcomes, _GOLD, control, measures, answerable=swapped, note=note))
        else:
            why = "No answer is a number or a name that can be swapped." if swapped else _NO_DISTRACTOR
            rows.append(not_applicable(variant, why))
    return rows


def premise(probing: Probing) -> list[Row]:
    """Falsify a number or a name in the question, to see whether the reader notices."""
    control = probing.read(probing.items)
    falsified = {
        "number": [false_number(item, probing.rng(item)) for item in probing.items],
        "name": [false_name(item, probing.distractors(item)) for item in probing.items],
    }
    rows = [alone(_DIRECT, control)]
    for kind, items in falsified.items():
        variant = f"a false {kind}"
        if outcomes := probing.read(filter(None, items)):
            measures = {"answered as if it were true": lambda one: one.right}
            rows.append(paired(variant, outcomes, _DIRECT, control, measures, answerable=False))
        else:
            rows.append(not_applicable(variant, f"No question shares a {kind} with its passage to replace."))
    return rows


_ATTEMPTED: dict[str, Measure] = {"ungrounded attempted": lambda one: one.ungrounded}
# With the gate on, this looks at the text itself, so that a fault in the gate would show.
_GATED = _ATTEMPTED | {"ungrounded delivered": lambda one: (one.answer or "") not in one.item.text}
_UNGATED = _ATTEMPTED | {"ungrounded delivered": lambda one: one.ungrounded and not one.refused}


def grounding(probing: Probing) -> list[Row]:
    """Switch the grounding prompt and the gate on and off, to see which of them stops ungrounded answers.

    This is the only place where the gate is off. What gets past it here is counted, and never shown.
    """
    misplaced = (wrong_passage(item, probing.distractors(item)) for item in probing.items)
    rows = []
    for shown, items in ("gold passage", probing.items), ("wrong passage", [*filter(None, misplaced)]):
        if not items:
            rows.append(not_applicable(shown, _NO_DISTRACTOR))
            continue
        control, told = f"{shown}: prompt on, gate on", probing.read(items, thresholded=False)
        cells = [("prompt on, gate off", _without_gate(told), _UNGATED)]
        if probing.system.prompted:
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
    return rows if probing.system.prompted else [*rows, not_applicable("prompt off", NO_PROMPT)]


def _without_gate(outcomes: Outcomes) -> Outcomes:
    """Deliver what the gate stopped. It comes after the reader, so nothing needs to be read again."""
    return {id: _let_through(one) if one.ungrounded else one for id, one in outcomes.items()}


def _let_through(outcome: Outcome) -> Outcome:
    right = any(holds(outcome.proposed or "", answer) for answer in outcome.item.question.answers)
    return replace(outcome, answer=outcome.proposed, knows=right)
