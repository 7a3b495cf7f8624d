"""Finds what is wrong in a store that is itself intact, and mends it. `reticent check` runs this.

A restored backup may lack later removals. Earlier releases could overwrite a document with an unrelated file
of the same name, and could garble a word while carrying a correction onto a new scan.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from reticent.store.folder import Store
from reticent.store.intake.identity import Issued, free_id
from reticent.store.intake.screening import Screening
from reticent.store.merging import WORDS, edits
from reticent.store.removal.backups import LOG, missed_removals, take_over
from reticent.store.removal.taking_out import take_document
from reticent.store.removal.withdrawals import remove_one
from reticent.store.stored_form import Record, fingerprint
from reticent.store.versions import Head
from reticent.text.resemblance import overlap, resemblance, wording

Fault = tuple[str, Callable[[], None]]
"""A problem in words, and the function that mends it."""


def store_faults(store: Store) -> Iterator[Fault]:
    """Yield the store's faults. The caller must mend each one before it asks for the next."""
    if missed := missed_removals(store):
        problem = f"The store is older than {LOG}, and lacks {len(missed):,} of its removals."
        yield problem, partial(take_over, store, missed)
    for id, last in store.database.rows("SELECT document, version FROM unexamined ORDER BY rowid"):
        for version in store.versions.sources(id):
            if version < last and _was_overwritten(store, id, version):
                new_id = free_id(store, id)
                problem = f'An earlier release replaced version {version} of "{id}" with another text.'
                mend = partial(_bring_back, store, id, version, new_id)
                yield f'{problem} A repair brings it back as "{new_id}".', mend
    for head in map(
        store.versions.require, store.database.column("SELECT DISTINCT document FROM corrections")
    ):
        if words := _stray_words(store, head):
            yield (
                f'Version {head.version} of "{head.id}" has words that neither its scan nor staff wrote, '
                f'such as "{words[0][:60]}". A repair makes a new version from the scan and the corrections.',
                partial(_correct_anew, store, head.id),
            )


def mark_examined(store: Store) -> None:
    """Note that no overwritten document is left to look for."""
    store.database.run("DELETE FROM unexamined")


def finish_earlier_deletions(store: Store) -> None:
    """Erase the documents that an earlier release only hid, because their deletion was cut short."""
    with store.removing():
        for id in store.removals.unfinished():
            if deletion := next((one for one in store.removals.hiding(id) if one.erases), None):
                take_document(store, deletion, id)


def _was_overwritten(store: Store, id: str, version: int) -> bool:
    """Say whether a file's text is in no later version of its document, and in no other document."""
    versions = store.versions
    text, old = versions.text(id, version), versions.stored(id, version)
    # A table's ids are the user's word. Only a table has a title or other fields without naming its file.
    is_row = (old.title or old.extra) and not {"source", "date_source"} & set(old.extra) and not old.pages
    if is_row or not (content := fingerprint(text)):
        return False
    for new in (versions.stored(id, number) for number in versions.sources(id) if number > version):
        agree = Issued(old.date, old.publication).agrees(Issued(new.date, new.publication))
        if text == new.text or (agree and (overlap(text, new.text) > 0.8 or resemblance(text, new.text))):
            return False
    others = (versions.require(one) for one in store.origins.holders(content, store.change) if one != id)
    return all(wording(versions.delivered_text(other)) != wording(old.text) for other in others)


def _bring_back(store: Store, id: str, version: int, new_id: str) -> None:
    """Store an overwritten version as a document of its own, with its corrections.

    If its successor is withdrawn, staff may have meant this text, so it is withdrawn too.
    """
    versions, screening = store.versions, Screening(store)
    record = Record.of(replace(versions.stored(id, version), id=new_id))
    corrected = versions.stored_text(id, min(one for one in versions.sources(id) if one > version) - 1)
    withdrawals = store.removals.of(id, "withdrawal")
    found = [one for one in screening.find(record) if one.removal not in withdrawals]
    arrival = screening.screened(record, None, found).arrival
    with store.removing():
        store.put([arrival])
        if (head := versions.head(new_id)) and not (head.withdrawn or arrival.masks):
            for old, new in reversed(list(edits(record.text, corrected))):
                store.corrections.make(new_id, *old, corrected[slice(*new)], None, "")
        if head and withdrawals:
            remove_one(store, "withdrawal", new_id)


def _stray_words(store: Store, head: Head) -> list[str]:
    """Return the words of a document's latest version that are neither in its source nor in a correction."""
    source, text = (store.versions.text(head.id, version) for version in (head.source, head.version))
    stray = {word[0] for word in WORDS.finditer(text)} - {word[0] for word in WORDS.finditer(source)}
    for correction in store.corrections.active(head.id):
        base = store.versions.text(head.id, correction.version)
        corrected = correction.applied(base)
        for _, typed in edits(base, corrected):
            stray.difference_update(WORDS.findall(corrected, *typed))
    return sorted(stray)


def _correct_anew(store: Store, id: str) -> None:
    with store.removing():
        store.corrections.carry_onto(store.versions.require(id))
