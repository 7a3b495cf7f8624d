"""Withdraws and deletes whole documents, restores them, and lifts any removal."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

from reticent.runtime.errors import UsageError
from reticent.store.folder import Store
from reticent.store.removal.copies import follow_into_copies
from reticent.store.removal.register import Removal, Signature
from reticent.store.removal.taking_out import take_document

WholeKind = Literal["withdrawal", "deletion"]


def remove(store: Store, kind: WholeKind, ids: Iterable[str], copies: bool = False) -> dict[str, list[str]]:
    """Withdraw or delete all of those documents, or none. With `copies`, their text goes everywhere.

    Returns, for each id, the other documents that hold its text. The documents themselves are hidden before
    the search for those begins.
    """
    ids = list(dict.fromkeys(ids))
    with store.removing():
        # Deleting a withdrawn document erases its hidden copies too, so any that are named must go before it.
        in_order = sorted(ids, key=lambda id: bool(store.removals.of(id, "withdrawal")))
        made = {id: remove_one(store, kind, id, copies) for id in in_order}
    found = follow_into_copies(store, list(made.values()))
    return {id: found[made[id]] for id in ids}


def remove_one(store: Store, kind: WholeKind, id: str, copies: bool = False) -> Removal:
    """Record a removal and carry it out on its own document, in the caller's transaction.

    If the same removal is in force already, it goes on from where it stands.
    """
    earlier = store.removals.of(id, kind)
    if earlier and (kind == "withdrawal" or not store.versions.head(id)):
        removal = replace(earlier[-1], copies=copies or earlier[-1].copies)
        store.removals.put(removal)
        if removal.erases:
            store.removals.mark_unfinished(id)
        return removal
    removal, origin = Removal(kind, store.versions.require(id).id, copies=copies), store.origins.of(id)
    store.removals.put(removal, Signature.of(store.versions, id, origin and origin.key))
    take_document(store, removal, id)
    return removal


def restore(store: Store, id: str) -> None:
    """Show a withdrawn document again, or let a deleted one be ingested again. An embargo stays."""
    removals = store.removals
    if id in removals.unfinished() and not store.versions.head(id):
        raise UsageError(f'The deletion of "{id}" was cut short. Delete it again first.')
    withdrawals, hiding = removals.hiding(id, embargoes=False), removals.hiding(id)
    if hiding and not withdrawals:
        raise UsageError(f'"{id}" is under an embargo. Lift it with `reticent lift ARCHIVE {hiding[0].id}`.')
    if not (ended := withdrawals or removals.of(id, "deletion")):
        store.versions.require(id)
    with store.removing():
        for removal in ended:
            end(store, removal, id)


def lift(store: Store, id: str, document: str | None = None) -> Removal:
    """End the removal with that id, as `end` does, after checking that it can be ended."""
    if not (removal := store.removals.get(id)):
        raise UsageError(f'There is no removal "{id}". `reticent removals` lists them.')
    if removal.lifted:
        raise UsageError(f'The removal "{id}" is no longer in force. Nothing was changed.')
    if removal.erases and removal.document in store.removals.unfinished():
        raise UsageError(f'The {removal.kind} in "{removal.document}" was cut short. Run `reticent check`.')
    with store.removing():
        end(store, removal, document)
    return removal


def end(store: Store, removal: Removal, document: str | None = None) -> None:
    """Show again what a removal hid, in the caller's transaction. What it erased needs a new ingest.

    If `document` is only a copy of the removed one, it alone is released, and the removal stays in force.
    """
    copy = None if document == removal.document else document
    for id in [copy] if copy else store.removals.held_by(removal.id):
        store.release(removal, id)
    store.removals.put(replace(removal, lifted=not copy))
