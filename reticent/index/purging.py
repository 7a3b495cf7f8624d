"""Takes erased words out of the lexical indexes, which keep a deleted row's terms until they merge."""

import json
import logging
import os
import shutil
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from reticent.index import lexical
from reticent.index.catalogue import Catalogue, Mark
from reticent.index.indexer import index_lock
from reticent.index.publishing import LEXICAL, SMALL, publish, rows_of, write_changes
from reticent.runtime.errors import ArchiveError
from reticent.store.database import IN_LIST, Unwritable, listed
from reticent.text.letters import BLANK

_log = logging.getLogger(__name__)
_MERGED_FROM = 8
"""tantivy merges segments once it has this many of like size."""


def purge(folder: Path, catalogue: Catalogue, documents: Sequence[str]) -> None:
    """The work is done beside the indexes, which are searched until the result takes their place."""
    aside = folder / "purging"
    shutil.rmtree(aside, ignore_errors=True)
    try:
        with index_lock(folder):
            publish(folder, catalogue)
            mark = catalogue.mark("published")
            for name in LEXICAL:
                shutil.copytree(folder / name, aside / name, copy_function=_link)
        for name in LEXICAL:
            if mark.passages <= SMALL or not _merged(
                aside / name, _renewed(catalogue, name, mark, documents)
            ):
                shutil.rmtree(aside / name)
                rows = rows_of(name, catalogue, Mark(), mark)
                lexical.write(aside / name, rows, [], afresh=True, positions=name == "positions")
        with index_lock(folder):
            publish(folder, catalogue)
            now = catalogue.mark("published")._replace(dead=0)
            write_changes(aside, catalogue, mark, now)
            for name in LEXICAL:
                _move(aside / name, folder / name)
            with catalogue.database.transaction():
                catalogue.set_mark("written", now)
                catalogue.set_mark("published", now)
    finally:
        shutil.rmtree(aside, ignore_errors=True)


def _renewed(catalogue: Catalogue, name: str, mark: Mark, documents: Sequence[str]) -> list[lexical.Row]:
    """The live rows that have been blanked in the catalogue, and enough others to bring a merge about."""
    if name == "vocabulary":
        sql = f"SELECT id, word FROM spellings WHERE id < ? AND (id < {_MERGED_FROM} OR word LIKE '{BLANK}%')"
        return [lexical.Row(*row) for row in catalogue.database.rows(sql, mark.words)]
    own = f"SELECT id FROM entries WHERE document {IN_LIST}"
    near = (
        f"SELECT id FROM entries WHERE count > 0 AND {mark.alive} ORDER BY ABS(id - ?) LIMIT {_MERGED_FROM}"
    )
    ids = {row[0] for row in catalogue.database.rows(own, listed(documents))}
    ids |= {row[0] for row in catalogue.database.rows(near, max(ids, default=mark.entries))}
    each = ((Mark(entries=id), mark._replace(entries=min(id + 1, mark.entries))) for id in sorted(ids))
    return list(chain.from_iterable(rows_of(name, catalogue, *marks) for marks in each))


def _merged(folder: Path, rows: list[lexical.Row]) -> bool:
    """Write those rows anew, and merge every segment that has deleted rows. False if that did not come about.

    A merge costs a small part of a rebuild, but tantivy's Python interface cannot ask for one. So those
    segments are declared nearly empty, which is all that its merge policy looks at, and small ones are added.
    """
    positions = folder.name == "positions"
    try:
        size = lexical.Lexical(folder).size
        lexical.write(folder, [], [row.id for row in rows], positions=positions)
        meta = json.loads((folder / "meta.json").read_bytes())
        for segment in (one for one in meta["segments"] if one["deletes"]):
            segment["deletes"]["num_deleted_docs"] = segment["max_doc"] - 1
        (folder / "meta.json").unlink()
        (folder / "meta.json").write_text(json.dumps(meta), encoding="utf-8")
        for part in range(_MERGED_FROM):
            lexical.write(folder, rows[part::_MERGED_FROM], [], again=True, positions=positions)
        return not lexical.has_deleted_rows(folder) and lexical.Lexical(folder).size == size
    except Unwritable:
        raise
    except (ArchiveError, KeyError, ValueError) as error:
        _log.debug("%s is built anew, since it could not be merged: %s", folder, error)
        return False


def _link(source: str, target: str) -> None:
    """tantivy never changes a file that it has written. Its locks must not be shared."""
    if not source.endswith(".lock"):
        try:
            os.link(source, target)
        except OSError:
            shutil.copyfile(source, target)


def _move(source: Path, folder: Path) -> None:
    """Whoever opens the folder meanwhile finds the old index or the new one, since `meta.json` comes last."""
    new = {path.name for path in lexical.files(source)}
    for name in sorted(new, key=lambda name: name == "meta.json"):
        (source / name).replace(folder / name)
    for path in folder.iterdir():
        if path.name not in new and path.suffix != ".lock":
            path.unlink()
