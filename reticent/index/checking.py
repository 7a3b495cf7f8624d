"""Verifies the store and one index against each other, and rebuilds as little as will mend them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from reticent.index import lexical
from reticent.index.erasing import erase
from reticent.index.index import Index
from reticent.index.indexer import Indexer, discard, index_lock
from reticent.index.publishing import LEXICAL
from reticent.index.recipes import recipe_for
from reticent.runtime.errors import ArchiveError
from reticent.settings import Settings
from reticent.store.folder import Store
from reticent.store.removal.backups import write_log
from reticent.store.repairs import Fault, mark_examined, store_faults
from reticent.store.versions import Head


@dataclass(frozen=True, slots=True)
class CheckReport:
    """What a check of an archive found."""

    problems: tuple[str, ...]
    """Each problem in words, whether or not it was repaired."""
    sound: bool
    """Whether the archive is sound now."""


def check(store: Store, settings: Settings, *, repair: bool) -> CheckReport:
    """Check the store and the index for these settings. Without `repair`, stop at the first problem."""
    with store.ingest_lock():
        if faults := store.faults():
            return CheckReport(tuple(f"{fault}. Restore that file from a backup." for fault in faults), False)
        problems = []
        if repair and (recipe := recipe_for(store.folder, settings)).outdated:
            problems.append("The index was built by an earlier release, and knows no stories.")
            _rebuild(store, settings, recipe.folder)
        for problem, mend in _faults(store, settings):
            problems.append(problem)
            if not repair:
                return CheckReport(tuple(problems), False)
            mend()
        if repair:
            store.note("ingesting", "")
            mark_examined(store)
            write_log(store)
        failures = Indexer(store, settings).failures().values()
        return CheckReport((*problems, *failures), not failures)


def _faults(store: Store, settings: Settings) -> Iterator[Fault]:
    """Yield each fault with its cure. Later tests rely on the earlier faults having been cured."""
    if ids := store.removals.unfinished():
        yield f'Erasing "{ids[0]}" from the disk was cut short.', partial(erase, store)
    yield from store_faults(store)
    erase(store)  # A removal that was just taken over may have erased words.

    folder = recipe_for(store.folder, settings).folder
    rebuild = partial(_rebuild, store, settings, folder)
    if not folder.is_dir():
        yield "There is no index for these passage settings and this embedder.", rebuild
    elif fault := _catalogue_fault(store, settings):
        yield fault, rebuild
    indexer = Indexer(store, settings)
    for name in LEXICAL:
        if not lexical.is_sound(indexer.folder / name):
            yield f"The lexical index of {name} is damaged or missing.", indexer.rebuild_lexical
    behind = indexer.catalogue.mark("published").change < store.change
    # Removals leave the index to whoever next needs it, so that is no fault.
    routine = behind and store.change == store.last_withdrawal and not store.fact("ingesting")
    if routine:
        indexer.index_words()
    elif behind:
        yield "The index lacks the latest changes to documents.", indexer.index_words
    if rows := list(indexer.vectors.damaged_rows()):
        count = sum(end - start for start, end in rows)
        yield f"The vectors of up to {count:,} passages are damaged.", partial(indexer.embed_again, rows)
    for start, end in indexer.vectors.damaged_blocks():
        compress = partial(indexer.vectors.compress, start, end)
        yield f"The compressed vectors {start:,} to {end:,} are damaged.", compress
    with index_lock(indexer.folder):
        whole = Index(indexer.folder, indexer.catalogue, store, settings).is_whole
    if not whole:
        yield "The lexical indexes do not hold the catalogue's passages.", indexer.rebuild_lexical
    if routine:
        indexer.embed()
    elif indexer.unembedded:
        yield f"{indexer.unembedded:,} passages are not embedded.", indexer.embed


def _rebuild(store: Store, settings: Settings, folder: Path) -> None:
    with index_lock(folder):
        discard(folder)
    indexer = Indexer(store, settings)
    indexer.index_words()
    indexer.embed()


def _catalogue_fault(store: Store, settings: Settings) -> str | None:
    """Return the reason why the whole index must be built anew, or None if there is none."""
    try:
        indexer = Indexer(store, settings)
        if not indexer.catalogue.is_whole():
            return "The catalogue of passages is damaged."
        if indexer.is_foreign:
            return "The index belongs to another state of the archive."
        mark = indexer.catalogue.mark("written")
        for head in store.versions.heads():
            if head.change <= mark.change and not _agrees(store, indexer, head):
                return f'The catalogue\'s passages of "{head.id}" are not those of the document.'
    except ArchiveError:
        return "The catalogue of passages is damaged."
    return None


def _agrees(store: Store, indexer: Indexer, head: Head) -> bool:
    """Say whether the catalogue's live passages of a document are those of its latest version."""
    rows = indexer.catalogue.database.rows
    sql = "SELECT version, first, count, shift FROM entries WHERE document = ? AND died IS NULL"
    entries = rows(sql, head.id)
    if head.withdrawn or sum(not shift for *_, shift in entries) != 1:
        return head.withdrawn and not entries
    text = store.versions.text(head.id, head.version)
    for version, first, count, shift in entries:
        passages = rows(
            "SELECT start, end, text FROM passages WHERE id >= ? AND id < ?", first, first + count
        )
        same = all(text[shift + start : shift + end] == passage for start, end, passage in passages)
        if version != head.version or len(passages) != count or not same:
            return False
    return True
