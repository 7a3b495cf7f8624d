"""Opens the store in an archive's folder, and keeps its parts in step with each other."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from reticent.records.calibration import Calibration
from reticent.records.dates import parse_date
from reticent.records.documents import Document, Span
from reticent.runtime.errors import ArchiveError, InputError, UsageError, unknown_document
from reticent.runtime.locks import is_locked, locked
from reticent.store.corrections import Corrections
from reticent.store.database import Database
from reticent.store.intake.origins import Origin, Origins
from reticent.store.migrations import MIGRATIONS, record_earlier_removals
from reticent.store.outcomes import Outcomes
from reticent.store.removal.embargoes import Embargoes
from reticent.store.removal.page_images import Cover, Covers
from reticent.store.removal.register import Removal, Removals
from reticent.store.stored_form import Record, fingerprint
from reticent.store.versions import Head, Versions

FILE = "archive.sqlite"
INGEST_LOCK = "ingest.lock"
_QUEUE_LOCK = "queue.lock"
"""Whoever is next for the ingest's lock holds this one, so its holder can see that, and cannot push in."""
_REMEDY = "Restore it from a backup, or ingest into a new archive."


class Arrival(NamedTuple):
    """What an ingest or a rereading gives the store for one document."""

    id: str
    record: Record | None = None
    """The document's next version. Without one, only its origin and covers are noted."""
    origin: Origin | None = None
    hidden_by: Sequence[str] = ()
    """The ids of the withdrawals that hide it whole, because it is a copy of their text."""
    masks: Mapping[str, Sequence[Span]] = {}
    """The spans of the record that are hidden, by the id of their removal."""
    covers: Sequence[Cover] = ()
    released_from: Sequence[str] = ()
    """The ids of the removals that no longer hold it, because staff say that it is another text."""
    engine: str | None = None
    """The engine that made the record by reading the document's scan again, unless it was ingested."""
    keeps_rereading: bool = False
    """Whether only the details are new, so that a rereading of the stored text holds for the record too."""


