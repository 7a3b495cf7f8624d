"""Repeats in a restored backup the removals that were made, or lifted, since it was taken."""

import logging
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from reticent.records.documents import Span
from reticent.runtime.errors import UsageError
from reticent.store.folder import FILE, Store
from reticent.store.intake.screening import Screen
from reticent.store.removal import hiding as enforcing
from reticent.store.removal import ledger
from reticent.store.removal.ledger import Entry, is_news, read_ledger
from reticent.store.removal.register import Removal, Signs
from reticent.store.removal.withdrawals import Removing
from reticent.store.stored_form import fingerprint

_log = logging.getLogger(__name__)


def lacking(store: Store, source: Path) -> list[Entry]:
    """The removals of an archive's folder, or of its ledger file, that the store has not followed."""
    return [one for one in _entries(source) if is_news(one.removal, store.removals.get(one.removal.id))]


def behind_its_ledger(store: Store) -> list[Entry]:
    """What a backup lacks that was restored into the archive's own folder."""
    path = store.folder / ledger.FILE
    return lacking(store, path) if path.is_file() else []


def take_over(store: Store, entries: list[Entry]) -> None:
    """Needs the ingest's lock, and `erase` afterwards."""
    removing = Removing(store)
    with store.removing():
        for removal, signs in entries:
            known = store.removals.get(removal.id)
            # One that is in force here stays so for now: it may have ended by becoming a deletion.
            store.removals.put(known if known and removal.lifted else removal, None if known else signs)
            if not (known or removal.lifted):
                _repeat(removing, removal, signs)
        for removal in (one.removal for one in entries if one.removal.lifted):
            enforcing.lift(store, replace(removal, lifted=False))
    in_force = [one.removal for one in entries if one.removal.document and not one.removal.lifted]
    for removal, copies in removing.spread(in_force).items():
        if copies and not removal.copies:
            _log.warning('The text of "%s" stays in: %s', removal.document, ", ".join(copies))


def _entries(source: Path) -> list[Entry]:
    if source.is_file() and source.name != FILE:
        return read_ledger(source)
    folder = source.parent if source.name == FILE else source
    if (folder / ledger.FILE).is_file():
        return read_ledger(folder / ledger.FILE)
    if not (folder / FILE).is_file():
        raise UsageError(f"{source} is neither an archive nor its {ledger.FILE}. Check the path.")
    # Earlier releases kept no ledger.
    with closing(Store(folder)) as other:
        return [Entry(one, other.removals.signs(one.id)) for one in other.removals.every()]


def _repeat(removing: Removing, removal: Removal, signs: Signs) -> None:
    store, id = removing.store, removal.document
    if id is None:
        for head in store.versions.heads():
            store.embargoes.apply([removal], head)
        return
    texts = {number: store.versions.stored_text(id, number) for number in store.versions.numbers(id)}
    screen = Screen([(removal, signs)])
    found = {number: screen.find(text, id) for number, text in texts.items()}
    if removal.kind != "redaction":
        # If the backup has gone on since, the id may have come to name another text.
        if any(found.values()) or (texts and not any(map(fingerprint, texts.values()))):
            removing.take(removal, id)
    elif texts:
        places = {
            number: [Span(*place[2:]) for place in signs.places if tuple(place[:2]) == (number, len(text))]
            or [span for finding in found[number] for span in finding.spans]
            for number, text in texts.items()
        }
        enforcing.mask(store, removal, id, enforcing.in_every_version(store, id, places))
