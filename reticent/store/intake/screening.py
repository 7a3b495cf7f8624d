"""Looks for removed words in documents: in each one that arrives, and in those that the archive holds."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from reticent.records.documents import Document, Span
from reticent.store.folder import Arrival, Store
from reticent.store.intake.origins import Origin
from reticent.store.removal.blanks import blanked, blanked_text, carried, merged
from reticent.store.removal.page_images import covers_of
from reticent.store.removal.register import Removal, Signs
from reticent.store.stored_form import Record, fingerprint
from reticent.store.versions import Head
from reticent.text.letters import BLANK, count_letters
from reticent.text.recognition.recogniser import FEWEST_LETTERS, Recogniser

_PAST = {"withdrawal": "withdrawn", "deletion": "deleted", "redaction": "redacted"}
_REMEDY = " If this is another text, ingest it again with --admit."


class Finding(NamedTuple):
    """A removal's words in a text."""

    removal: Removal
    spans: list[Span]
    whole: bool
    """Whether the text holds next to nothing else."""
    sure: bool
    exact: bool = False
    """Whether it has all of the removed text, letter for letter."""


class Screen:
    """Knows the texts of some removals."""

    def __init__(self, removals: Sequence[tuple[Removal, Signs]]) -> None:
        self.signs = {removal.id: signs for removal, signs in removals}
        self._owners = [removal for removal, signs in removals for _ in signs.sketches]
        self._recogniser = Recogniser([sketch for _, signs in removals for sketch in signs.sketches])
        self._unsketched = [removal for removal, signs in removals if signs.fingerprints is not None]

    def find(self, text: str, id: str | None = None) -> list[Finding]:
        """Of a text that an earlier release deleted, only exact copies and its `id` are known."""
        seen: dict[tuple[Removal, bool], list[Span]] = {}
        exact: set[Removal] = set()
        for sighting in self._recogniser.find(text):
            removal = self._owners[sighting.sketch]
            seen.setdefault((removal, sighting.sure), []).extend(sighting.spans)
            if sighting.exact:
                exact.add(removal)
        content = fingerprint(text) if self._unsketched else None
        for removal in self._unsketched:
            if content and content.hex() in (self.signs[removal.id].fingerprints or ()):
                exact.add(removal)
            if removal in exact or id == removal.document:
                seen[removal, True] = [Span(0, len(text))]
        return [
            Finding(
                removal,
                merged(spans),
                removal.kind != "redaction" and _is_all(text, spans),
                sure,
                removal in exact,
            )
            for (removal, sure), spans in seen.items()
            if sure or (removal, True) not in seen
        ]

    def holders(self, store: Store) -> Iterator[tuple[str, int, Finding]]:
        """Each ingested version in the archive that holds removed words."""
        if not self.signs:
            return
        for id, version, text in store.versions.ingested_texts():
            yield from ((id, version, finding) for finding in self.find(text) if finding.sure)


def _is_all(text: str, spans: Sequence[Span]) -> bool:
    return count_letters(blanked_text(text, spans)) < FEWEST_LETTERS


class Screened(NamedTuple):
    arrival: Arrival
    """Without a record if it is kept out."""
    notes: list[str]


