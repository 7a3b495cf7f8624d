"""Stores the versions that come from reading a scan again, and undoes them."""

import re

from reticent.records.documents import Document, Span
from reticent.runtime.errors import InputError
from reticent.store.folder import Arrival, Store
from reticent.store.intake.screening import Screening
from reticent.store.layout import Difference
from reticent.store.merging import edits
from reticent.store.removal.taking_out import in_every_version, take_words
from reticent.store.stored_form import Record
from reticent.store.versions import Head


class Rereadings:
    """Stores rereadings. Each is screened for removed words as an ingest is, and gets the corrections."""

    def __init__(self, store: Store) -> None:
        self._store, self._screening = store, Screening(store)

    def corrected(self, head: Head) -> list[Span]:
        """Return the spans of a document's uncorrected text that staff have changed or confirmed."""
        versions = self._store.versions
        source, text = (versions.text(head.id, version) for version in (head.source, head.version))
        back = Difference(text, source).carry if text != source else Span
        confirmed = [back(*span) for span in versions.confirmed(head.id, head.version)]
        return [was for was, _ in edits(source, text)] + confirmed

    def hosts(self, id: str) -> tuple[str, ...]:
        """Return the host of the IIIF manifest that a document was ingested from, if it was."""
        origin = self._store.origins.of(id)
        return (
            tuple(re.findall(r"^https?:/+([^/]+)", origin.path.as_posix())) if origin and origin.path else ()
        )

    def add(self, head: Head, document: Document, engine: str) -> bool:
        """Store what `engine` made of the document at `head`, or raise `InputError` and store nothing.

        Returns False, with nothing stored, if the document has changed meanwhile.
        """
        store, record = self._store, Record.of(document)
        with store.database.transaction():
            if store.versions.head(head.id) != head:
                return False
            arrival, notes = self._screening.screened(record, None, self._screening.find(record))
            if not arrival.record:
                raise InputError(" ".join(notes))
            active = {one.id for one in store.corrections.active(head.id)}
            store.put([arrival._replace(engine=engine)])
            if lost := active - {one.id for one in store.corrections.active(head.id)}:
                raise InputError(f"Correction {min(lost)} would be lost. Revert it, and run this again.")
            self._take_out_of_earlier_versions(head, arrival)
            return True

    def undo(self, id: str) -> bool:
        """Bring back the ingested text, with its corrections. Returns whether there was a rereading."""
        store = self._store
        with store.database.transaction():
            head = store.versions.head(id)
            if not head or head.source == head.delivered:
                return False
            record = Record.of(store.versions.stored(id, head.delivered))
            store.put([Arrival(id, record, masks=store.removals.masks(id, head.delivered))])
            return True

    def _take_out_of_earlier_versions(self, head: Head, arrival: Arrival) -> None:
        """Removed words that only the rereading made recognisable must not stay in the first reading."""
        store = self._store
        known, reread = store.removals.masks(head.id, head.delivered), store.versions.require(head.id).source
        for id, spans in arrival.masks.items():
            if spans and id not in known and (removal := store.removals.get(id)):
                with store.removing():
                    take_words(
                        store, removal, head.id, in_every_version(store, head.id, {reread: list(spans)})
                    )
