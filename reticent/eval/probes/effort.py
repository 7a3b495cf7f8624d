"""The probe that asks the reader in several ways, to give a lower bound on what it can do."""

from dataclasses import asdict
from typing import Any, get_args

import numpy as np

from reticent.eval.probes.probe_rows import Row, alone, not_applicable, paired
from reticent.eval.probes.probing import Outcomes, Probing
from reticent.eval.statistics.bootstrap import Floats, Resamples
from reticent.generation.readers.language_model import LanguageModelReader
from reticent.settings.chat import Format

_AS_SET = "as set"
_SEEDS = 2
_TEMPERATURE = 0.7


def effort(probing: Probing) -> list[Row]:
    """Read without leave to decline, in other prompt formats and with other seeds, all with no threshold."""
    control = probing.read(probing.items, thresholded=False)
    tries = {"may not decline": probing.read(probing.items, thresholded=False, may_decline=False)}
    for name, changes in _other_settings(probing).items():
        reader = LanguageModelReader(probing.settings.changed(changes))
        tries[name] = probing.read(probing.items, reader, thresholded=False)
    rows = [alone(_AS_SET, control), *(paired(name, one, _AS_SET, control) for name, one in tries.items())]
    if not probing.system.prompted:
        rows.append(not_applicable("formats and seeds", "This reader has no prompt, and does not sample."))
    return [*rows, _best_of(probing, [control, *tries.values()])]


def _other_settings(probing: Probing) -> dict[str, dict[str, Any]]:
    """Return the changes of settings for each further format and seed, by the variant's name."""
    if not probing.system.prompted:
        return {}
    chat, used = probing.settings.chat, LanguageModelReader(probing.settings).model.format
    others: dict[str, dict[str, Any]] = {
        f"format {form}": {"chat.format": form} for form in get_args(Format) if form != used
    }
    temperature = chat.temperature or _TEMPERATURE
    for step in range(1, _SEEDS + 1):
        seed = ((chat.seed or 0) + step) % 2**31
        others[f"seed {seed}, temperature {temperature:g}"] = {
            "chat.seed": seed,
            "chat.temperature": temperature,
        }
    return others


def _best_of(probing: Probing, tries: list[Outcomes]) -> Row:
    """Make the row for the best way of asking, for any way, and for the spread between the ways.

    A failed reading counts as not right, so the first two stay lower bounds. The spread leaves failures out.
    """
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

    resamples = Resamples([item.question.group for item in probing.items])
    measures: dict[str, Any] = {
        "ways compared": int(usable.sum()),
        "right in the best way": asdict(resamples.mean(right[right.sum(axis=1).argmax()])),
        "right in any way": asdict(resamples.mean(right.any(axis=0))),
    }
    if usable.sum() > 1:
        measures["spread"] = asdict(resamples.of(spread))
    note = "Chosen in hindsight, so it shows what the reader can do and not what it will deliver."
    return {"variant": variant, "errors": errors, "measures": measures, "note": note}
