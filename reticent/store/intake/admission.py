"""Gives each text of one ingest its id, and decides whether it is added, updated, unchanged or skipped."""

import logging
import os
from collections.abc import Iterator, Sequence
from dataclasses import astuple, replace
from typing import Literal, NamedTuple

from reticent.runtime.errors import InputError
from reticent.runtime.hashing import key
from reticent.store.database import Database
from reticent.store.folder import Arrival, Store
from reticent.store.intake.identity import Basis, Identity, Issued, Match, check_whole, free_id
from reticent.store.intake.origins import Origin
from reticent.store.intake.screening import Screening
from reticent.store.removal.blanks import blanked_text
from reticent.store.removal.copies import Finding
from reticent.store.removal.embargoes import falls_under
from reticent.store.stored_form import Record, fingerprint
from reticent.store.versions import Head
from reticent.text.letters import count_letters
from reticent.text.resemblance import Resemblance, overlap, resemblance, wording

_log = logging.getLogger(__name__)
_DESCRIBING = "date", "publication", "title"
_ANOTHER_STORY = 60
"""Fewer letters than this, added to a withdrawn text, are taken for a line that its first scan lacked."""
_SCRATCH_TABLES = (
    "CREATE TABLE seen (id TEXT PRIMARY KEY, wording, stem, suffix, name, digest, date, publication, place)",
    "CREATE INDEX seen_by_wording ON seen (wording, stem)",
    "CREATE TABLE waiting (basis, match, place, path, name, id, text, details, boxes, digest)",
    "CREATE INDEX waiting_by_basis ON waiting (basis)",
)


class Delivered(NamedTuple):
    """A `Sourced` document in its stored form."""

    place: str
    path: str
    name: str
    record: Record


class Verdict(NamedTuple):
    """What becomes of a delivered text, what the store is given for it, and what staff are told."""

    outcome: Literal["added", "updated", "unchanged", "skipped"]
    arrival: Arrival
    notes: Sequence[str] = ()


