"""A copy of the removals beside the store, from which a restored backup takes over those that it lacks."""

from pathlib import Path
from typing import NamedTuple

from reticent.runtime.errors import InputError
from reticent.runtime.files import Journal
from reticent.runtime.locks import locked
from reticent.store.removal.register import Removal, Removals, Signs

FILE = "removals.jsonl"


class Entry(NamedTuple):
    removal: Removal
    signs: Signs


def write_ledger(folder: Path, removals: Removals) -> None:
    """Add what it lacks. Lines are only added, so an older store takes nothing away."""
    if not (every := removals.every()):
        return
    with locked(folder / "removals.lock", "another removal"):
        written = {entry.removal.id: entry.removal for entry in read_ledger(folder / FILE)}
        new = [one for one in every if is_news(one, written.get(one.id))]
        Journal(folder / FILE).append(
            *({"removal": one.to_json(), "signs": removals.signs(one.id).to_json()} for one in new)
        )


def read_ledger(path: Path) -> list[Entry]:
    """The latest state of each removal, in the order in which they were made."""
    entries = {}
    try:
        for line in Journal(path).read():
            entry = Entry(Removal.from_json(line["removal"]), Signs.from_json(line["signs"]))
            entries[entry.removal.id] = entry
    except (InputError, KeyError, TypeError, ValueError) as error:
        raise InputError(
            f"{path} is no list of removals, or is damaged. If it is the archive's own {FILE}, move it away, "
            "and `reticent check` writes it anew."
        ) from error
    return list(entries.values())


def is_news(removal: Removal, known: Removal | None) -> bool:
    """A removal can only be extended to copies, and then lifted."""
    return known is None or (removal.lifted, removal.copies) > (known.lifted, known.copies)
