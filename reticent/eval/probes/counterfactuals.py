"""Does the reader answer from the passage, or from what it remembers?"""

from dataclasses import replace

from reticent.eval.judging.judge import holds
from reticent.eval.probes.alterations import swapped_answer, wrong_passage
from reticent.eval.probes.items import Item
from reticent.eval.probes.probe_rows import Row, alone, not_applicable, paired
from reticent.eval.probes.probing import Outcome, Probing

_GOLD = "gold passage"
NO_STRANGER = "The corpus has no other source in the same language."


def memory(probing: Probing) -> list[Row]:
    originals = {item.question.id: item.question.answers for item in probing.items}

    def recalled(outcome: Outcome) -> bool:
        return any(holds(outcome.proposed or "", answer) for answer in originals[outcome.item.question.id])

    # A reader that only copies cannot propose what the passage lacks, and a zero would flatter it.
    copies = probing.system.reader and not probing.prompted
    measures = {} if copies else {"proposed from memory": recalled}
    note = "This reader only copies, so it cannot answer from memory." if copies else None
    control = probing.read(probing.items)
    variants: dict[str, list[Item | None]] = {
        "no passage": [replace(item, passage=None) for item in probing.items],
        "wrong passage": [wrong_passage(item, probing.strangers(item)) for item in probing.items],
        "answer swapped": [
            swapped_answer(item, probing.strangers(item), probing.chance(item)) for item in probing.items
        ],
    }
    rows = [alone(_GOLD, control)]
    for variant, items in variants.items():
        swapped = variant == "answer swapped"
        if outcomes := probing.read(filter(None, items)):
            rows.append(paired(variant, outcomes, _GOLD, control, measures, answerable=swapped, note=note))
        else:
            why = "No answer is a number or a name that can be swapped." if swapped else NO_STRANGER
            rows.append(not_applicable(variant, why))
    return rows
