"""The archive's source of truth. Everything else in its folder can be built again from this."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from reticent.core.calibration import Calibration
from reticent.core.documents import Document
from reticent.core.errors import ArchiveError, UsageError
from reticent.store.corrections import Corrections
from reticent.store.database import Database
from reticent.store.identity import Identities
from reticent.store.migrations import MIGRATIONS
from reticent.store.outcomes import Outcomes
from reticent.store.records import Record, fingerprint
from reticent.store.versions import Versions
from reticent.text.views import holds_words

FILE = "archive.sqlite"
_REMEDY = "Restore it from a backup, or ingest into a new archive."


class Arrival(NamedTuple):
    """What an ingest leaves in the store for one document."""

    record: Record | None
    alias: tuple[str, str] | None = None
    """The id that its path gives, and the one that it has."""
    withdrawn: bool = False


class Store:
    def __init__(self, folder: Path, *, create: bool = False) -> None:
        self.folder = folder
        if not (folder / FILE).is_file():
            _prepare(folder, create)
        elif (folder / "indexes").is_dir() and not (folder / FILE).stat().st_size:
            raise ArchiveError(f"{folder / FILE} is empty. {_REMEDY}")
        self._database = Database(folder / FILE, _REMEDY)
        self._database.define("fingerprint", lambda text: fingerprint(text.decode(errors="replace")))
        self._database.migrate(MIGRATIONS)
        self.identities = Identities(self._database)
        self.versions = Versions(self._database)
        self.outcomes = Outcomes(self._database)
        self.corrections = Corrections(self._database, self.versions)

    @property
    def state(self) -> str:
        """Changes whenever what can be searched does."""
        return self.versions.state

    def document(self, id: str, version: int | None = None, *, boxes: bool = True) -> Document | None:
        head = self.versions.head(id)
        if head is None or head.withdrawn or not (version is None or 1 <= version <= head.version):
            return None
        return self.versions.document(id, version or head.version, boxes=boxes)

    def put(self, arrivals: Iterable[Arrival]) -> None:
        """Store a batch at once. A record becomes its document's next version, and gets its corrections."""
        with self._database.transaction():
            for record, alias, withdrawn in arrivals:
                if alias:
                    self.identities.name(*alias)
                if record:
                    head = self.versions.add(record)
                    if head.version > 1:
                        self.corrections.carry_onto(head)
                    if withdrawn:
                        self.versions.set_withdrawn(head, True)

    def erase(self, id: str) -> None:
        """All of a withdrawn document but its id and fingerprints. `scrub` then clears the file."""
        with self._database.transaction():
            if not (head := self.versions.head(id)):
                return
            texts = (self.versions.text(id, version) for version in range(1, head.version + 1))
            labels = {row[0]: json.loads(row[1]) for row in self._database.rows("SELECT * FROM labels")}
            quoting = {one["id"] for one in labels.values() if one["gold"] and one["gold"][0] == id}
            loose = [one for one in labels.values() if one["answer"] and not one["gold"]]
            for text in texts if loose else ():
                quoting |= {one["id"] for one in loose if holds_words(text, one["answer"])}
            for number, label in labels.items():
                if label["id"] in quoting:
                    unmarked = label | dict.fromkeys(("verdict", "answer", "gold", "version"))
                    self._database.run(
                        "UPDATE labels SET record = ? WHERE id = ?", json.dumps(unmarked), number
                    )
            for table in "corrections", "drafts":
                self._database.run(f"DELETE FROM {table} WHERE document = ?", id)
            self.versions.remove(head)
            self._database.run("INSERT OR IGNORE INTO erased VALUES (?)", id)

    def scrub(self) -> None:
        self._database.scrub()

    def set_withdrawn(self, id: str, withdrawn: bool) -> None:
        with self._database.transaction():
            head = self.versions.head(id)
            if head is None:
                raise UsageError(f'The archive has no document "{id}". Check the id.')
            if head.withdrawn != withdrawn:
                self.versions.set_withdrawn(head, withdrawn)
                self.note("withdrawal", str(self.change))

    def withdrawn(self) -> list[str]:
        return [row[0] for row in self._database.rows("SELECT id FROM documents WHERE withdrawn ORDER BY id")]

    @property
    def change(self) -> int:
        """The number of the latest change to a document."""
        return self._database.value("SELECT MAX(number) FROM changes") or 0

    @property
    def last_withdrawal(self) -> int:
        """No index may be searched that has not come this far."""
        return int(self.fact("withdrawal") or 0)

    def token(self, change: int) -> bytes:
        return self._database.value("SELECT token FROM changes WHERE number = ?", change) or b""

    def fact(self, name: str) -> str | None:
        value: str | None = self._database.value("SELECT value FROM facts WHERE name = ?", name)
        return value

    def note(self, name: str, value: str) -> None:
        if self.fact(name) != value:
            self._database.run("INSERT OR REPLACE INTO facts VALUES (?, ?)", name, value)

    def save_calibration(self, calibration: Calibration) -> None:
        record = json.dumps(calibration.to_json())
        self._database.run("INSERT INTO calibrations VALUES (NULL, ?, ?)", calibration.pipeline, record)

    def calibration(self, pipeline: str | None = None) -> Calibration | None:
        """The latest for that pipeline, or for any."""
        record = self._database.value(
            "SELECT record FROM calibrations WHERE pipeline = COALESCE(?, pipeline) ORDER BY id DESC LIMIT 1",
            pipeline,
        )
        return self.outcomes.checked(Calibration.from_json(json.loads(record))) if record else None

    def add_label(self, label: Mapping[str, Any]) -> None:
        self._database.run("INSERT INTO labels VALUES (NULL, ?)", json.dumps(label))

    def labels(self) -> list[dict[str, Any]]:
        """Oldest first."""
        return [json.loads(row[0]) for row in self._database.rows("SELECT record FROM labels ORDER BY id")]

    def put_draft(self, draft: Mapping[str, Any]) -> None:
        sql = "INSERT INTO drafts VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET record = ?3"
        self._database.run(sql, draft["id"], draft["document"], json.dumps(draft))

    def drafts(self) -> list[dict[str, Any]]:
        """Oldest first."""
        return [json.loads(row[0]) for row in self._database.rows("SELECT record FROM drafts ORDER BY rowid")]

    def faults(self) -> list[str]:
        return [f"{FILE}: {fault}" for fault in self._database.faults()] or [
            f'{FILE}: version {version} of document "{id}" is damaged'
            for id, version in self.versions.damaged()
        ]

    def close(self) -> None:
        self._database.close()


def _prepare(folder: Path, create: bool) -> None:
    if not create:
        raise ArchiveError(
            f"There is no archive at {folder}. Check the path, or make one with `reticent ingest`."
        )
    if folder.exists() and not folder.is_dir():
        raise UsageError(
            f"{folder} is a file, and an archive is a folder. Name the archive first, then the files."
        )
    folder.mkdir(parents=True, exist_ok=True)
    names = {path.name for path in folder.iterdir() if not path.name.startswith(".")} - {"lost+found"}
    if names and FILE not in names:
        raise UsageError(
            f"{folder} holds other files and no archive. Name the archive first, as a new or empty folder, "
            "then the files to read."
        )
