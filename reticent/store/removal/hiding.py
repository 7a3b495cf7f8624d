"""Carries removals out in the store, and lifts them. Everything here runs inside the caller's transaction."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from reticent.records.documents import Span
from reticent.store.folder import Store
from reticent.store.removal.blanks import blanked, blanked_text, carried, merged, without
from reticent.store.removal.page_images import covers_of
from reticent.store.removal.register import Removal
from reticent.store.stored_form import Record
from reticent.text.letters import BLANK
from reticent.text.views import holds_words

Places = Mapping[int, Sequence[Span]]
"""Spans of a document's text, by version."""


def hide(store: Store, removal: Removal, id: str) -> None:
    """Take a whole document out, for good if the removal erases."""
    for version in store.versions.sources(id):
        store.covers.add(covers_of(store.versions.stored(id, version), removal.id))
    store.removals.hide(removal.id, id)
    store.versions.follow_removals(id)
    if removal.erases:
        _erase(store, id)


def in_every_version(store: Store, id: str, found: Places) -> dict[int, list[Span]]:
    """Those spans, and the same words in the document's other versions, however they were read there."""
    numbers = store.versions.numbers(id)
    places = {number: merged(found.get(number, ())) for number in numbers}
    for one, other in (*pairwise(reversed(numbers)), *pairwise(numbers)):
        if places[one]:
            old, new = (store.versions.stored_text(id, number) for number in (one, other))
            places[other] = merged([*places[other], *carried(old, places[one], new)])
    return places


def mask(store: Store, removal: Removal, id: str, places: Places, words: Sequence[str] = ()) -> None:
    """Take words out of a document, for good if the removal erases. `words` also leave its details."""
    for version in store.versions.sources(id):
        if spans := places.get(version):
            store.covers.add(covers_of(store.versions.stored(id, version), removal.id, spans))
    with store.versions.changing(id):
        for version, spans in places.items():
            store.removals.mask(removal.id, id, version, spans)
        if removal.erases:
            _erase_words(store, id, places, words)


def make_final(store: Store, withdrawal: Removal, deletion: Removal) -> None:
    """A deletion also erases the copies that the document's withdrawal has hidden."""
    hidden, masked = store.removals.hidden_by(withdrawal.id), store.removals.masked_by(withdrawal.id)
    store.removals.hand_over(withdrawal.id, deletion.id)
    store.removals.put(replace(withdrawal, lifted=True))
    for id in masked:
        numbers = store.versions.numbers(id)
        mask(store, deletion, id, {n: store.removals.masks(id, n).get(deletion.id, []) for n in numbers})
    for id in hidden:
        hide(store, deletion, id)


def lift(store: Store, removal: Removal, only: str | None = None) -> None:
    """Show again what it hid, or `only` that document. What it erased can come with the next ingest."""
    held = [only] if only else [*store.removals.masked_by(removal.id), *store.removals.hidden_by(removal.id)]
    for id in dict.fromkeys(held):
        store.release(removal, id)
    store.removals.release(removal.id, only)
    store.removals.put(removal if only else replace(removal, lifted=True))


def leave_to_erase(store: Store, id: str) -> None:
    """Note that indexes, caches and free pages may still hold words of that document."""
    store.database.run("INSERT OR IGNORE INTO erasing VALUES (?)", id)


def unfinished(store: Store) -> list[str]:
    """The documents of which erased words may still lie on the disk."""
    return [row[0] for row in store.database.rows("SELECT document FROM erasing ORDER BY rowid")]


def _erase(store: Store, id: str) -> None:
    texts = (store.versions.stored_text(id, version) for version in store.versions.numbers(id))
    _unmark(store, id, texts, whole=True)
    for table in "corrections", "drafts", "origins", "hidden", "masks", "unexamined":
        store.database.run(f"DELETE FROM {table} WHERE document = ?", id)
    store.versions.remove(id)
    leave_to_erase(store, id)


def _erase_words(store: Store, id: str, places: Places, words: Sequence[str]) -> None:
    versions, database = store.versions, store.database
    texts = {number: versions.stored_text(id, number) for number in versions.numbers(id)}
    taken = (texts[number][slice(*span)] for number, spans in places.items() for span in spans)
    removed = [one for one in dict.fromkeys([*words, *taken]) if one.strip(BLANK)]
    _unmark(store, id, removed, whole=False)
    store.corrections.blank(id, places, removed)
    for number, record in database.rows("SELECT id, record FROM drafts WHERE document = ?", id):
        draft = json.loads(record)
        (first, last), spans = draft["passage"], places.get(draft["version"], ())
        if any(first < end and start < last for start, end in spans) or without(draft, removed) != draft:
            database.run("DELETE FROM drafts WHERE id = ?", number)
    sources = {
        number: Record.of(blanked(versions.stored(id, number), places.get(number, ()), removed))
        for number in versions.sources(id)
    }
    versions.rewrite(id, sources, {n: blanked_text(text, places.get(n, ())) for n, text in texts.items()})
    leave_to_erase(store, id)


def _unmark(store: Store, id: str, texts: Iterable[str], *, whole: bool) -> None:
    """Open the marks whose answers are erased words, and keep nothing of those answers."""
    labels = {row[0]: json.loads(row[1]) for row in store.database.rows("SELECT * FROM labels")}
    placed = [one for one in labels.values() if one["gold"] and one["gold"][0] == id]
    quoting = {one["id"] for one in placed if whole}
    doubtful = [one for one in labels.values() if one["answer"] and (not one["gold"] or one in placed)]
    for text in texts if doubtful else ():
        quoting |= {
            one["id"]
            for one in doubtful
            if holds_words(text, one["answer"]) or (not whole and _shares_a_word(text, one))
        }
    for number, label in labels.items():
        if label["id"] in quoting:
            unmarked = label | dict.fromkeys(("verdict", "answer", "gold", "version"))
            store.database.run("UPDATE labels SET record = ? WHERE id = ?", json.dumps(unmarked), number)


def _shares_a_word(text: str, label: Mapping[str, str]) -> bool:
    """An answer from the same document may overlap the erased words at either end."""
    edges = text.split()[:1] + text.split()[-1:] if label["gold"] else [text]
    return any(holds_words(label["answer"], edge) for edge in edges)
