"""Rows from tables."""

import csv
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from reticent.core.errors import InputError


def read_rows(path: Path, required: Sequence[str]) -> Iterator[tuple[str, dict[str, Any]]]:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            if path.suffix == ".csv":
                yield from ((f"{path}, row {n}", row) for n, row in enumerate(csv.DictReader(file), 2))
            else:
                yield from ((f"{path}, line {n}", json.loads(s)) for n, s in enumerate(file, 1) if s.strip())
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: {error}") from error
