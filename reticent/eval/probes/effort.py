"""What the reader can do when asked in several ways: a lower bound on its ability."""

from dataclasses import asdict
from typing import Any, get_args

import numpy as np

from reticent.core.settings.chat import Format
from reticent.eval.probes.bench import Bench, Outcomes
from reticent.eval.probes.rows import Row, alone, not_applicable, paired
from reticent.eval.statistics import Floats, Resamples
from reticent.generation.readers.language_model import LanguageModelReader

_AS_SET = "as set"
_SEEDS = 2
_TEMPERATURE = 0.7


def effort(bench: Bench) -> list[Row]:
    control = bench.read(bench.items, threshold=0)
    tries = {"may not decline": bench.read(bench.items, threshold=0, may_decline=False)}
    for name, changes in _other_settings(bench).items():
        reader = LanguageModelReader(bench.settings.changed(changes))
        tries[name] = bench.read(bench.items, reader, threshold=0)
    rows = [alone(_AS_SET, control), *(paired(name, one, _AS_SET, control) for name, one in tries.items())]
    if not bench.prompted:
        rows.append(not_applicable("formats and seeds", "This reader has no prompt, and does not sample."))
    return [*rows, _best_of(bench, [control, *tries.values()])]


def _other_settings(bench: Bench) -> dict[str, dict[str, Any]]:
    if not bench.prompted:
        return {}
    chat, used = bench.settings.chat, LanguageModelReader(bench.settings).model.format
    others: dict[str, dict[str, Any]] = {
        f"format {form}": {"chat.format": form} for form in get_args(Format) if form != used
    }
    temperature = chat.temperature or _TEMPERATURE
    for step in range(1, _SEEDS + 1):
        seed = (chat.seed + step) % 2**31
        others[f"seed {seed}, temperature {temperature:g}"] = {
            "chat.seed": seed,
            "chat.temperature": temperature,
        }
    return others


def _best_of(bench: Bench, tries: list[Outcomes]) -> Row:
    """A failed reading shows no ability, so the bounds stay lower bounds. The spread leaves it out."""
    variant = "best effort"
    right = np.array([[one.right for one in outcomes.values()] for outcomes in tries])
    done = np.array([[not one.error for one in outcomes.values()] for outcomes in tries])
    errors = int((~done).sum())
    # A way of asking that mostly fails, such as a format beyond the model, has no score to compare.
    usable = done.mean(axis=1) > 0.5
    if not usable.any():
        return {"variant": variant, "errors": errors, "note": "Most readings failed in every way of asking."}

    def spread(weights: Floats) -> Floats:
        scores = (weights @ right[usable].T) / (weights @ done[usable].T)
        return scores.max(axis=1) - scores.min(axis=1)

    resamples = Resamples([item.question.group for item in bench.items])
    measures: dict[str, Any] = {
        "ways compared": int(usable.sum()),
        "right in the best way": asdict(resamples.mean(right[right.sum(axis=1).argmax()])),
        "right in any way": asdict(resamples.mean(right.any(axis=0))),
    }
    if usable.sum() > 1:
        measures["spread"] = asdict(resamples.of(spread))
    note = "Chosen in hindsight, so it shows what the reader can do and not what it will deliver."
    return {"variant": variant, "errors": errors, "measures": measures, "note": note}
