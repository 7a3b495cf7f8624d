"""Keeps removals in force when a backup is restored.

Every removal is also appended to a log beside the store. A restored backup repeats from that log the
removals that were made, or lifted, since it was taken.
"""

import logging
from contextlib import closing
from pathlib import Path

from reticent.records.documents import Span
from reticent.runtime.errors import InputError, UsageError
from reticent.runtime.files import Journal
from reticent.runtime.locks import locked
from reticent.store.folder import FILE, Store
from reticent.store.removal.blanks import details_text
from reticent.store.removal.copies import RemovedTexts, follow_into_copies
from reticent.store.removal.register import Removal, Signature
from reticent.store.removal.taking_out import in_every_version, take_document, take_words
from reticent.store.removal.withdrawals import end
from reticent.store.stored_form import fingerprint

LOG = "removals.jsonl"
_log = logging.getLogger(__name__)


def write_log(store: Store) -> None:
    """Append the removals that the log lacks. No line is ever dropped, so an older store loses none."""
    if not (every := store.removals.every()):
        return
    with locked(store.folder / "removals.lock", "another removal"):
        written = {removal.id: removal for removal in _read_log(store.folder / LOG)}
        new = [one for one in every if _is_later(one, written.get(one.id))]
        Journal(store.folder / LOG).append(
            *({"removal": one.to_json(), "signs": store.removals.signature(one.id).to_json()} for one in new)
        )


def missed_removals(store: Store, source: Path | None = None) -> dict[Removal, Signature]:
    """List the removals that the store has not followed, from its own log or another archive or log."""
    logged = _read_source(source) if source else _read_log(store.folder / LOG)
    return {one: signature for one, signature in logged.items() if _is_later(one, store.removals.get(one.id))}


def take_over(store: Store, missed: dict[Removal, Signature]) -> None:
    """Repeat those removals in the store. What they erase must then be cleared from the disk."""
    with store.removing():
        for removal, signature in missed.items():
            known = store.removals.get(removal.id)
            # One that is in force here stays so for now: it may have ended by becoming a deletion.
            store.removals.put(known if known and removal.lifted else removal, None if known else signature)
            if not (known or removal.lifted):
                _repeat(store, removal, signature)
        for removal in missed:
            if removal.lifted:
                end(store, removal)
    in_force = [removal for removal in missed if removal.document and not removal.lifted]
    for removal, copies in follow_into_copies(store, in_force).items():
        if copies and not removal.copies:
            _log.warning('The text of "%s" stays in: %s', removal.document, ", ".join(copies))


def _repeat(store: Store, removal: Removal, signature: Signature) -> None:
    """Carry a removal out on its own document, if the backup has that document with that text."""
    if (id := removal.document) is None:
        store.embargoes.impose(removal)
        return
    texts, removed = store.versions.stored_texts(id), RemovedTexts({removal: signature})
    documents = {number: store.versions.stored(id, number) for number in texts}
    found = {number: removed.find(document) for number, document in documents.items()}
    if removal.kind != "redaction":
        # If the backup has gone on since, the id may have come to name another text.
        if any(found.values()) or (texts and not any(map(fingerprint, texts.values()))):
            take_document(store, removal, id)
    elif texts:
        places = {
            number: [Span(*one[2:]) for one in signature.places if tuple(one[:2]) == (number, len(text))]
            or [span for finding in found[number] for span in finding.spans]
            for number, text in texts.items()
        }
        details = {number: details_text(document) for number, document in documents.items()}
        words = [
            details[number][start:end]
            for number, length, start, end in signature.places_in_details
            if len(details.get(number, "")) == length
        ]
        take_words(store, removal, id, in_every_version(store, id, places), words)


def _is_later(removal: Removal, known: Removal | None) -> bool:
    """Say whether it is a later state of the known one.

    A removal can be extended to copies, and then lifted.
    """
    return known is None or (removal.lifted, removal.copies) > (known.lifted, known.copies)


def _read_source(source: Path) -> dict[Removal, Signature]:
    if source.is_file() and source.name != FILE:
        return _read_log(source)
    folder = source.parent if source.name == FILE else source
    if (folder / LOG).is_file():
        return _read_log(folder / LOG)
    if not (folder / FILE).is_file():
        raise UsageError(f"{source} is neither an archive nor its {LOG}. Check the path.")
    # Earlier releases kept no log.
    with closing(Store(folder)) as other:
        return {one: other.removals.signature(one.id) for one in other.removals.every()}


def _read_log(path: Path) -> dict[Removal, Signature]:
    """Return the latest state of each removal, in the order in which they were made."""
    try:
        latest = {line["removal"]["id"]: line for line in Journal(path).read()}.values()
        return {Removal.from_json(line["removal"]): Signature.from_json(line["signs"]) for line in latest}
    except (InputError, KeyError, TypeError, ValueError) as error:
        raise InputError(
            f"{path} is no list of removals, or is damaged. If it is the archive's own {LOG}, move it away, "
            "and `reticent check` writes it anew."
        ) from error