class Store:
    """An archive's documents, corrections, removals, marks and calibrations.

    Opening it brings an earlier format up to date. With `create`, an empty or missing folder gets a new
    store.
    """

    def __init__(self, folder: Path, *, create: bool = False) -> None:
        self.folder = folder
        if not (folder / FILE).is_file():
            _prepare(folder, create)
        elif (folder / "indexes").is_dir() and not (folder / FILE).stat().st_size:
            raise ArchiveError(f"{folder / FILE} is empty. {_REMEDY}")
        self.database = database = Database(folder / FILE, _REMEDY)
        self.versions = Versions(database)
        self.origins = Origins(database)
        self.outcomes = Outcomes(database)
        self.corrections = Corrections(database, self.versions)
        self.removals = Removals(database, self.versions)
        self.covers = Covers(database)
        self.embargoes = Embargoes(self.versions, self.removals, self.covers)
        database.define("fingerprint", lambda text: fingerprint(text.decode(errors="replace")))
        database.migrate(
            MIGRATIONS, lambda: record_earlier_removals(database, self.versions, self.removals, self.covers)
        )

    @property
    def state(self) -> str:
        """A hash that changes whenever what can be searched does."""
        return self.versions.state

    def document(self, id: str, version: int | None = None, *, boxes: bool = True) -> Document | None:
        """Return a version as readers may see it, by default the latest.

        The result is None if it is missing or withdrawn. Each page says which parts of its image must be
        covered.
        """
        head = self.versions.head(id)
        if head is None or head.withdrawn or not (version is None or version in self.versions.numbers(id)):
            return None
        return self.covers.laid_on(self.versions.document(id, version or head.version, boxes=boxes))

    def put(self, arrivals: Iterable[Arrival]) -> None:
        """Store a batch in one transaction. A new version gets its document's corrections and embargoes."""
        with self.database.transaction():
            embargoes = self.removals.in_force("embargo")
            for arrival in arrivals:
                for removal in filter(None, map(self.removals.get, arrival.released_from)):
                    self.release(removal, arrival.id)
                self.covers.add(arrival.covers)
                if arrival.origin:
                    self.origins.put(arrival.id, arrival.origin)
                if arrival.record:
                    self.embargoes.apply(embargoes, self._add(arrival.record, arrival))

    def release(self, removal: Removal, id: str) -> None:
        """Show again what a removal hides of one document, in the caller's transaction."""
        if self.removals.release(removal.id, id) and not removal.erases:
            self.corrections.unblank(id)

    @contextmanager
    def ingest_lock(self) -> Iterator[None]:
        """Wait until no ingest, rereading, erasure or check runs, and keep them waiting during the block."""
        holder = "another ingest into this archive"
        with ExitStack() as held:
            with locked(self.folder / _QUEUE_LOCK, holder):
                held.enter_context(locked(self.folder / INGEST_LOCK, holder))
            yield

    @property
    def is_awaited(self) -> bool:
        """Whether anyone is waiting for `ingest_lock`."""
        return is_locked(self.folder / _QUEUE_LOCK)

    def set_date(self, ids: Sequence[str], date: str | None) -> None:
        """Date all of those documents or none. That may bring one under an embargo, or free it from one."""
        try:
            date = None if date is None else parse_date(date)
        except InputError as error:
            raise UsageError(str(error)) from error
        with self.removing():
            embargoes = self.removals.in_force("embargo")
            for id in ids:
                if not (head := self.versions.head(id)) or self.removals.hiding(id, embargoes=False):
                    raise unknown_document(id)
                if self.versions.staff_date(id) != date:
                    self.versions.set_date(id, date)
                self.embargoes.apply(embargoes, head)

    @contextmanager
    def removing(self) -> Iterator[None]:
        """Open a transaction whose changes every index must follow before it may be searched again."""
        with self.database.transaction():
            before = self.change
            yield
            if self.change != before:
                self.note("withdrawal", str(self.change))

    @property
    def change(self) -> int:
        """The number of the latest change to a document."""
        return self.database.value("SELECT MAX(number) FROM changes") or 0

    @property
    def last_withdrawal(self) -> int:
        """The number of the latest change that was made within `removing`."""
        return int(self.fact("withdrawal") or 0)

    def token(self, change: int) -> bytes:
        """Return the random bytes stored with a change.

        They tell this history from that of a restored backup.
        """
        return self.database.value("SELECT token FROM changes WHERE number = ?", change) or b""

    def fact(self, name: str) -> str | None:
        """Return the value that `note` stored under that name."""
        return self.database.value("SELECT value FROM facts WHERE name = ?", name)

    def note(self, name: str, value: str) -> None:
        if self.fact(name) != value:
            self.database.run("INSERT OR REPLACE INTO facts VALUES (?, ?)", name, value)

    def save_calibration(self, calibration: Calibration) -> None:
        record = json.dumps(calibration.to_json())
        self.database.run("INSERT INTO calibrations VALUES (NULL, ?, ?)", calibration.pipeline, record)

    def calibration(self, pipeline: str | None = None) -> Calibration | None:
        """Return the latest calibration made for that pipeline's fingerprint, or for any pipeline."""
        record = self.database.value(
            "SELECT record FROM calibrations WHERE pipeline = COALESCE(?, pipeline) ORDER BY id DESC LIMIT 1",
            pipeline,
        )
        return self.outcomes.checked(Calibration.from_json(json.loads(record))) if record else None

    def add_label(self, label: Mapping[str, Any]) -> None:
        self.database.run("INSERT INTO labels VALUES (NULL, ?)", json.dumps(label))

    def labels(self) -> list[dict[str, Any]]:
        """Return the staff's marks, with every earlier state of each, oldest first."""
        return list(map(json.loads, self.database.column("SELECT record FROM labels ORDER BY id")))

    def put_draft(self, draft: Mapping[str, Any]) -> None:
        sql = "INSERT INTO drafts VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET record = ?3"
        self.database.run(sql, draft["id"], draft["document"], json.dumps(draft))

    def drafts(self) -> list[dict[str, Any]]:
        """Return the questions that a language model has drafted, oldest first."""
        return list(map(json.loads, self.database.column("SELECT record FROM drafts ORDER BY rowid")))

    def faults(self) -> list[str]:
        """Return what is damaged in the file or in its versions. Only a backup can mend these."""
        return [f"{FILE}: {fault}" for fault in self.database.faults()] or [
            f'{FILE}: version {version} of document "{id}" is damaged'
            for id, version in self.versions.damaged()
        ]

    def close(self) -> None:
        self.database.close()

    def _add(self, record: Record, arrival: Arrival) -> Head:
        old = self.versions.head(record.id)
        head = self.versions.add(record, arrival.engine)
        for removal, spans in arrival.masks.items():
            self.removals.mask(removal, head.id, {head.version: spans})
        for removal in arrival.hidden_by:
            self.removals.hide(removal, head.id)
        if old:
            pages = (self.versions.document(head.id, one.source, boxes=False).pages for one in (old, head))
            self.covers.follow(*pages)
            if arrival.keeps_rereading and (again := self._reread_again(old, record)):
                return self._add(*again)
            self.corrections.carry_onto(head)
        return head

    def _reread_again(self, old: Head, record: Record) -> tuple[Record, Arrival] | None:
        """Give the rereading at `old` the details and page images of a record that has the same text."""
        reread, new = self.versions.stored(old.id, old.source), record.document()
        # Its word boxes would not fit pages of another size, nor stand in for boxes that are new.
        frames = [[(page.width, page.height, page.unit) for page in one.pages] for one in (reread, new)]
        if frames[0] != frames[1] or bool(reread.words) != bool(new.words):
            return None
        pages = (
            replace(page, start=was.start, end=was.end)
            for page, was in zip(new.pages, reread.pages, strict=True)
        )
        details = {name: getattr(new, name) for name in ("language", "date", "publication", "title", "extra")}
        arrival = Arrival(
            old.id, masks=self.removals.masks(old.id, old.source), engine=self.versions.engines(old)[-1]
        )
        return Record.of(replace(reread, pages=tuple(pages), **details)), arrival


def _prepare(folder: Path, create: bool) -> None:
    """Make sure that a new store may be made in the folder."""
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
