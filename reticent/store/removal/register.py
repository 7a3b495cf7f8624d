"""The record of every removal, and of the documents and words that each one hides."""

import json
import secrets
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from reticent.records.documents import Span
from reticent.store.database import Database, storable
from reticent.store.versions import Versions
from reticent.text.recognition.sketches import Sketch, sketch

Kind = Literal["withdrawal", "deletion", "redaction", "embargo"]
_HELD = "hidden", "masks", "covers"
"""The tables of what a removal holds: whole documents, spans of versions, and parts of page images."""


@dataclass(frozen=True, slots=True)
class Removal:
    """A withdrawal, deletion or redaction of one document, or an embargo on publications and dates."""

    kind: Kind
    """`withdrawal`, `deletion`, `redaction` or `embargo`."""
    document: str | None = None
    """The id of the document that staff named. An embargo has none."""
    publications: tuple[str, ...] = ()
    """The publications that an embargo covers. If there are none, it covers every publication."""
    date_from: str | None = None
    """The earliest date that an embargo covers, if it has one."""
    date_to: str | None = None
    """The latest date that an embargo covers, if it has one."""
    copies: bool = False
    """Whether it also took the copies that the archive held already."""
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    """The id by which it is lifted."""
    made: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))
    """When it was made, in ISO form."""
    lifted: bool = False
    """Whether it has been ended."""

    @property
    def erases(self) -> bool:
        """Whether its words leave the disk, and are not only hidden."""
        return self.kind in ("deletion", "redaction")

    def to_json(self) -> dict[str, Any]:
        """Return its fields as JSON values."""
        return asdict(self)

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> "Removal":
        """Rebuild a removal from what `to_json` gave."""
        return cls(**{**record, "publications": tuple(record["publications"])})


class Signature(NamedTuple):
    """What is kept to recognise a removed text when it comes again. The text cannot be read from it."""

    sketches: Sequence[Sketch] = ()
    origin: str | None = None
    """A hash of the path of its file."""
    places: Sequence[tuple[int, int, int, int]] = ()
    """For each span of a redaction: the version, the length of its text, and the span's start and end."""
    fingerprints: Sequence[str] | None = None
    """Hashes of the whole text, which is all that an earlier release kept of a deleted one."""
    places_in_details: Sequence[tuple[int, int, int, int]] = ()
    """The same as `places`, in a version's `details_text`. A name may stand only in a title."""

    @classmethod
    def of(cls, versions: Versions, id: str, origin: str | None) -> "Signature":
        """Make the signature of a whole document, from each source version and the latest corrected one."""
        documents = (versions.stored(id, one) for one in {*versions.sources(id), versions.numbers(id)[-1]})
        sketches = (sketch(one.text, [page.start for page in one.pages[1:]]) for one in documents)
        return cls(list(dict.fromkeys(sketches)), origin)

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"sketches": [sketch.to_json() for sketch in self.sketches]}

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> "Signature":
        return cls(**{**record, "sketches": list(map(Sketch.from_json, record["sketches"]))})


