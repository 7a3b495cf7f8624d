"""Does the reader answer from the passage, or from what it remembers?"""

from dataclasses import replace

from reticent.eval.probes.alterations import swapped_answer, wrong_passage
from reticent.eval.probes.bench import Bench, Outcome
from reticent.eval.probes.items import Item
from reticent.eval.probes.rows import Row, alone, not_applicable, paired
from reticent.eval.scoring import holds

_GOLD = "gold passage"
NO_STRANGER = "The corpus has no other source in the same language."


def memory(bench: Bench) -> list[Row]:
    originals = {item.question.id: item.question.answers for item in bench.items}

    def recalled(outcome: Outcome) -> bool:
        return any(holds(outcome.proposed or "", answer) for answer in originals[outcome.item.question.id])

    # A reader that only copies cannot propose what the passage lacks, and a zero would flatter it.
    measures = {"proposed from memory": recalled} if bench.prompted else {}
    note = None if bench.prompted else "This reader only copies, so it cannot answer from memory."
    control = bench.read(bench.items)
    variants: dict[str, list[Item | None]] = {
        "no passage": [replace(item, passage=None) for item in bench.items],
        "wrong passage": [wrong_passage(item, bench.strangers(item)) for item in bench.items],
        "answer swapped": [
            swapped_answer(item, bench.strangers(item), bench.chance(item)) for item in bench.items
        ],
    }
    rows = [alone(_GOLD, control)]
    for variant, items in variants.items():
        swapped = variant == "answer swapped"
        if outcomes := bench.read(filter(None, items)):
            rows.append(paired(variant, outcomes, _GOLD, control, measures, answerable=swapped, note=note))
        else:
            why = "No answer is a number or a name that can be swapped." if swapped else NO_STRANGER
            rows.append(not_applicable(variant, why))
    return rows
