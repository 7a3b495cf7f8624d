"""Counts how often an ingest holds back another copy of a form, and how often a removed text gets in.

python -m benchmarks.removal DATA [--trials N]

DATA is the folder that holds `newspapers/`. Each trial cuts a piece out of one corrected document, sketches
it as a removal does, and asks whether a second text is recognised for certain. A form is the piece with a
name, date or sum put in at a random place. A rescan is the same piece as a real OCR engine read it.
"""

import argparse
import calendar
import json
import random
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from benchmarks.tables import print_table
from reticent.text.alignment import align
from reticent.text.recognition.recogniser import Recogniser
from reticent.text.recognition.sketches import sketch

_SIZES = 120, 250, 500, 1000
_FORENAMES = "John", "Mary", "Abel", "Zebulon", "Edmund", "Alma", "Thomas", "Ann", "George", "Ottoline"
_SURNAMES = "Smith", "Jones", "Thorne", "Quillfeather", "Harrowgate", "Pellow", "Wright", "Lee", "Barker"


def _texts(path: Path) -> dict[str, str]:
    return {row["id"]: row["text"] for row in map(json.loads, path.read_bytes().splitlines())}


def _pieces(
    clean: dict[str, str], ocr: dict[str, str], size: int, draw: random.Random
) -> Iterator[tuple[str, str]]:
    """Yield one piece of about that size from each document, both corrected and as OCR read it."""
    for id in draw.sample(sorted(clean), len(clean)):
        text = clean[id]
        if len(text) < size + 50:
            continue
        start = text.find(" ", draw.randrange(len(text) - size - 49)) + 1
        end = text.rfind(" ", start, start + size)
        if end - start > 0.8 * size and (read := align(text, ocr[id]).forward((start, end))):
            yield text[start:end], ocr[id][read.start : read.end]


def _entries(draw: random.Random) -> dict[str, list[str]]:
    """Draw two different names, two dates and two sums to fill a form with."""
    names = zip(draw.sample(_FORENAMES, 2), draw.sample(_SURNAMES, 2), strict=True)
    months = draw.sample(calendar.month_name[1:], 2)
    return {
        "name": [" ".join(name) for name in names],
        "date": [f"{draw.randint(1, 28)} {month} {draw.randint(1830, 1920)}" for month in months],
        "sum": [f"£{pounds:,}" for pounds in draw.sample(range(1, 5000), 2)],
    }


def _misread(text: str, count: int, draw: random.Random) -> str:
    characters = list(text)
    for at in draw.sample([at for at, one in enumerate(text) if one.isalpha()], count):
        characters[at] = draw.choice([one for one in "ceilnou" if one != text[at].lower()])
    return "".join(characters)


def _is_held_back(text: str, removed: str) -> bool:
    return any(sighting.sure for sighting in Recogniser([sketch(removed)]).find(text))


def _errors(piece: str, read: str, draw: random.Random) -> dict[str, bool]:
    """Run one trial, and say for each row of the table whether it went wrong."""
    words, errors = piece.split(" "), {}
    at = draw.randrange(1, len(words))
    for kind, entries in _entries(draw).items():
        removed, other = (" ".join([*words[:at], entry, *words[at:]]) for entry in entries)
        errors[f"A form with another {kind} is held back"] = _is_held_back(other, removed)
    for count in 2, 4:
        changed = _misread(piece, count, draw)
        errors[f"A copy with {count} letters changed gets in"] = not _is_held_back(changed, piece)
    errors["The OCR of a removed, corrected text gets in"] = not _is_held_back(read, piece)
    errors["The corrected text of removed OCR gets in"] = not _is_held_back(piece, read)
    return errors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--trials", type=int, default=200)
    given = parser.parse_args()
    clean, ocr = (_texts(given.data / "newspapers" / f"{name}.jsonl") for name in ("clean", "ocr"))
    columns = {}
    for size in _SIZES:
        draw, counts = random.Random(size), Counter[str]()
        for piece, read in islice(_pieces(clean, ocr, size, draw), given.trials):
            counts.update(
                {"Trials": 1} | {row: int(wrong) for row, wrong in _errors(piece, read, draw).items()}
            )
        columns[f"{size:,} characters"] = counts
    print_table(columns)


if __name__ == "__main__":
    main()