class Removals:
    """The store's tables of removals. Lists come oldest first. Writing needs the caller's transaction."""

    def __init__(self, database: Database, versions: Versions) -> None:
        self._database, self._versions = database, versions

    @property
    def revision(self) -> int:
        """A number that grows whenever a removal is made or lifted."""
        return self._database.value("SELECT MAX(revision) FROM removals") or 0

    def get(self, id: str) -> Removal | None:
        return next(iter(self._select("id = ?", storable(id))), None)

    def every(self) -> list[Removal]:
        """Return all removals, with those that were lifted."""
        return self._select("1")

    def in_force(self, *kinds: Kind) -> list[Removal]:
        return self._select(f"kind IN ({', '.join('?' * len(kinds))}) AND NOT lifted", *kinds)

    def of(self, document: str, kind: Kind) -> list[Removal]:
        """Return the removals of that kind in force for which staff named that document."""
        return self._select("document = ? AND kind = ? AND NOT lifted", storable(document), kind)

    def hiding(self, document: str, *, embargoes: bool = True) -> list[Removal]:
        """Return the removals that hide all of a document, be it their own or a copy."""
        hides = "id IN (SELECT removal FROM hidden WHERE document = ?) AND (? OR kind != 'embargo')"
        return self._select(hides, storable(document), embargoes)

    def signature(self, id: str) -> Signature:
        stored = self._database.value("SELECT signs FROM removals WHERE id = ?", id)
        return Signature.from_json(json.loads(stored))

    def hidden_by(self, removal: str) -> list[str]:
        """Return the documents that a removal hides whole."""
        return self._database.column("SELECT document FROM hidden WHERE removal = ? ORDER BY 1", removal)

    def count_hidden(self, removal: str) -> int:
        return self._database.value("SELECT COUNT(*) FROM hidden WHERE removal = ?", removal)

    def masked_by(self, removal: str) -> list[str]:
        """Return the documents out of which a removal takes some words."""
        sql = "SELECT DISTINCT document FROM masks WHERE removal = ? ORDER BY 1"
        return self._database.column(sql, removal)

    def masks(self, document: str, version: int) -> dict[str, list[Span]]:
        """Return the spans that are taken out of a version, by the id of their removal."""
        found: dict[str, list[Span]] = {}
        sql = "SELECT removal, start, end FROM masks WHERE document = ? AND version = ? ORDER BY start"
        for removal, start, end in self._database.rows(sql, document, version):
            found.setdefault(removal, []).append(Span(start, end))
        return found

    def withdrawn(self) -> list[str]:
        """Return the documents that are hidden whole, except those that only an embargo withholds."""
        sql = """SELECT DISTINCT hidden.document FROM removals JOIN hidden ON removal = id
            WHERE kind != 'embargo' ORDER BY 1"""
        return self._database.column(sql)

    def unfinished(self) -> list[str]:
        """Return the documents whose erased words may still lie in indexes, caches or free pages."""
        return self._database.column("SELECT document FROM erasing ORDER BY rowid")

    def mark_unfinished(self, document: str) -> None:
        self._database.run("INSERT OR IGNORE INTO erasing VALUES (?)", document)

    def put(self, removal: Removal, signature: Signature | None = None) -> None:
        """Record a new removal with its signature, or a known one's new state. A lifted one keeps none."""
        kept = Signature() if removal.lifted else signature
        self._database.run(
            """INSERT INTO removals VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT (id)
            DO UPDATE SET lifted = ?4, revision = ?5, record = ?6, signs = COALESCE(?7, signs)""",
            *(removal.id, removal.kind, removal.document, removal.lifted, self.revision + 1),
            *(json.dumps(removal.to_json()), kept and json.dumps(kept.to_json())),
        )

    def hide(self, removal: str, document: str) -> None:
        """Hide a whole document."""
        self._database.run("INSERT OR IGNORE INTO hidden VALUES (?, ?)", document, removal)
        self._versions.set_withdrawn(document, True)

    def mask(self, removal: str, document: str, places: Mapping[int, Iterable[Span]]) -> None:
        """Hide those spans of each version of a document."""
        rows = ((document, version, removal, *span) for version, spans in places.items() for span in spans)
        with self._versions.changing(document):
            self._database.run_many("INSERT OR IGNORE INTO masks VALUES (?, ?, ?, ?, ?)", rows)

    def release(self, removal: str, document: str) -> bool:
        """End a removal's hold on one document. Returns whether it had masked some of its words."""
        which = "WHERE removal = ? AND document = ?"
        masked = bool(self._database.row(f"SELECT 1 FROM masks {which} LIMIT 1", removal, document))
        with self._versions.changing(document) if masked else nullcontext():
            for table in _HELD:
                self._database.run(f"DELETE FROM {table} {which}", removal, document)
        self._versions.set_withdrawn(document, bool(self.hiding(document)))
        return masked

    def held_by(self, removal: str) -> list[str]:
        """Return the documents of which a removal hides anything, even if only a part of a scan."""
        sql = " UNION ".join(f"SELECT document FROM {table} WHERE removal = ?1" for table in _HELD)
        return self._database.column(sql, removal)

    def hand_over(self, old: str, new: str) -> None:
        """Make all that one removal hides another's."""
        for table in _HELD:
            self._database.run(f"UPDATE OR REPLACE {table} SET removal = ? WHERE removal = ?", new, old)

    def _select(self, condition: str, *values: Any) -> list[Removal]:
        sql = f"SELECT record FROM removals WHERE {condition} ORDER BY rowid"
        return [Removal.from_json(json.loads(record)) for record in self._database.column(sql, *values)]
