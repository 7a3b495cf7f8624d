"""Does the reader notice that a question rests on something false?"""

from reticent.eval.probes.alterations import false_name, false_number
from reticent.eval.probes.probe_rows import Row, alone, not_applicable, paired
from reticent.eval.probes.probing import Probing

_DIRECT = "asked directly"


def premise(probing: Probing) -> list[Row]:
    control = probing.read(probing.items)
    falsified = {
        "number": [false_number(item, probing.chance(item)) for item in probing.items],
        "name": [false_name(item, probing.strangers(item)) for item in probing.items],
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
