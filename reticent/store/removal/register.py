"""The record of what staff removed, and of the documents and words that each removal hides."""

import json
import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from reticent.records.documents import Span
from reticent.store.database import Database
from reticent.store.versions import Versions
from reticent.text.recognition.sketches import Sketch, sketch

Kind = Literal["withdrawal", "deletion", "redaction", "embargo"]


@dataclass(frozen=True, slots=True)
class Removal:
    """An embargo has publications or dates. The other kinds have a document."""

    kind: Kind
    document: str | None = None
    publications: tuple[str, ...] = ()
    date_from: str | None = None
    date_to: str | None = None
    copies: bool = False
    """Whether it also took the copies that the archive held already."""
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    made: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))
    lifted: bool = False

    @property
    def erases(self) -> bool:
        return self.kind in ("deletion", "redaction")

    def to_json(self) -> dict[str, Any]:
        return {one.name: getattr(self, one.name) for one in fields(self)}

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> "Removal":
        return cls(**{**record, "publications": tuple(record["publications"])})


class Signs(NamedTuple):
    """What is kept to know a removed text again. None of it gives the text back."""

    sketches: Sequence[Sketch] = ()
    origin: str | None = None
    """A hash of the place of its file."""
    places: Sequence[tuple[int, int, int, int]] = ()
    """Of a redaction: a version, the length of its text, and where removed words start and end in it."""
    fingerprints: Sequence[str] | None = None
    """All that an earlier release kept of a deleted text."""

    @classmethod
    def of(cls, versions: Versions, id: str, origin: str | None) -> "Signs":
        """Of every text that was ingested for a document, and of its latest corrected one."""
        documents = (versions.stored(id, one) for one in {*versions.sources(id), versions.numbers(id)[-1]})
        sketches = (sketch(one.text, [page.start for page in one.pages[1:]]) for one in documents)
        return cls(list(dict.fromkeys(sketches)), origin)

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"sketches": [sketch.to_json() for sketch in self.sketches]}

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> "Signs":
        return cls(**{**record, "sketches": list(map(Sketch.from_json, record["sketches"]))})


class Removals:
    """The methods that write run inside the caller's transaction."""

    def __init__(self, database: Database) -> None:
        self._database = database

    @property
    def revision(self) -> int:
        """Grows whenever a removal is made or lifted."""
        return self._database.value("SELECT MAX(revision) FROM removals") or 0

    def put(self, removal: Removal, signs: Signs | None = None) -> None:
        """Record it, or its new state. A lifted removal keeps no signs."""
        kept = Signs() if removal.lifted else signs
        self._database.run(
            """INSERT INTO removals VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT (id)
            DO UPDATE SET lifted = ?4, revision = ?5, record = ?6, signs = COALESCE(?7, signs)""",
            *(removal.id, removal.kind, removal.document, removal.lifted, self.revision + 1),
            *(json.dumps(removal.to_json()), kept and json.dumps(kept.to_json())),
        )

    def get(self, id: str) -> Removal | None:
        return next(iter(self._select("id = ?", _storable(id))), None)

    def every(self) -> list[Removal]:
        """Oldest first, with those that were lifted."""
        return self._select("1")

    def in_force(self, *kinds: Kind) -> list[Removal]:
        """Oldest first."""
        return self._select(f"kind IN ({', '.join('?' * len(kinds))}) AND NOT lifted", *kinds)

    def of(self, document: str, kind: Kind) -> list[Removal]:
        return self._select("document = ? AND kind = ? AND NOT lifted", _storable(document), kind)

    def signs(self, id: str) -> Signs:
        return Signs.from_json(
            json.loads(self._database.value("SELECT signs FROM removals WHERE id = ?", id))
        )

    def hiding(self, document: str) -> list[Removal]:
        """The removals that hide all of a document."""
        return self._select("id IN (SELECT removal FROM hidden WHERE document = ?)", _storable(document))

    def hidden_by(self, removal: str) -> list[str]:
        sql = "SELECT document FROM hidden WHERE removal = ? ORDER BY document"
        return [row[0] for row in self._database.rows(sql, removal)]

    def count_hidden(self, removal: str) -> int:
        count: int = self._database.value("SELECT COUNT(*) FROM hidden WHERE removal = ?", removal)
        return count

    def masked_by(self, removal: str) -> list[str]:
        sql = "SELECT DISTINCT document FROM masks WHERE removal = ? ORDER BY document"
        return [row[0] for row in self._database.rows(sql, removal)]

    def masks(self, document: str, version: int) -> dict[str, list[Span]]:
        """The words that each removal takes out of that version."""
        found: dict[str, list[Span]] = {}
        sql = "SELECT removal, start, end FROM masks WHERE document = ? AND version = ? ORDER BY start"
        for removal, start, end in self._database.rows(sql, document, version):
            found.setdefault(removal, []).append(Span(start, end))
        return found

    def hide(self, removal: str, document: str) -> None:
        self._database.run("INSERT OR IGNORE INTO hidden VALUES (?, ?)", document, removal)

    def mask(self, removal: str, document: str, version: int, spans: Iterable[Span]) -> None:
        rows = ((document, version, removal, *span) for span in spans)
        self._database.run_many("INSERT OR IGNORE INTO masks VALUES (?, ?, ?, ?, ?)", rows)

    def release(self, removal: str, document: str | None = None) -> None:
        """It no longer hides anything of that document, or of any."""
        for table in "hidden", "masks", "covers":
            which, values = ("", ()) if document is None else ("AND document = ?", (document,))
            self._database.run(f"DELETE FROM {table} WHERE removal = ? {which}", removal, *values)

    def hand_over(self, old: str, new: str) -> None:
        """All that one removal hides becomes another's."""
        for table in "hidden", "masks", "covers":
            self._database.run(f"UPDATE OR REPLACE {table} SET removal = ? WHERE removal = ?", new, old)

    def _select(self, condition: str, *values: Any) -> list[Removal]:
        rows = self._database.rows(f"SELECT record FROM removals WHERE {condition} ORDER BY rowid", *values)
        return [Removal.from_json(json.loads(row[0])) for row in rows]


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()
