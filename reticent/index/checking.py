"""Verifies the store against an index, and rebuilds as little as will mend it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from reticent.index import lexical
from reticent.index.erasing import erase, unfinished
from reticent.index.index import Index
from reticent.index.indexer import Indexer, discard, index_lock
from reticent.index.publishing import LEXICAL
from reticent.index.recipes import recipe_for
from reticent.runtime.errors import ArchiveError
from reticent.runtime.locks import locked
from reticent.settings import Settings
from reticent.store.folder import Store
from reticent.store.removal import ledger
from reticent.store.removal.backups import behind_its_ledger, take_over
from reticent.store.repairs import bring_back, mark_examined, overwritten
from reticent.store.versions import Head

_Fault = tuple[str, Callable[[], None]]


@dataclass(frozen=True, slots=True)
class CheckReport:
    problems: tuple[str, ...]
    """All that was found."""
    sound: bool
    """Whether the archive is sound now."""


def check(store: Store, settings: Settings, *, repair: bool) -> CheckReport:
    with locked(store.folder / "ingest.lock", "an ingest into this archive"):
        if faults := store.faults():
            return CheckReport(tuple(f"{fault}. Restore that file from a backup." for fault in faults), False)
        problems = []
        if repair and (recipe := recipe_for(store.folder, settings)).outdated:
            problems.append("The index was built by an earlier release, and knows no stories.")
            _start_again(store, settings, recipe.folder)
        for problem, mend in _faults(store, settings):
            problems.append(problem)
            if not repair:
                return CheckReport(tuple(problems), False)
            mend()
        if repair:
            store.note("ingesting", "")
            mark_examined(store)
            ledger.write_ledger(store.folder, store.removals)
        failures = [unindexed(*failure) for failure in Indexer(store, settings).catalogue.failures().items()]
        return CheckReport((*problems, *failures), not failures)


def unindexed(id: str, why: str) -> str:
    return f'"{id}" is stored, but could not be indexed ({why}). Split or mend its text, and ingest it again.'


def _start_again(store: Store, settings: Settings, folder: Path) -> None:
    with index_lock(folder):
        discard(folder)
    indexer = Indexer(store, settings)
    indexer.index_words()
    indexer.embed()


def _faults(store: Store, settings: Settings) -> Iterator[_Fault]:
    """Each fault with its cure. Later tests rely on the earlier faults having been cured."""
    folder = recipe_for(store.folder, settings).folder
    start_again = partial(_start_again, store, settings, folder)

    def repair(id: str) -> None:
        store.corrections.repair(id)
        if folder.is_dir() and not _catalogue_fault(store, settings):
            (indexer := Indexer(store, settings)).index_words()
            indexer.embed()

    def repeat_removals() -> None:
        take_over(store, entries)
        erase(store)

    if ids := unfinished(store):
        yield f'Erasing "{ids[0]}" from the disk was cut short.', partial(erase, store)
    if entries := behind_its_ledger(store):
        yield (
            f"The store is older than {ledger.FILE}, and lacks {len(entries):,} of its removals.",
            repeat_removals,
        )
    for lost in overwritten(store):
        yield (
            f'An earlier release replaced version {lost.version} of "{lost.document}" with another text. '
            f'A repair brings it back as "{lost.spare}".',
            partial(bring_back, store, lost),
        )
    for head, words in store.corrections.damaged():
        yield (
            f'Version {head.version} of "{head.id}" has words that neither its scan nor staff wrote, such as '
            f'"{words[0][:60]}". A repair makes a new version from the scan and the corrections.',
            partial(repair, head.id),
        )
    if not folder.is_dir():
        yield "There is no index for these passage settings and this embedder.", start_again
    elif fault := _catalogue_fault(store, settings):
        yield fault, start_again
    indexer = Indexer(store, settings)
    folder = indexer.folder
    for name in LEXICAL:
        if not lexical.is_sound(folder / name):
            yield f"The lexical index of {name} is damaged or missing.", indexer.rebuild_lexical
    behind = indexer.catalogue.mark("published").change < store.change
    # Removals leave the index to whoever next needs it, so that is no fault.
    routine = behind and store.change == store.last_withdrawal and not store.fact("ingesting")
    if routine:
        indexer.index_words()
    elif behind:
        yield "The index lacks the latest changes to documents.", indexer.index_words
    if rows := indexer.vectors.damaged_rows():

        def embed_again() -> None:
            for start, end in rows:
                indexer.embed_again(start, end)

        yield (
            f"The vectors of up to {sum(end - start for start, end in rows):,} passages are damaged.",
            embed_again,
        )
    for start, end in indexer.vectors.damaged_blocks():
        yield (
            f"The compressed vectors {start:,} to {end:,} are damaged.",
            partial(indexer.vectors.compress, start, end),
        )
    with index_lock(folder):
        whole = Index(folder, indexer.catalogue, store, settings).is_whole
    if not whole:
        yield "The lexical indexes do not hold the catalogue's passages.", indexer.rebuild_lexical
    if routine:
        indexer.embed()
    elif indexer.unembedded:
        yield f"{indexer.unembedded:,} passages are not embedded.", indexer.embed


def _catalogue_fault(store: Store, settings: Settings) -> str | None:
    try:
        indexer = Indexer(store, settings)
        catalogue = indexer.catalogue
        if not catalogue.is_whole():
            return "The catalogue of passages is damaged."
        if indexer.is_foreign:
            return "The index belongs to another state of the archive."
        mark = catalogue.mark("written")
        for head in store.versions.heads():
            if head.change <= mark.change and not _agrees(store, indexer, head):
                return f'The catalogue\'s passages of "{head.id}" are not those of the document.'
    except ArchiveError:
        return "The catalogue of passages is damaged."
    return None


def _agrees(store: Store, indexer: Indexer, head: Head) -> bool:
    rows = indexer.catalogue.database.rows
    entries = rows(
        "SELECT version, first, count, shift FROM entries WHERE document = ? AND died IS NULL", head.id
    )
    if head.withdrawn or sum(not entry["shift"] for entry in entries) != 1:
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