class Admission:
    """Judges the texts of one ingest. `prefix` and `replace` go to `Identity`, and `admit` to `Screening`.

    What it has seen is kept in a temporary database, so that memory does not grow with the delivery.
    """

    def __init__(self, store: Store, prefix: str = "", replace: bool = False, admit: bool = False) -> None:
        self._store, self._prefix, self._scratch = store, prefix, Database(None, "")
        for statement in _SCRATCH_TABLES:
            self._scratch.run(statement)
        self._identity = Identity(store, self._is_taken, prefix, replace)
        self._screening, self._embargoes = Screening(store, admit), store.removals.in_force("embargo")

    def close(self) -> None:
        self._scratch.close()

    def judge(self, one: Delivered, turn: Match | None = None) -> Verdict | None:
        """Decide what becomes of a text. Raises InputError if it must not be stored.

        Returns None if the text must wait, since a later one may match the same document more surely.
        `waiting` then gives it back, with the `turn` to pass in here.
        """
        found = self._screening.find(one.record)
        return self._judge_file(one, found, turn) if one.name else self._judge_row(one, found)

    def waiting(self) -> Iterator[tuple[Delivered, Match]]:
        """Yield the texts that had to wait, with the surest matches first. More may join while this runs."""
        sql = "SELECT rowid, * FROM waiting WHERE basis = ? AND rowid > ? ORDER BY rowid LIMIT 1"
        for basis in Basis:
            done = 0
            while row := self._scratch.row(sql, basis, done):
                done, _, match, place, path, name, *record = row
                one = Delivered(os.fsdecode(place), os.fsdecode(path), name, Record(*record))
                yield one, Match(match, basis)

    def _judge_file(self, one: Delivered, found: Sequence[Finding], turn: Match | None) -> Verdict | None:
        """Judge a text whose id comes from its file's path, and so proves nothing."""
        record, origin, words = one.record, Origin.of(one.record.id, one.path), wording(one.record.text)
        match = turn if turn and not self._is_taken(turn.id) else self._match(record, origin, found)
        if not (match and match.basis == Basis.SAME) and (first := self._duplicate(record, origin, words)):
            covers = self._screening.screened(record.under(first), origin, found).arrival.covers
            notes = [f'the same text as "{first}"'] if first != record.id else []
            return Verdict("skipped", Arrival(first, covers=covers), notes)
        if match and match.basis > (turn.basis if turn else Basis.SAME):
            row = match.basis, match.id, os.fsencode(one.place), os.fsencode(one.path), one.name
            sql = "INSERT INTO waiting VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
            self._scratch.run(sql, *row, *astuple(record))
            return None
        if match:
            id, notes = match.id, self._notes_on_match(record, match)
            known = self._store.origins.of(id)
            other_file = known.path != origin.path if known and known.path else id != record.id
            is_copy = match.basis <= Basis.RENAMED and other_file
        else:
            id, is_copy = self._new_id(one, origin), False
            notes = self._notes_on_new(record, id, words)
        verdict = self._verdict(record.under(id), origin, found, notes, is_copy)
        # A copy of an earlier scan leaves the document to the file of its latest one.
        if verdict.arrival.origin and not self._is_taken(id):
            self._take(id, one, origin, words)
        return verdict

    def _judge_row(self, one: Delivered, found: Sequence[Finding]) -> Verdict:
        """Judge a text whose id the user gave, as a table does. It always updates the document of that id."""
        record, words = one.record, bytes.fromhex(key(one.record.text))
        sql = "SELECT wording, stem, digest, place FROM seen WHERE id = ?"
        if first := self._scratch.row(sql, record.id):
            first_words, was_file, first_digest, place = first
            earlier = os.fsdecode(place)
            if first_words != (wording(record.text) if was_file else words):
                raise InputError(
                    f'the id "{record.id}" already names another text, in {earlier}. That one was kept. '
                    "Give each text its own id."
                )
            if first_digest != record.digest:
                repeated = '%s repeats "%s" with other details. Those in %s were kept.'
                _log.warning(repeated, one.place, record.id, earlier)
            return Verdict("skipped", Arrival(record.id))
        self._take(record.id, one, None, words)
        head = self._store.versions.head(record.id)
        if not head or (stored := self._store.versions.delivered_text(head)) == record.text:
            return self._verdict(record, None, found, [])
        check_whole(record, stored)
        if overlap(stored, record.text) >= 0.9 or resemblance(stored, record.text):
            return self._verdict(record, None, found, [])
        if not self._store.removals.hiding(head.id, embargoes=False) or any(one.whole for one in found):
            note = f'The text of "{head.id}" is wholly new. The old one stays as version {head.version}.'
            return self._verdict(record, None, found, [note])
        # The withdrawal is of the old words, and must not hide these.
        id = self._stand_in(head.id)
        self._take(id, one, None, words)
        note = f'"{head.id}" is withdrawn, and this text is another. It is kept as "{id}".'
        return self._verdict(record.under(id), Origin(head.id), found, [note])

    def _match(self, record: Record, origin: Origin, found: Sequence[Finding]) -> Match | None:
        parts = [one for one in found if not one.whole]
        erased = [span for one in parts if one.removal.erases for span in one.spans]
        texts = [record.text, *([blanked_text(record.text, erased)] if erased else [])]
        outgrown = [
            id
            for one in parts
            if count_letters(blanked_text(record.text, one.spans)) >= _ANOTHER_STORY
            for id in self._store.removals.hidden_by(one.removal.id)
        ]
        return self._identity.match(record, origin, texts, outgrown)

    def _verdict(
        self,
        record: Record,
        origin: Origin | None,
        found: Sequence[Finding],
        notes: list[str],
        is_copy: bool = False,
    ) -> Verdict:
        """Judge a record that has its id. `is_copy` means that its document came from another file."""
        arrival, screened = self._screening.screened(record, origin, found)
        if not arrival.record:
            return Verdict("skipped", arrival, screened)
        if not (head := self._store.versions.head(record.id)):
            return Verdict("added", arrival, notes + self._notes_on_embargoes(record) + screened)
        hiding = self._store.removals.hiding(head.id, embargoes=False) if head.withdrawn else []
        withdrawn = any(one.id not in arrival.released_from for one in hiding)
        held = [f'This is taken for the withdrawn "{head.id}", which stays so.'] * (withdrawn and is_copy)
        if is_copy and self._is_poorer(arrival.record, head):
            return Verdict("unchanged", Arrival(head.id, covers=arrival.covers), held)
        if new := self._new_version(arrival.record, head, is_copy):
            notes += [f'"{head.id}" has a new version, and stays withdrawn.'] * withdrawn
            keeps = head.source != head.delivered and self._has_its_text(new, arrival, head)
            return Verdict("updated", arrival._replace(record=new, keeps_rereading=keeps), notes + screened)
        unchanged = arrival._replace(record=None)
        return Verdict("unchanged", unchanged, held + (screened if arrival.released_from else []))

    def _has_its_text(self, record: Record, arrival: Arrival, head: Head) -> bool:
        """Say whether a record has the text that was ingested before, with the same words removed."""
        masks = {removal: spans for removal, spans in arrival.masks.items() if spans}
        same = record.text == self._store.versions.delivered_text(head)
        return same and masks == self._store.removals.masks(head.id, head.delivered)

    def _is_poorer(self, record: Record, head: Head) -> bool:
        """Say whether another copy of a document is of an earlier scan, or lacks its boxes or details."""
        versions = self._store.versions
        old, new = versions.details(head.id, head.delivered), record.fields
        return (
            (versions.has_boxes(head) and not record.boxes)
            or any(old[name] and not new[name] for name in _DESCRIBING)
            or wording(record.text) != wording(versions.delivered_text(head))
        )

    def _new_version(self, record: Record, head: Head, is_copy: bool) -> Record | None:
        """Return the record to store as a document's next version, or None if it brings nothing new."""
        versions = self._store.versions
        if versions.digest(head.id, head.delivered) == record.digest:
            return None
        old, new = versions.details(head.id, head.delivered), record.fields
        lists_pages = old["pages"] and "pages" in new["extra"]
        if not record.boxes and self._is_own_export(record.text, head, lists_pages):
            # Only the details that were changed in the export are taken from it.
            stated = {name: new[name] for name in ("language", *_DESCRIBING)}
            public = versions.document(head.id, head.delivered, boxes=False)
            if all(value in (old[name], getattr(public, name)) for name, value in stated.items()):
                return None
            return Record.of(replace(versions.stored(head.id, head.delivered), **stated))
        same_details = old | {"extra": None} == new | {"extra": None}
        return None if is_copy and same_details and record.text == versions.delivered_text(head) else record

    def _is_own_export(self, text: str, head: Head, lists_pages: bool) -> bool:
        """Say whether a text is the document's own export, with corrections or blanks, and no new scan."""
        versions = self._store.versions
        shown = versions.text(head.id, head.delivered)
        has_blanks = shown != versions.delivered_text(head)
        return (
            versions.is_corrected_text(head, text)
            or (lists_pages and text in (shown, versions.text(head.id, head.source)))
            or (has_blanks and text in (shown, versions.text(head.id, head.version)))
        )

    def _duplicate(self, record: Record, origin: Origin, words: bytes) -> str | None:
        """Return the id of the same page, if this ingest brought it under this name or in another format."""
        stem, suffix = _stem_and_suffix(origin)
        sql = """SELECT id, date, publication FROM seen WHERE wording = ? AND stem = ?
            AND (name = ? OR suffix != ?)"""
        issued, rows = Issued.of(record.fields), self._scratch.rows(sql, words, stem, record.id, suffix)
        return next((id for id, *theirs in rows if issued.agrees(Issued(*theirs))), None)

    def _notes_on_match(self, record: Record, match: Match) -> list[str]:
        if match.basis < Basis.EDITED or not (head := self._store.versions.head(match.id)):
            return []
        kept = f"The old text stays as version {head.version}."
        if match.basis == Basis.RESCANNED:
            return [f'This is taken for a new scan of "{head.id}". {kept}']
        stored = self._store.versions.delivered_text(head)
        if stored and resemblance(stored, record.text) != Resemblance.RESCANNED:
            return [f'"{head.id}" has other words or figures now. {kept}']
        return []

    def _notes_on_new(self, record: Record, id: str, words: bytes) -> list[str]:
        notes = [f'"{record.id}" names another text, so this one is added as "{id}".'] * (id != record.id)
        sql = "SELECT id FROM seen WHERE wording = ? AND date IS ? LIMIT 1"
        if (other := self._scratch.value(sql, words, record.fields["date"])) and fingerprint(record.text):
            notes.append(f'"{id}" has the same text as "{other}". Both are kept.')
        return notes

    def _notes_on_embargoes(self, record: Record) -> list[str]:
        verdicts = [
            falls_under(one, record.fields["publication"], record.fields["date"]) for one in self._embargoes
        ]
        if True in verdicts:
            return [f'"{record.id}" falls under an embargo, and is withheld.']
        if None in verdicts:
            return [f'"{record.id}" lacks a date or publication, so an embargo cannot withhold it.']
        return []

    def _new_id(self, one: Delivered, origin: Origin) -> str:
        """Choose a new document's id: its own if that is free, or else with its folder's name or suffix."""
        id, path = one.record.id, origin.path
        if free_id(self._store, id, self._is_taken) == id:
            return id
        inner, holder = id.removeprefix(self._prefix), self._store.origins.of(id)
        theirs = holder.path if holder else None
        folders = [folder.name for folder in (path.parents if path else ())][inner.count("/") :]
        same_folder = theirs and path and theirs.parent == path.parent
        if folders and folders[0] and folders[0].isprintable() and not same_folder:
            id = f"{self._prefix}{folders[0]}/{inner}"
        elif theirs and path and theirs.suffix != path.suffix:
            id = one.name
        return free_id(self._store, id, self._is_taken)

    def _stand_in(self, id: str) -> str:
        """Return the id for a row that comes in the place of a withdrawn one.

        It is the same in every ingest.
        """
        origins = self._store.origins
        for other in origins.named(id):
            if other.startswith(f"{id}-") and origins.of(other) == Origin(id) and not self._is_taken(other):
                return other
        return free_id(self._store, id, self._is_taken)

    def _is_taken(self, id: str) -> bool:
        return bool(self._scratch.row("SELECT 1 FROM seen WHERE id = ?", id))

    def _take(self, id: str, one: Delivered, origin: Origin | None, words: bytes) -> None:
        """Note that a text of this ingest has been given that id."""
        record, issued = one.record, Issued.of(one.record.fields)
        self._scratch.run(
            "INSERT INTO seen VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(id, words, *(_stem_and_suffix(origin) if origin else ("", "")), record.id, record.digest),
            *(issued.date, issued.publication, os.fsencode(one.place)),
        )


def _stem_and_suffix(origin: Origin) -> tuple[str, bytes]:
    suffix = origin.path.suffix if origin.path else ""
    return origin.part.replace(suffix, "", 1), os.fsencode(suffix)
