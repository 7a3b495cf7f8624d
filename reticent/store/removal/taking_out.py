"""Takes a whole document, or some of its words, out of the store under a removal.

Everything here runs inside the caller's transaction.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from reticent.records.documents import Span
from reticent.store.folder import Store
from reticent.store.removal.blanks import carried, merged, without
from reticent.store.removal.page_images import covers_of
from reticent.store.removal.register import Removal
from reticent.text.letters import BLANK
from reticent.text.views import holds_words

Places = dict[int, list[Span]]
"""Spans of a document's text, by version."""


def take_document(store: Store, removal: Removal, id: str) -> None:
    """Hide a document, or erase it if the removal erases.

    Erasing a withdrawn document ends its withdrawal, and also erases the copies which that has hidden.
    """
    removals = store.removals
    for withdrawal in removals.of(id, "withdrawal") if removal.erases else ():
        hidden, masked = removals.hidden_by(withdrawal.id), removals.masked_by(withdrawal.id)
        removals.hand_over(withdrawal.id, removal.id)
        removals.put(replace(withdrawal, lifted=True))
        for copy in masked:
            places = {n: removals.masks(copy, n).get(removal.id, []) for n in store.versions.numbers(copy)}
            take_words(store, removal, copy, places)
        for copy in hidden:
            _take_whole(store, removal, copy)
    if store.versions.head(id):
        _take_whole(store, removal, id)


def take_words(store: Store, removal: Removal, id: str, places: Places, words: Sequence[str] = ()) -> None:
    """Hide those spans of a document, or erase them if the removal erases.

    What is erased also leaves the document's details, corrections, drafts and marks, and so do `words`.
    """
    versions = store.versions
    for version in filter(places.get, versions.sources(id)):
        store.covers.add(covers_of(versions.stored(id, version), removal.id, places[version]))
    store.removals.mask(removal.id, id, places)
    if not removal.erases:
        return
    taken = (versions.stored_text(id, n)[slice(*span)] for n, spans in places.items() for span in spans)
    erased = [one for one in dict.fromkeys([*words, *taken]) if one.strip(BLANK)]
    _reopen_marks(store, id, erased, whole=False)
    store.corrections.blank(id, places, erased)
    for number, record in store.database.rows("SELECT id, record FROM drafts WHERE document = ?", id):
        draft = json.loads(record)
        (first, last), spans = draft["passage"], places.get(draft["version"], ())
        if any(first < end and start < last for start, end in spans) or without(draft, erased) != draft:
            store.database.run("DELETE FROM drafts WHERE id = ?", number)
    versions.erase_words(id, places, erased)
    store.removals.mark_unfinished(id)


def in_every_version(store: Store, id: str, found: Places) -> Places:
    """Find the words of those spans in every version of the document, however they were read there."""
    numbers = store.versions.numbers(id)
    places = {number: merged(found.get(number, ())) for number in numbers}
    for one, other in (*pairwise(reversed(numbers)), *pairwise(numbers)):
        if places[one]:
            old, new = (store.versions.stored_text(id, number) for number in (one, other))
            places[other] = merged([*places[other], *carried(old, places[one], new)])
    return places


def _take_whole(store: Store, removal: Removal, id: str) -> None:
    for version in store.versions.sources(id):
        store.covers.add(covers_of(store.versions.stored(id, version), removal.id))
    store.removals.hide(removal.id, id)
    if removal.erases:
        _reopen_marks(store, id, store.versions.stored_texts(id).values(), whole=True)
        for table in "corrections", "drafts", "origins", "hidden", "masks", "unexamined":
            store.database.run(f"DELETE FROM {table} WHERE document = ?", id)
        store.versions.erase(id)
        store.removals.mark_unfinished(id)


def _reopen_marks(store: Store, id: str, erased: Iterable[str], *, whole: bool) -> None:
    """Clear each of the staff's marks whose answer is among the erased texts, so that it is marked anew.

    If the `whole` document goes, so does every mark whose evidence lies in it.
    """
    labels = {number: json.loads(record) for number, record in store.database.rows("SELECT * FROM labels")}
    in_document = [one for one in labels.values() if one["gold"] and one["gold"][0] == id]
    cleared = {one["id"] for one in in_document if whole}
    suspect = [one for one in labels.values() if one["answer"] and (not one["gold"] or one in in_document)]
    for text in erased if suspect else ():
        for one in suspect:
            if holds_words(text, one["answer"]) or (not whole and _overlaps(text, one)):
                cleared.add(one["id"])
    for number, label in labels.items():
        if label["id"] in cleared:
            unmarked = label | dict.fromkeys(("verdict", "answer", "gold", "version"))
            store.database.run("UPDATE labels SET record = ? WHERE id = ?", json.dumps(unmarked), number)


def _overlaps(text: str, label: Mapping[str, str]) -> bool:
    """Say whether a mark's answer holds the text or, in the same document, the word at either end."""
    edges = text.split()[:1] + text.split()[-1:] if label["gold"] else [text]
    return any(holds_words(label["answer"], edge) for edge in edges)
