"""Clears erased words from the disk: from every index of the archive, from free pages, and from the caches.

The store has hidden the words before this begins, so a run that is cut short shows none, and can be repeated.
"""

import json
import logging
import os
import shutil
from collections.abc import Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path

from reticent.index import lexical
from reticent.index.catalogue import FILE, Catalogue, Mark
from reticent.index.indexer import discard, index_lock
from reticent.index.publishing import LEXICAL, SMALL, publish, rows_of, write_changes
from reticent.index.vectors import Vectors
from reticent.models import cache
from reticent.runtime.errors import ArchiveError
from reticent.store.database import IN_LIST, Unwritable, disk_trouble, listed
from reticent.store.folder import Store
from reticent.store.repairs import finish_earlier_deletions
from reticent.text.letters import BLANK

_log = logging.getLogger(__name__)
_MEGABYTE = 1 << 20
_MERGED_FROM = 8
"""tantivy merges segments once it has this many of like size."""


def erase(store: Store) -> None:
    """Finish every deletion and redaction that is unfinished. The caller holds the ingest's lock."""
    if not (ids := store.removals.unfinished()):
        return
    try:
        finish_earlier_deletions(store)
        _erase(store, ids)
    except (Unwritable, OSError) as error:
        raise ArchiveError(
            f"The words are hidden, but not yet erased from the disk. {str(error).rstrip('.')}. "
            "`reticent check` also finishes this."
        ) from error


def _erase(store: Store, ids: Sequence[str]) -> None:
    """Erase those documents' removed words from every index, the cache and the store's free pages.

    It first checks that the disk has room, because the files are written anew.
    """
    folders = [path for path in store.folder.glob("indexes/*") if path.is_dir()]
    for folder in folders:
        lexical_files = [path for name in LEXICAL for path in folder.glob(f"{name}/*")]
        _check_room(folder, [folder / FILE] * 2 + lexical_files)
    _check_room(store.folder, [store.database.path] * 2)
    for folder in folders:
        try:
            # What a killed process left behind is simply removed.
            if folder.suffix or not (folder / FILE).exists():
                with index_lock(folder):
                    shutil.rmtree(folder, ignore_errors=True)
            else:
                _erase_from(folder, store, ids)
        except Unwritable:
            raise
        except ArchiveError as error:
            _check_room(folder, [])
            _log.warning("The index in %s is damaged, and will be built again: %s", folder, error)
            with index_lock(folder):
                discard(folder)
    cache.clear()
    store.database.scrub()
    store.database.run("DELETE FROM erasing")


def _check_room(folder: Path, files: Sequence[Path]) -> None:
    """Raise Unwritable unless the disk has room to write each of those files anew."""
    needed = _MEGABYTE + sum(path.stat().st_size for path in files if path.is_file())
    if (free := shutil.disk_usage(folder).free) < needed:
        raise disk_trouble(
            folder, f"{needed / _MEGABYTE:,.1f} MB are needed, and {free / _MEGABYTE:,.1f} are free"
        )


def _erase_from(folder: Path, store: Store, ids: Sequence[str]) -> None:
    """Erase those documents from one index. Its lock is held only for moments, so that readers go on."""
    catalogue = Catalogue(folder)
    with closing(catalogue.database):
        with index_lock(folder):
            publish(folder, catalogue)
            change, heads = catalogue.mark("written").change, filter(None, map(store.versions.head, ids))
            followed = [head.id for head in heads if head.change <= change]
            Vectors(folder, catalogue).erase(catalogue.erase(ids, followed))
        purge(folder, catalogue, ids)
        catalogue.database.scrub()


def purge(folder: Path, catalogue: Catalogue, documents: Sequence[str]) -> None:
    """Rewrite the lexical indexes, which keep a deleted row's terms until its segment is merged.

    The work is done on copies. The indexes themselves are searched until the result takes their place.
    """
    aside = folder / "purging"
    shutil.rmtree(aside, ignore_errors=True)
    try:
        with index_lock(folder):
            publish(folder, catalogue)
            mark = catalogue.mark("published")
            for name in LEXICAL:
                shutil.copytree(folder / name, aside / name, copy_function=_link)
        for name in LEXICAL:
            copy = aside / name
            if mark.passages <= SMALL or not _merged(copy, _renewed(catalogue, name, mark, documents)):
                shutil.rmtree(copy)
                lexical.write(copy, rows_of(name, catalogue, Mark(), mark), [], afresh=True)
        with index_lock(folder):
            publish(folder, catalogue)
            now = catalogue.mark("published")._replace(dead=0)
            write_changes(aside, catalogue, mark, now)
            for name in LEXICAL:
                _move(aside / name, folder / name)
            catalogue.set_published(now)
    finally:
        shutil.rmtree(aside, ignore_errors=True)


def _renewed(catalogue: Catalogue, name: str, mark: Mark, documents: Sequence[str]) -> list[lexical.Row]:
    """List the live rows that were blanked in the catalogue, and enough others to bring a merge about."""
    if name == "vocabulary":
        sql = f"SELECT id, word FROM spellings WHERE id < ? AND (id < {_MERGED_FROM} OR word LIKE '{BLANK}%')"
        return [lexical.Row(*row) for row in catalogue.database.rows(sql, mark.words)]
    own = f"SELECT id FROM entries WHERE document {IN_LIST}"
    near = f"SELECT id FROM entries WHERE count > 0 AND {mark.alive} ORDER BY ABS(id - ?) LIMIT ?"
    ids = set(catalogue.database.column(own, listed(documents)))
    ids.update(catalogue.database.column(near, max(ids, default=mark.entries), _MERGED_FROM))
    each = ((Mark(entries=id), mark._replace(entries=min(id + 1, mark.entries))) for id in sorted(ids))
    return list(chain.from_iterable(rows_of(name, catalogue, *marks) for marks in each))


def _merged(folder: Path, rows: list[lexical.Row]) -> bool:
    """Write those rows anew, and merge every segment that has deleted rows. False if that did not come about.

    A merge costs a small part of a rebuild, but tantivy's Python interface cannot ask for one. So those
    segments are declared nearly empty, which is all that its merge policy looks at, and small ones are added.
    """
    try:
        size = lexical.Lexical(folder).size
        lexical.write(folder, [], [row.id for row in rows])
        meta = json.loads((folder / "meta.json").read_bytes())
        for segment in (one for one in meta["segments"] if one["deletes"]):
            segment["deletes"]["num_deleted_docs"] = segment["max_doc"] - 1
        (folder / "meta.json").unlink()
        (folder / "meta.json").write_text(json.dumps(meta), encoding="utf-8")
        for part in range(_MERGED_FROM):
            lexical.write(folder, rows[part::_MERGED_FROM], [], again=True)
        return not lexical.has_deleted_rows(folder) and lexical.Lexical(folder).size == size
    except Unwritable:
        raise
    except (ArchiveError, KeyError, ValueError) as error:
        _log.debug("%s is built anew, since it could not be merged: %s", folder, error)
        return False


def _link(source: str, target: str) -> None:
    """Copy an index's file by linking it, as tantivy never changes one. Its locks must not be shared."""
    if not source.endswith(".lock"):
        try:
            os.link(source, target)
        except OSError:
            shutil.copyfile(source, target)


def _move(source: Path, folder: Path) -> None:
    """Put one lexical index in another's place. `meta.json` comes last, so readers find either whole."""
    new = {path.name for path in lexical.files(source)}
    for name in sorted(new, key=lambda name: name == "meta.json"):
        (source / name).replace(folder / name)
    for path in folder.iterdir():
        if path.name not in new and path.suffix != ".lock":
            path.unlink()
