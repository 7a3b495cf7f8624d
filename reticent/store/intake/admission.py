"""Gives each text of one ingest its id, and decides whether it is added, updated, unchanged or kept out."""

import json
import logging
import os
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from itertools import chain, count
from typing import Literal, NamedTuple

from reticent.runtime.errors import InputError
from reticent.runtime.hashing import key
from reticent.store.database import Database
from reticent.store.folder import Arrival, Store
from reticent.store.intake.identity import Ground, Identity, Issued, Match, check_whole
from reticent.store.intake.origins import Origin
from reticent.store.intake.screening import Finding, Screening
from reticent.store.removal.blanks import blanked_text
from reticent.store.removal.embargoes import falls_under
from reticent.store.stored_form import Record, fingerprint
from reticent.store.versions import Head
from reticent.text.letters import count_letters
from reticent.text.resemblance import Resemblance, overlap, resemblance, wording

_log = logging.getLogger(__name__)
_DESCRIBING = "date", "publication", "title"
_ANOTHER_STORY = 60
"""Letters. Fewer, added to a withdrawn text, are taken for a line that its first scan lacked."""
_SCRATCH = """
    CREATE TABLE seen (id TEXT PRIMARY KEY, wording, stem, suffix, name, digest, date, publication, place);
    CREATE INDEX seen_by_wording ON seen (wording, stem);
    CREATE TABLE waiting (ground, match, place, path, name, id, text, details, boxes, digest);
    CREATE INDEX waiting_by_ground ON waiting (ground)
"""


@dataclass(frozen=True, slots=True)
class Delivered:
    place: str
    path: str
    name: str
    """If its id comes from its file's path, an id that it may take in place of that. Otherwise empty."""
    record: Record


class Verdict(NamedTuple):
    outcome: Literal["added", "updated", "unchanged", "skipped"]
    arrival: Arrival
    notes: Sequence[str] = ()


