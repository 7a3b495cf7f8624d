"""A SQLite file that threads and processes share, with migrations and with errors that name a remedy."""

import json
import sqlite3
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from filelock import FileLock

from reticent.runtime.errors import ArchiveError
from reticent.runtime.folders import is_writable

_PATIENCE_SECONDS = 60
IN_LIST = "IN (SELECT value FROM json_each(?))"
"""SQL that takes `listed(values)` as its one parameter, however many values there are."""


def listed(values: Iterable[Any]) -> str:
    return json.dumps(list(values))


def storable(text: str) -> str:
    """Make a text fit to be looked up, even if it came from a command line that was not valid Unicode."""
    return text.encode(errors="replace").decode()


class Unwritable(ArchiveError):
    """A file is intact but cannot be written, because it is busy, protected or on a full disk."""


class Database:
    """One connection to a SQLite file, or to a temporary database if there is no path.

    `remedy` is the sentence that tells people what to do if the file is damaged.
    """

    def __init__(self, path: Path | None, remedy: str) -> None:
        self.path = path or Path(tempfile.gettempdir())
        self._remedy = remedy
        self._lock = threading.RLock()
        self._functions: dict[str, Callable[..., Any]] = {}
        with self._explained():
            self._connection = sqlite3.connect(
                path or "", timeout=_PATIENCE_SECONDS, isolation_level=None, check_same_thread=False
            )
            if path and path.is_file() and not is_writable(path.parent):
                self._connection.close()
                self._connection = _read_only(path)

    def rows(self, sql: str, *values: Any) -> list[Any]:
        with self._explained():
            return self._connection.execute(sql, values).fetchall()

    def row(self, sql: str, *values: Any) -> Any:
        return next(iter(self.rows(sql, *values)), None)

    def column(self, sql: str, *values: Any) -> list[Any]:
        """Return the first value of each row."""
        return [row[0] for row in self.rows(sql, *values)]

    def value(self, sql: str, *values: Any) -> Any:
        """Return the first value of the first row, or None if there is no row."""
        row = self.row(sql, *values)
        return None if row is None else row[0]

    def run(self, sql: str, *values: Any) -> int:
        """Run one statement, and return the id of the row that it inserted."""
        with self._explained():
            return self._connection.execute(sql, values).lastrowid or 0

    def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        with self._explained():
            self._connection.executemany(sql, rows)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Make the block's writes all or nothing, and durable. A transaction within another joins it."""
        with self._explained():
            if self._connection.in_transaction:
                yield
                return
            self._connection.execute("BEGIN IMMEDIATE")
            try:
                yield
                self._connection.commit()
            finally:
                self._connection.rollback()

    def migrate(self, migrations: Sequence[tuple[str, str]], then: Callable[[], None] | None = None) -> None:
        """Run the named scripts that have not run yet. A file's format is the number of those that have.

        `then` is called in the same transaction, to do what SQL cannot.
        """
        if self._stored_format(len(migrations)) == len(migrations):
            return
        writable = is_writable(self.path.parent)
        if not writable:
            # A backup of an earlier release is brought up to date in a temporary copy.
            copy = sqlite3.connect("", isolation_level=None, check_same_thread=False)
            self._connection.backup(copy)
            self._connection.close()
            self._connection = copy
            for name, function in self._functions.items():
                self.define(name, function)
        # SQLite does not wait for a busy file when it changes the journal mode.
        with FileLock(self.path.with_suffix(".lock")) if writable else nullcontext():
            self.rows("PRAGMA journal_mode = WAL")
            with self.transaction():
                self.run("CREATE TABLE IF NOT EXISTS migrations (name TEXT PRIMARY KEY)")
                for name, script in migrations[self._stored_format(len(migrations)) :]:
                    for statement in script.split(";"):
                        self.run(statement)
                    self.run("INSERT INTO migrations VALUES (?)", name)
                if then:
                    then()
                self.run(f"PRAGMA user_version = {len(migrations)}")
        self.run(f"PRAGMA query_only = {int(not writable)}")

    def define(self, name: str, function: Callable[..., Any]) -> None:
        """Let this connection's SQL call a function by that name."""
        self._functions[name] = function
        self._connection.create_function(name, -1, function, deterministic=True)

    def scrub(self) -> None:
        """Write the file anew, so that nothing that was deleted lingers in free pages or in the log.

        It takes a connection of its own, so that other threads go on reading meanwhile.
        """
        with closing(Database(self.path, self._remedy)) as own:
            own.run("VACUUM")
            if own.value("PRAGMA wal_checkpoint(TRUNCATE)"):
                raise Unwritable(f"{self.path} is being read, so its log is not yet erased. Run this again.")

    def faults(self) -> list[str]:
        """Return the first few faults that SQLite's own integrity check finds."""
        return [fault for fault in self.column("PRAGMA integrity_check(5)") if fault != "ok"]

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _stored_format(self, known: int) -> int:
        """Return the file's format. Raise ArchiveError if it is newer than the `known` one."""
        found: int = self.value("PRAGMA user_version")
        if found > known:
            raise ArchiveError(
                f"{self.path} was written by a newer release: it has format {found}, and this release "
                f"reads up to format {known}. Upgrade Reticent. Nothing was changed."
            )
        return found

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """Hold the connection for the block, and turn SQLite's errors into ours."""
        with self._lock:
            try:
                yield
            except sqlite3.DatabaseError as error:
                raise self._explain(error) from error

    def _explain(self, error: sqlite3.DatabaseError) -> ArchiveError:
        path = self.path
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_BUSY:
                return Unwritable(
                    f"{path} is busy: another process is writing to it. Try again when it is done."
                )
            case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                return disk_trouble(path, error)
            case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
                return Unwritable(
                    f"{path} cannot be opened ({error}). Check that its folder can be written to."
                )
            case _:
                return ArchiveError(f"{path} cannot be read ({error}). {self._remedy}")


def _read_only(path: Path) -> sqlite3.Connection:
    """Open a file in a folder that cannot be written to.

    If no write-ahead log lies beside it, the file is complete, and SQLite must be kept from making one.
    """
    how = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
    return sqlite3.connect(
        f"{path.resolve().as_uri()}?{how}", uri=True, isolation_level=None, check_same_thread=False
    )


def disk_trouble(path: Path, error: object) -> Unwritable:
    """Return the error for a write that failed, most likely on a full disk."""
    return Unwritable(
        f"{path} cannot be written ({error}). The disk may be full: free some space and run the command "
        "again. Finished work is kept."
    )
