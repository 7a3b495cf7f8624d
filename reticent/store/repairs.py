"""Brings back the documents that earlier releases overwrote with an unrelated file of the same name."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from reticent.store.folder import Store
from reticent.store.intake.identity import Issued
from reticent.store.intake.screening import Screening
from reticent.store.merging import edits
from reticent.store.removal.withdrawals import Removing
from reticent.store.stored_form import Record, fingerprint
from reticent.text.resemblance import overlap, resemblance, wording


class Overwritten(NamedTuple):
    document: str
    version: int
    spare: str
    """The id that it comes back under."""


def overwritten(store: Store) -> Iterator[Overwritten]:
    """Each is to be brought back before the next is asked for."""
    for id, last in store.database.rows("SELECT document, version FROM unexamined ORDER BY rowid"):
        sources = store.versions.sources(id)
        for version in [one for one in sources if one < last]:
            if _is_lost(store, id, version, [one for one in sources if one > version]):
                spares = (f"{id}-{number}" for number in count(2))
                free = (
                    one
                    for one in spares
                    if not (store.versions.head(one) or store.removals.of(one, "deletion"))
                )
                yield Overwritten(id, version, next(free))


def bring_back(store: Store, lost: Overwritten) -> None:
    """With its corrections. If its successor is withdrawn, it may be the one that staff meant, and is too."""
    versions, screening = store.versions, Screening(store)
    record = Record.of(replace(versions.stored(lost.document, lost.version), id=lost.spare))
    following = min(one for one in versions.sources(lost.document) if one > lost.version)
    corrected = versions.stored_text(lost.document, following - 1)
    withdrawn = store.removals.of(lost.document, "withdrawal")
    found = [one for one in screening.find(record) if one.removal not in withdrawn]
    arrival = screening.screened(record, None, found).arrival
    with store.removing():
        store.put([arrival])
        if (head := versions.head(lost.spare)) and not (head.withdrawn or arrival.masks):
            for old, new in reversed(list(edits(record.text, corrected))):
                store.corrections.make(lost.spare, *old, corrected[slice(*new)], None, "")
        if head and withdrawn:
            Removing(store).record("withdrawal", lost.spare)


def mark_examined(store: Store) -> None:
    store.database.run("DELETE FROM unexamined")


def _is_lost(store: Store, id: str, version: int, later: list[int]) -> bool:
    versions = store.versions
    text, old = versions.text(id, version), versions.stored(id, version)
    # A table's ids are the user's word. Only a table has a title or other fields without naming its file.
    if not (content := fingerprint(text)) or (
        (old.title or old.extra) and not {"source", "date_source"} & set(old.extra) and not old.pages
    ):
        return False
    for new in (versions.stored(id, number) for number in later):
        agree = Issued(old.date, old.publication).agrees(Issued(new.date, new.publication))
        if text == new.text or (agree and (overlap(text, new.text) > 0.8 or resemblance(text, new.text))):
            return False
    others = filter(None, map(versions.head, store.origins.holders(content, store.change)))
    return not any(
        wording(versions.stored_text(one.id, one.source)) == wording(old.text)
        for one in others
        if one.id != id
    )