class Admission:
    """One ingest. What it has seen lies in a temporary database, so that memory does not grow with it."""

    def __init__(self, store: Store, prefix: str = "", replace: bool = False, admit: bool = False) -> None:
        self._store, self._prefix, self._seen = store, prefix, Database(None, "")
        for statement in _SCRATCH.split(";"):
            self._seen.run(statement)
        self._identity = Identity(store, self._is_taken, prefix, replace)
        self._screening, self._embargoes = Screening(store, admit), store.removals.in_force("embargo")

    def close(self) -> None:
        self._seen.close()

    def judge(self, one: Delivered, turn: Match | None = None) -> Verdict | None:
        """None if it must wait, since the rest of the delivery may have a better claim to the same document.

        `waiting` gives it back with its `turn`.
        """
        record, found = one.record, self._screening.find(one.record)
        if not one.name:
            return self._row(one, found)
        origin = Origin.of(record.id, one.path)
        match = turn if turn and not self._is_taken(turn.id) else self._match(record, origin, found)
        words = wording(record.text)
        if not (match and match.ground == Ground.SAME) and (twin := self._twin(record, origin, words)):
            covers = self._screening.screened(record.under(twin), origin, found).arrival.covers
            notes = [f'the same text as "{twin}"'] if twin != record.id else []
            return Verdict("skipped", Arrival(twin, covers=covers), notes)
        if match and match.ground > (turn.ground if turn else Ground.SAME):
            row = match.ground, match.id, os.fsencode(one.place), os.fsencode(one.path), one.name
            self._seen.run(
                "INSERT INTO waiting VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", *row, *astuple(record)
            )
            return None
        id = match.id if match else self._new_id(one, origin)
        notes = self._remarks(record, id, words, match)
        known = self._store.origins.of(id) if match and match.ground <= Ground.MOVED else None
        elsewhere = bool(match and match.ground <= Ground.MOVED) and (
            known.path != origin.path if known and known.path else id != record.id
        )
        verdict = self._verdict(record.under(id), origin, found, notes, elsewhere)
        # A copy of an earlier scan leaves the document to the file of its latest one.
        if verdict.arrival.origin and not self._is_taken(id):
            self._see(id, one, origin, words)
        return verdict

    def waiting(self) -> Iterator[tuple[Delivered, Match]]:
        """Those with the best claims come first."""
        sql = "SELECT rowid, * FROM waiting WHERE ground = ? AND rowid > ? ORDER BY rowid LIMIT 1"
        for ground in Ground:
            done = 0
            while row := self._seen.row(sql, ground, done):
                done, _, match, place, path, name, *record = row
                one = Delivered(os.fsdecode(place), os.fsdecode(path), name, Record(*record))
                yield one, Match(match, ground)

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

    def _row(self, one: Delivered, found: Sequence[Finding]) -> Verdict:
        """A text whose id is the user's own word."""
        record, versions, notes = one.record, self._store.versions, []
        words = bytes.fromhex(key(record.text))
        if first := self._seen.row("SELECT * FROM seen WHERE id = ?", record.id):
            earlier = os.fsdecode(first["place"])
            if first["wording"] != (wording(record.text) if first["stem"] else words):
                raise InputError(
                    f'the id "{record.id}" already names another text, in {earlier}. That one was kept. '
                    "Give each text its own id."
                )
            if first["digest"] != record.digest:
                _log.warning(
                    '%s repeats "%s" with other details. Those in %s were kept.',
                    one.place,
                    record.id,
                    earlier,
                )
            return Verdict("skipped", Arrival(record.id))
        self._see(record.id, one, None, words)
        head, origin = versions.head(record.id), None
        if head and (stored := versions.stored_text(head.id, head.delivered)) != record.text:
            check_whole(record, stored)
            if overlap(stored, record.text) < 0.9 and not resemblance(stored, record.text):
                notes = [
                    f'The text of "{head.id}" is wholly new. The old one stays as version {head.version}.'
                ]
                if self._is_withdrawn(head) and not any(one.whole for one in found):
                    # The withdrawal is of the old words, and must not hide these.
                    origin = Origin(record.id)
                    record = record.under(self._stand_in(head.id))
                    self._see(record.id, one, None, words)
                    notes = [
                        f'"{head.id}" is withdrawn, and this text is another. It is kept as "{record.id}".'
                    ]
        return self._verdict(record, origin, found, notes, False)

    def _stand_in(self, id: str) -> str:
        """The id of the row that came in the place of a withdrawn one. A file of that name keeps its own."""
        origins = self._store.origins
        rows = (
            one for one in origins.named(id) if one.startswith(f"{id}-") and origins.of(one) == Origin(id)
        )
        return next((one for one in rows if not self._is_taken(one)), None) or self._spare_id(id)

    def _verdict(
        self,
        record: Record,
        origin: Origin | None,
        found: Sequence[Finding],
        notes: list[str],
        elsewhere: bool,
    ) -> Verdict:
        arrival, screened = self._screening.screened(record, origin, found)
        if not arrival.record:
            return Verdict("skipped", arrival, screened)
        if not (head := self._store.versions.head(record.id)):
            issued = Issued.of(record.details)
            embargoed = [falls_under(one, issued.publication, issued.date) for one in self._embargoes]
            if True in embargoed:
                notes.append(f'"{record.id}" falls under an embargo, and is withheld.')
            elif None in embargoed:
                notes.append(f'"{record.id}" lacks a date or publication, so an embargo cannot withhold it.')
            return Verdict("added", arrival, notes + screened)
        withdrawn = self._is_withdrawn(head, but=arrival.released_from)
        held = [f'This is taken for the withdrawn "{head.id}", which stays so.'] * (withdrawn and elsewhere)
        if elsewhere and self._is_poorer(arrival.record, head):
            return Verdict("unchanged", Arrival(head.id, covers=arrival.covers), held)
        if new := self._new_version(arrival.record, head, elsewhere):
            notes += [f'"{head.id}" has a new version, and stays withdrawn.'] * withdrawn
            return Verdict("updated", arrival._replace(record=new), notes + screened)
        unchanged = Arrival(
            head.id, origin=origin, covers=arrival.covers, released_from=arrival.released_from
        )
        return Verdict("unchanged", unchanged, held + (screened if arrival.released_from else []))

    def _is_poorer(self, record: Record, head: Head) -> bool:
        """Whether another copy of a document is of an earlier scan, or lacks its word boxes or details."""
        versions = self._store.versions
        old, new = json.loads(versions.details(head)), json.loads(record.details)
        return (
            (versions.has_boxes(head) and not record.boxes)
            or any(old[name] and not new[name] for name in _DESCRIBING)
            or wording(record.text) != wording(versions.stored_text(head.id, head.delivered))
        )

    def _new_version(self, record: Record, head: Head, elsewhere: bool) -> Record | None:
        """None if the archive has all that the record holds."""
        versions = self._store.versions
        if versions.digest(head.id, head.delivered) == record.digest:
            return None
        old, new = json.loads(versions.details(head)), json.loads(record.details)
        stored, shown = versions.stored_text(head.id, head.delivered), versions.text(head.id, head.delivered)
        exported = not record.boxes and (
            versions.is_corrected_text(head, record.text)
            or (
                record.text in (shown, versions.text(head.id, head.source))
                and old["pages"]
                and "pages" in new["extra"]
            )
            or stored != shown != record.text == versions.text(head.id, head.version)
            or stored != shown == record.text
        )
        if exported:
            # The archive's own export is no new scan: it lacks the layout, and holds the corrections.
            stated = {name: new[name] for name in ("language", *_DESCRIBING)}
            public = versions.document(head.id, head.delivered, boxes=False)
            if all(value in (old[name], getattr(public, name)) for name, value in stated.items()):
                return None
            return Record.of(replace(versions.stored(head.id, head.delivered), **stated))
        if elsewhere and old | {"extra": None} == new | {"extra": None} and record.text == stored:
            return None
        return record

    def _twin(self, record: Record, origin: Origin, words: bytes) -> str | None:
        """The same page, if this ingest has brought it already: by the same name, or in another format."""
        stem, suffix = _stem_and_suffix(origin)
        sql = """SELECT id, date, publication FROM seen WHERE wording = ? AND stem = ?
            AND (name = ? OR suffix != ?)"""
        issued, rows = Issued.of(record.details), self._seen.rows(sql, words, stem, record.id, suffix)
        return next((id for id, *theirs in rows if issued.agrees(Issued(*theirs))), None)

    def _remarks(self, record: Record, id: str, words: bytes, match: Match | None) -> list[str]:
        if match:
            head = self._store.versions.head(id) if match.ground >= Ground.EDITED else None
            if head and match.ground == Ground.REREAD:
                return [
                    f'This is taken for a new scan of "{id}". The old text stays as version {head.version}.'
                ]
            stored = head and self._store.versions.stored_text(id, head.delivered)
            if head and stored and resemblance(stored, record.text) != Resemblance.REREAD:
                return [
                    f'"{id}" has other words or figures now. The old text stays as version {head.version}.'
                ]
            return []
        notes = [f'"{record.id}" names another text, so this one is added as "{id}".'] * (id != record.id)
        sql = "SELECT id FROM seen WHERE wording = ? AND date IS ? LIMIT 1"
        if (other := self._seen.value(sql, words, Issued.of(record.details).date)) and fingerprint(
            record.text
        ):
            notes.append(f'"{id}" has the same text as "{other}". Both are kept.')
        return notes

    def _new_id(self, one: Delivered, origin: Origin) -> str:
        """Its own if that is free. Else with its folder's name or its suffix, whichever tells it apart."""
        id, path = one.record.id, origin.path
        if self._is_free(id):
            return id
        inner, holder = id.removeprefix(self._prefix), self._store.origins.of(id)
        folders = [folder.name for folder in (path.parents if path else ())][inner.count("/") :]
        beside = bool(holder and holder.path and path and holder.path.parent == path.parent)
        if beside or not (folders and folders[0] and folders[0].isprintable()):
            suffixed = bool(holder and holder.path and path and holder.path.suffix != path.suffix)
            return self._spare_id(one.name if suffixed else id)
        return self._spare_id(f"{self._prefix}{folders[0]}/{inner}")

    def _spare_id(self, wanted: str) -> str:
        few = (f"{wanted}-{number}" for number in range(2, 20))
        # Counting on would take ever longer where thousands of texts come under one name.
        many = (f"{wanted}-{number}" for number in count(20 + self._store.change))
        return next(filter(self._is_free, chain([wanted], few, many)))

    def _is_free(self, id: str) -> bool:
        store = self._store
        return not (self._is_taken(id) or store.versions.head(id) or store.removals.of(id, "deletion"))

    def _is_taken(self, id: str) -> bool:
        return bool(self._seen.row("SELECT 1 FROM seen WHERE id = ?", id))

    def _is_withdrawn(self, head: Head, but: Sequence[str] = ()) -> bool:
        hiding = self._store.removals.hiding(head.id) if head.withdrawn else []
        return any(one.kind != "embargo" and one.id not in but for one in hiding)

    def _see(self, id: str, one: Delivered, origin: Origin | None, words: bytes) -> None:
        record = one.record
        self._seen.run(
            "INSERT INTO seen VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(id, words, *(_stem_and_suffix(origin) if origin else ("", "")), record.id, record.digest),
            *(*Issued.of(record.details)[:2], os.fsencode(one.place)),
        )


def _stem_and_suffix(origin: Origin) -> tuple[str, bytes]:
    suffix = origin.path.suffix if origin.path else ""
    return origin.part.replace(suffix, "", 1), os.fsencode(suffix)