class Screening:
    """Takes removed words out of what one ingest delivers. It sees removals that are made meanwhile.

    With `admit`, staff have said that the texts are not the removed ones that they resemble.
    """

    def __init__(self, store: Store, admit: bool = False) -> None:
        self._store, self._admit, self._revision, self._screen = store, admit, 0, Screen([])

    def find(self, record: Record) -> list[Finding]:
        removals = self._store.removals
        if (revision := removals.revision) != self._revision:
            every = removals.in_force("withdrawal", "deletion", "redaction")
            self._revision, self._screen = revision, Screen([(one, removals.signs(one.id)) for one in every])
        return self._screen.find(record.text, record.id)

    def screened(self, record: Record, origin: Origin | None, found: Sequence[Finding]) -> Screened:
        """`record` has the id that it is to be stored under."""
        if not self._screen.signs:
            return Screened(Arrival(record.id, record, origin), [])
        admitted = [one.removal for one in found if self._admits(one, record.id, origin)]
        arrival, notes = self._screened(record, origin, found, admitted)
        if not (arrival.record and admitted):
            return Screened(arrival, notes)
        notes += [f'"{record.id}" is admitted, though it is like the {_named(one)}.' for one in admitted]
        return Screened(arrival._replace(released_from=[one.id for one in admitted]), notes)

    def _admits(self, finding: Finding, id: str, origin: Origin | None) -> bool:
        """Never the removed document itself, nor an exact copy of it."""
        removal = finding.removal
        its_file = origin and origin.key and origin.key == self._screen.signs[removal.id].origin
        return self._admit and not (finding.exact or removal.document == id or its_file)

    def _screened(
        self, record: Record, origin: Origin | None, found: Sequence[Finding], admitted: Sequence[Removal]
    ) -> Screened:
        head = self._store.versions.head(record.id)
        hiding = [one for one in self._store.removals.hiding(record.id) if one.kind != "embargo"]
        hiding = [one for one in hiding if one not in admitted]
        found = [one for one in found if one.removal not in (*hiding, *admitted)]
        found = [one for one in found if not self._spares(one, head)]
        taken = [one for one in found if one.sure or self._is_its_place(one.removal, record.id, origin)]
        notes = [
            f'"{record.id}" is like the {_named(one.removal)}, but has other words or figures. It is public.'
            for one in found
            if one not in taken and not hiding and count_letters(record.text) >= FEWEST_LETTERS
        ]
        whole = [one.removal for one in taken if one.whole]
        masks = {one.removal: one.spans for one in taken if not one.whole}
        if head:
            earlier = self._carried(head, record.text, masks)
            masks |= {one: spans for one, spans in earlier.items() if one not in admitted}
        if not (hiding or whole or masks):
            return Screened(Arrival(record.id, record, origin), notes)
        document = record.document()
        covers = [cover for one in (*hiding, *whole) for cover in covers_of(document, one.id)]
        covers += [cover for one, spans in masks.items() for cover in covers_of(document, one.id, spans)]
        doubtful = {one.removal for one in taken if not one.exact and one.removal.document != record.id}
        remedy = {one: _REMEDY * (one in doubtful) for one in (*whole, *masks)}
        # A withdrawn text must not take the place of a public one.
        if barring := next((one for one in whole if one.erases or (head and not hiding)), None):
            return Screened(Arrival(record.id, covers=covers), [_why_barred(barring) + remedy[barring]])
        notes += [
            f'"{record.id}" has the text of the {_named(one)}, and is withdrawn too.{remedy[one]}'
            for one in whole
        ]
        notes += [
            f'"{record.id}" holds words of the {_named(one)}. They are blanked.{remedy[one]}'
            for one in masks
            if masks[one]
        ]
        if erased := [span for removal, spans in masks.items() if removal.erases for span in spans]:
            document = blanked(document, erased)
        if head and self._store.removals.of(head.id, "redaction"):
            document = _with_blanked_details(document, json.loads(self._store.versions.details(head)))
        hidden, masked = [one.id for one in whole], {one.id: spans for one, spans in masks.items()}
        return Screened(Arrival(record.id, Record.of(document), origin, hidden, masked, covers), notes)

    def _spares(self, finding: Finding, head: Head | None) -> bool:
        """Whether the document had those words already, and staff left them there."""
        removal = finding.removal
        if (
            not head
            or removal.document == head.id
            or removal.id in self._store.removals.masks(head.id, head.delivered)
        ):
            return False
        stored = self._screen.find(self._store.versions.stored_text(head.id, head.delivered))
        return any(
            one.removal == removal and (one.sure, one.exact) >= (finding.sure, finding.exact)
            for one in stored
        )

    def _is_its_place(self, removal: Removal, id: str, origin: Origin | None) -> bool:
        """Where a removed text came from, one that is merely like it is taken for it."""
        known = self._screen.signs[removal.id].origin
        if origin and known and removal.kind != "redaction":
            return origin.key == known
        return removal.document == (origin.name if origin and removal.kind != "redaction" else id)

    def _carried(self, head: Head, text: str, found: dict[Removal, list[Span]]) -> dict[Removal, list[Span]]:
        """What was taken out of the stored version goes from the new one too."""
        removals, stored = self._store.removals, self._store.versions.stored_text(head.id, head.delivered)
        masks = removals.masks(head.id, head.delivered)
        every = [span for spans in masks.values() for span in spans]
        same = masks and len(text) == len(stored) and blanked_text(text, every) == blanked_text(stored, every)
        moved = {
            removal: spans if same else merged([*found.get(removal, ()), *carried(stored, spans, text)])
            for id, spans in masks.items()
            if (removal := removals.get(id))
        }
        # A redaction may have been of a title alone.
        unplaced: dict[Removal, list[Span]] = {one: [] for one in removals.of(head.id, "redaction")}
        return {one: [] for one in unplaced if one not in found} | {k: v for k, v in moved.items() if v}


def _with_blanked_details(document: Document, stored: dict[str, Any]) -> Document:
    """A title or field from which words were redacted stays as it is stored."""

    def has_blanks(value: Any) -> bool:
        return BLANK in json.dumps(value, ensure_ascii=False)

    kept = {name: value for name, value in stored["extra"].items() if has_blanks(value)}
    title = stored["title"] if has_blanks(stored["title"]) else document.title
    return replace(document, title=title, extra={**document.extra, **kept})


def _named(removal: Removal) -> str:
    return f'{_PAST[removal.kind]} "{removal.document}"'


def _why_barred(removal: Removal) -> str:
    return f'"{removal.document}" was {_PAST[removal.kind]}. To let its text in again, `reticent restore` it.'
