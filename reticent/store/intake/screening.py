"""Takes removed words out of the texts that an ingest delivers."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from reticent.records.documents import Document, Span
from reticent.store.folder import Arrival, Store
from reticent.store.intake.origins import Origin
from reticent.store.removal.blanks import blanked, blanked_text, carried, merged
from reticent.store.removal.copies import Finding, RemovedTexts
from reticent.store.removal.page_images import covers_of
from reticent.store.removal.register import Removal
from reticent.store.stored_form import Record, to_document
from reticent.store.versions import Head
from reticent.text.letters import BLANK, count_letters
from reticent.text.recognition.recogniser import FEWEST_LETTERS

_PAST = {"withdrawal": "withdrawn", "deletion": "deleted", "redaction": "redacted"}
_REMEDY = " If this is another text, ingest it again with --admit."
_RESTORING = "To let its text in again, `reticent restore` it."
_Masks = dict[Removal, list[Span]]


class Screened(NamedTuple):
    """What may be stored of a text, and what staff should be told of it."""

    arrival: Arrival
    """It has no record if the text is kept out altogether."""
    notes: list[str]


class Screening:
    """Screens the texts of one ingest against the removals in force, even those made while it runs.

    With `admit`, staff have said that the texts are not the removed ones that they resemble.
    """

    def __init__(self, store: Store, admit: bool = False) -> None:
        self._store, self._admit, self._revision, self._removed = store, admit, 0, RemovedTexts({})

    def find(self, record: Record) -> list[Finding]:
        """Return the removed words that a record holds."""
        if (revision := self._store.removals.revision) != self._revision:
            in_force = self._store.removals.in_force("withdrawal", "deletion", "redaction")
            self._revision, self._removed = revision, RemovedTexts.of(self._store, in_force)
        if not self._removed.signatures:
            return []
        return self._removed.find(to_document(record.id, 0, record.text, record.details))

    def screened(self, record: Record, origin: Origin | None, found: Sequence[Finding]) -> Screened:
        """Act on what `find` has found in a record, which now has the id that it is to be stored under."""
        if not self._removed.signatures:
            return Screened(Arrival(record.id, record, origin), [])
        admitted = [one.removal for one in found if self._admits(one, record.id, origin)]
        arrival, notes = self._screened(record, origin, found, admitted)
        if not (arrival.record and admitted):
            return Screened(arrival, notes)
        notes += [f'"{record.id}" is admitted, though it is like the {_named(one)}.' for one in admitted]
        return Screened(arrival._replace(released_from=[one.id for one in admitted]), notes)

    def _screened(
        self, record: Record, origin: Origin | None, found: Sequence[Finding], admitted: Sequence[Removal]
    ) -> Screened:
        """Apply to an arriving text the removals whose words were `found` in it, unless `admitted`.

        The text is let in, hidden, partly blanked or left out, with notes that tell staff why.
        """
        id, head = record.id, self._store.versions.head(record.id)
        hiding = [one for one in self._store.removals.hiding(id, embargoes=False) if one not in admitted]
        found = [one for one in found if one.removal not in (*hiding, *admitted)]
        found = [one for one in found if not (head and self._was_left_in(one, head))]
        taken = [one for one in found if one.sure or self._comes_in_place_of(one.removal, id, origin)]
        notes = [
            f'"{id}" is like the {_named(one.removal)}, but has other words or figures. It is public.'
            for one in found
            if one not in taken and not hiding and count_letters(record.text) >= FEWEST_LETTERS
        ]
        whole = [one.removal for one in taken if one.whole]
        masks = {one.removal: one.spans for one in taken if not one.whole}
        if head:
            earlier = self._earlier_masks(head, record.text, masks)
            masks |= {removal: spans for removal, spans in earlier.items() if removal not in admitted}
        if not (hiding or whole or masks):
            return Screened(Arrival(id, record, origin), notes)

        document = record.document()
        covers = [cover for one in (*hiding, *whole) for cover in covers_of(document, one.id)]
        covers += [cover for one, spans in masks.items() for cover in covers_of(document, one.id, spans)]
        doubtful = {one.removal for one in taken if not one.exact and one.removal.document != id}
        remedy = {one: _REMEDY if one in doubtful else "" for one in (*whole, *masks)}
        for one in whole:
            # A withdrawn text must not take the place of a public one.
            if one.erases or (head and not hiding):
                why = f'"{one.document}" was {_PAST[one.kind]}. {_RESTORING}{remedy[one]}'
                return Screened(Arrival(id, covers=covers), [why])
            notes.append(f'"{id}" has the text of the {_named(one)}, and is withdrawn too.{remedy[one]}')
        for one in filter(masks.get, masks):
            notes.append(f'"{id}" holds words of the {_named(one)}. They are blanked.{remedy[one]}')
        erased = [span for removal, spans in masks.items() if removal.erases for span in spans]
        document = blanked(document, erased)
        if head and self._store.removals.of(id, "redaction"):
            document = _with_redacted_details(document, self._store.versions.details(id, head.delivered))
        hidden, masked = [one.id for one in whole], {one.id: spans for one, spans in masks.items()}
        return Screened(Arrival(id, Record.of(document), origin, hidden, masked, covers), notes)

    def _admits(self, finding: Finding, id: str, origin: Origin | None) -> bool:
        """Say whether `--admit` lets it in. That never holds for the removed document, or an exact copy."""
        removal = finding.removal
        same_file = origin and origin.key and origin.key == self._removed.signatures[removal].origin
        return self._admit and not (finding.exact or removal.document == id or same_file)

    def _was_left_in(self, finding: Finding, head: Head) -> bool:
        """Say whether the document had those words already, and staff chose to leave them there."""
        removal = finding.removal
        if removal.document == head.id or removal.id in self._store.removals.masks(head.id, head.delivered):
            return False
        before = self._removed.find(self._store.versions.stored(head.id, head.delivered))
        return any(
            one.removal == removal and (one.sure, one.exact) >= (finding.sure, finding.exact)
            for one in before
        )

    def _comes_in_place_of(self, removal: Removal, id: str, origin: Origin | None) -> bool:
        """Say whether a text comes from the removed one's file or id. Then a mere likeness is enough."""
        if not origin or removal.kind == "redaction":
            return removal.document == id
        known = self._removed.signatures[removal].origin
        return origin.key == known if known else origin.name == removal.document

    def _earlier_masks(self, head: Head, text: str, found: _Masks) -> _Masks:
        """Place in the new text what was taken out of the stored version, and add what was `found`."""
        removals, stored = self._store.removals, self._store.versions.delivered_text(head)
        masks = removals.masks(head.id, head.delivered)
        every = [span for spans in masks.values() for span in spans]
        same = masks and len(text) == len(stored) and blanked_text(text, every) == blanked_text(stored, every)
        # A redaction may have been of a title alone, and then has no span.
        earlier: _Masks = {one: [] for one in removals.of(head.id, "redaction") if one not in found}
        for removal in filter(None, map(removals.get, masks)):
            spans = masks[removal.id]
            if moved := spans if same else merged([*found.get(removal, ()), *carried(stored, spans, text)]):
                earlier[removal] = moved
        return earlier


def _with_redacted_details(document: Document, stored: dict[str, Any]) -> Document:
    """Keep the stored title and fields from which words were redacted, in place of the delivered ones."""

    def has_blanks(value: Any) -> bool:
        return BLANK in json.dumps(value, ensure_ascii=False)

    kept = {name: value for name, value in stored["extra"].items() if has_blanks(value)}
    title = stored["title"] if has_blanks(stored["title"]) else document.title
    return replace(document, title=title, extra={**document.extra, **kept})


def _named(removal: Removal) -> str:
    return f'{_PAST[removal.kind]} "{removal.document}"'
