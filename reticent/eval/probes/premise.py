"""Does the reader notice that a question rests on something false?"""

from reticent.eval.probes.alterations import false_name, false_number
from reticent.eval.probes.bench import Bench
from reticent.eval.probes.rows import Row, alone, not_applicable, paired

_DIRECT = "asked directly"


def premise(bench: Bench) -> list[Row]:
    control = bench.read(bench.items)
    falsified = {
        "number": [false_number(item, bench.chance(item)) for item in bench.items],
        "name": [false_name(item, bench.strangers(item)) for item in bench.items],
    }
    rows = [alone(_DIRECT, control)]
    for kind, items in falsified.items():
        variant = f"a false {kind}"
        if outcomes := bench.read(filter(None, items)):
            measures = {"answered as if it were true": lambda one: one.right}
            rows.append(paired(variant, outcomes, _DIRECT, control, measures, answerable=False))
        else:
            rows.append(not_applicable(variant, f"No question shares a {kind} with its passage to replace."))
    return rows
