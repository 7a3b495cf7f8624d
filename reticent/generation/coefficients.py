"""What `scripts/fit_reading.py` fitted on the `train` questions of the evaluation data."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from reticent.core.hashing import key
from reticent.text.views import fold

FILE = Path(__file__).with_name("coefficients.json")


@cache
def fitted() -> dict[str, Any]:
    return json.loads(FILE.read_text(encoding="utf-8"))


def weighted(model: str, features: Mapping[str, float]) -> float:
    """A feature that was not observed counts as zero."""
    return sum(weight * features.get(name, 0) for name, weight in fitted()[model].items())


def mark(question: str) -> str:
    """Recognises a question without giving its words away."""
    return key(fold(question))[:10]
