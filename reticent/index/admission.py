"""Decides what a delivered document is to the archive: new, a new version, or one that it knows already."""

import hashlib
import json
import logging
import os
from collections.abc import Iterator
from dataclasses import astuple, dataclass, replace
from typing import Any, Literal, NamedTuple

from reticent.core.errors import InputError
from reticent.store.database import Database
from reticent.store.folder import Arrival, Store
from reticent.store.records import Record, digest, fingerprint
from reticent.store.versions import Head

_log = logging.getLogger(__name__)
_DESCRIBING = "date", "publication", "title"


@dataclass(frozen=True, slots=True)
class Delivered:
    place: str
    path: str
    name: str
    """If its id comes from its file's path, the id that it may take in place of that. Otherwise empty."""
    record: Record


class Verdict(NamedTuple):
    id: str
    outcome: Literal["added", "updated", "unchanged", "repeated", "deleted"]
    arrival: Arrival = Arrival(None)
    note: str = ""


class Admission:
    """One ingest. What it has seen lies in a temporary database, so that memory does not grow with it."""

    def __init__(self, store: Store) -> None:
        self._store, self._seen = store, Database(None, "")
        self._seen.run(
            "CREATE TABLE seen (id TEXT PRIMARY KEY, text, digest, content, details, place, moved)"
        )
        self._seen.run("CREATE INDEX seen_by_content ON seen (content)")
        self._seen.run("CREATE TABLE waiting (place, path, name, id, text, details, boxes, digest)")
        self._renamed: tuple[str, str] = "", ""
        """The issue that was last recognised under another id."""

    def close(self) -> None:
        self._seen.close()

    def judge(self, one: Delivered, *, last: bool = False) -> Verdict | None:
        """None if it must wait for the rest of the delivery, in which its id's document may yet come."""
        record, store = one.record, self._store
        content, id = fingerprint(record.text), record.id
        holders = store.identities.holders(content)
        if one.name:
            id = store.identities.meant_by(id)
            if known := self._known(one, id, content, holders):
                id = known
            elif store.versions.head(id) and content and not last:
                strings = map(os.fsencode, (one.place, one.path))
                self._seen.run(
                    "INSERT INTO waiting VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                    *strings,
                    one.name,
                    *astuple(record),
                )
                return None
            elif (first := self._first(id)) and store.versions.head(id) and first["moved"]:
                id = self._free(one.name)
        gone = next(
            filter(store.identities.is_erased, [id, *([] if store.versions.head(id) else holders)]), None
        )
        if gone:
            return Verdict(
                id, "deleted", note=f'"{gone}" was deleted. To let it in again, `reticent restore` it'
            )
        alias = (record.id, id) if one.name else None
        record = record if id == record.id else _changed(record, id=id)
        if self._repeats(one, record, content):
            return Verdict(
                id, "repeated", Arrival(None, alias), f'the same text as "{id}"' * (id != one.record.id)
            )
        if not (head := store.versions.head(id)):
            hidden = next((one for one in map(store.versions.head, holders) if one and one.withdrawn), None)
            if hidden:
                _log.warning('"%s" has the text of the withdrawn "%s", and is withdrawn too.', id, hidden.id)
            return Verdict(id, "added", Arrival(record, alias, bool(hidden)))
        new = self._new_version(record, head, content if id != one.record.id and id in holders else None)
        return Verdict(id, "updated" if new else "unchanged", Arrival(new, alias))

    def waiting(self) -> Iterator[Delivered]:
        for number in range(1, self._seen.value("SELECT COUNT(*) FROM waiting") + 1):
            ((place, path, name, *record),) = self._seen.rows("SELECT * FROM waiting WHERE rowid = ?", number)
            yield Delivered(os.fsdecode(place), os.fsdecode(path), name, Record(*record))

    def _known(self, one: Delivered, id: str, content: bytes | None, holders: list[str]) -> str | None:
        """The document that has this text already. A reprint, of another day or in the same file, is none."""
        versions, (issue, _, part) = self._store.versions, id.rpartition(":")
        if id in holders:
            return id
        if not content:
            # A blank or short page goes with the rest of its issue.
            head = (
                versions.head(f"{self._renamed[1]}:{part}") if issue and issue == self._renamed[0] else None
            )
            return head.id if head and versions.text(head.id, head.source) == one.record.text else None
        stored = ((head.id, versions.details(head)) for head in map(versions.head, holders) if head)
        for other, details in (*stored, *self._twins(content)):
            first = self._first(other)
            if _agree(details, one.record.details) and not (
                first and first["place"] == os.fsencode(one.place)
            ):
                self._renamed = issue, other.rpartition(":")[0]
                return other
        return None

    def _twins(self, content: bytes) -> list[tuple[str, str]]:
        rows = self._seen.rows("SELECT id, details FROM seen WHERE content = ? LIMIT 100", content)
        return [(row[0], row[1]) for row in rows]

    def _first(self, id: str) -> dict[str, Any] | None:
        row = self._seen.row("SELECT * FROM seen WHERE id = ?", id)
        return dict(row) if row else None

    def _free(self, name: str) -> str:
        id, count = name, 1
        while self._first(id) or self._store.versions.head(id) or self._store.identities.is_erased(id):
            id = f"{name}-{(count := count + 1)}"
        return id

    def _repeats(self, one: Delivered, record: Record, content: bytes | None) -> bool:
        text, moved = hashlib.sha256(record.text.encode()).digest()[:16], record.id != one.record.id
        if not (first := self._first(record.id)):
            # A document that was recognised under another name leaves its own to some other text.
            row = text, record.digest, content, record.details, os.fsencode(one.place), moved
            self._seen.run("INSERT INTO seen VALUES (?, ?, ?, ?, ?, ?, ?)", record.id, *row)
            return False
        earlier = os.fsdecode(first["place"])
        if not moved and first["text"] != text and not (one.name and first["moved"]):
            raise InputError(
                f'the id "{record.id}" already names another text, in {earlier}. That one was kept. '
                "Give each text its own id."
            )
        if not moved and first["digest"] != record.digest:
            _log.warning(
                '%s repeats "%s" with other details. Those in %s were kept.', one.place, record.id, earlier
            )
        return True

    def _new_version(self, record: Record, head: Head, recognised: bytes | None) -> Record | None:
        """None if the archive has all that it holds. `recognised` is its fingerprint, if its path is new."""
        versions = self._store.versions
        if versions.digest(head.id, head.source) == record.digest:
            return None
        source, (old, new) = (
            versions.text(head.id, head.source),
            map(json.loads, (versions.details(head), record.details)),
        )
        _check_whole(record, source)
        exported = not record.boxes and (
            versions.is_corrected_text(head, record.text)
            or (record.text == source and old["pages"] and "pages" in new["extra"])
        )
        if exported:
            # The archive's own export is no new scan: it lacks the layout, and holds the corrections.
            stated = {name: new[name] for name in ("language", *_DESCRIBING)}
            if stated == {name: old[name] for name in stated}:
                return None
            return Record.of(replace(versions.document(head.id, head.source), **stated))
        if recognised:
            poorer = (versions.has_boxes(head) and not record.boxes) or any(
                old[n] and not new[n] for n in _DESCRIBING
            )
            same = old | {"extra": None} == new | {"extra": None} and record.text == source
            if poorer or same or recognised != fingerprint(source):
                return None
        return record


def _check_whole(record: Record, stored: str) -> None:
    text, remedy = record.text, "The stored text was kept. Copy the file again, or withdraw the document."
    if stored.strip() and not text.strip():
        raise InputError(f'"{record.id}" would be emptied. {remedy}')
    if (
        stored.startswith(text)
        and stored[len(text) - 1 : len(text) + 1].isalpha()
        and len(stored) > len(text) + 3
    ):
        raise InputError(f'"{record.id}" breaks off within a word, where the stored text goes on. {remedy}')


def _agree(details: str, other: str) -> bool:
    ours, theirs = json.loads(details), json.loads(other)
    dates = sorted((ours["date"] or "", theirs["date"] or ""), key=len)
    names = {side["publication"].casefold() for side in (ours, theirs) if side["publication"]}
    return dates[1].startswith(dates[0]) and len(names) < 2


def _changed(record: Record, id: str) -> Record:
    return replace(record, id=id, digest=digest(id, record.text, record.details, record.boxes))
