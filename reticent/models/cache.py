"""Caches the outputs of models on disk, under a hash of their inputs. The inputs themselves are not kept."""

import json
import logging
import shutil
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from contextvars import ContextVar

from reticent.runtime.folders import cache_folder

_log = logging.getLogger(__name__)
_thread = threading.local()
_opening = threading.Lock()
_WAIT_SECONDS = 60
_FOLDERS = "tesseract", "corpora", "fetched"
"""Beside the outputs of models, these folders of the cache hold documents' words."""
_warned = False
_fresh: ContextVar[set[str] | None] = ContextVar("fresh", default=None)


@contextmanager
def cold() -> Iterator[None]:
    """Hide what was cached before this block, so that the work inside it can be timed."""
    token = _fresh.set(set())
    try:
        yield
    finally:
        _fresh.reset(token)


def get_many(kind: str, keys: Iterable[str]) -> dict[str, bytes]:
    """Return the cached outputs for those keys that have one. Each `kind` of output has its own file."""
    if (fresh := _fresh.get()) is not None:
        keys = fresh.intersection(keys)
    query = "SELECT key, value FROM outputs WHERE key IN (SELECT value FROM json_each(?))"
    try:
        return dict(_connection(kind).execute(query, [json.dumps(list(keys))]))
    except sqlite3.Error as error:
        _warn(error)
        return {}


def put_many(kind: str, outputs: Mapping[str, bytes]) -> None:
    """Cache these outputs under their keys."""
    if (fresh := _fresh.get()) is not None:
        fresh.update(outputs)
    try:
        with _connection(kind) as connection:
            connection.executemany("INSERT OR IGNORE INTO outputs VALUES (?, ?)", outputs.items())
    except sqlite3.Error as error:
        _warn(error)


def through(kind: str, keys: Sequence[str], compute: Callable[[list[int]], Iterable[bytes]]) -> list[bytes]:
    """Return the output for each key. `compute` is given the positions of distinct keys not yet cached."""
    known = get_many(kind, keys)
    missing = {key: position for position, key in enumerate(keys) if key not in known}
    if missing:
        computed = dict(zip(missing, compute(list(missing.values())), strict=True))
        put_many(kind, computed)
        known |= computed
    return [known[key] for key in keys]


def clear() -> None:
    """Erase all that Reticent has cached.

    A key does not tell which document it came from, so one document's entries cannot be erased alone.
    """
    folder = cache_folder()
    for name in _FOLDERS:
        if (folder / name).exists():
            shutil.rmtree(folder / name)
    for path in folder.glob("*.sqlite"):
        # The file stays, since other processes may have it open.
        try:
            with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)) as connection:
                if connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'outputs'").fetchall():
                    connection.executescript("DELETE FROM outputs; VACUUM")
                    if connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                        raise sqlite3.OperationalError("it is being read")
        except sqlite3.Error as error:
            raise OSError(
                f"The cache {path} cannot be emptied ({error}). Delete it, and run this again"
            ) from error


def _connection(kind: str) -> sqlite3.Connection:
    """Return this thread's connection to the cache of that kind, and create the file if need be."""
    path = str(cache_folder() / f"{kind}.sqlite")
    opened = vars(_thread)
    if path not in opened:
        connection = sqlite3.connect(path, timeout=_WAIT_SECONDS)
        # SQLite does not wait for another connection that is turning a new file to WAL.
        with _opening:
            connection.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                "CREATE TABLE IF NOT EXISTS outputs (key TEXT PRIMARY KEY, value BLOB NOT NULL)"
            )
        opened[path] = connection
    return opened[path]


def _warn(error: sqlite3.Error) -> None:
    """Warn once that the cache failed. No result depends on it, so its failure only costs time."""
    global _warned
    if not _warned:
        _warned = True
        _log.warning("The cache in %s failed (%s). Free some space, or delete it.", cache_folder(), error)
