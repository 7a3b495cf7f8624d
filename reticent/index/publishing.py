"""Gives the lexical indexes what the catalogue has and they lack."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import lru_cache
from pathlib import Path

from reticent.core.documents import Passage
from reticent.index import lexical
from reticent.index.catalogue import Catalogue, Mark
from reticent.text.terms import detail_words, word_grams
from reticent.text.views import tokens

LEXICAL = "passages", "stories", "positions", "vocabulary"
_SMALL = 2000
"""An index of up to this many passages is rebuilt after every deletion, which takes under a second."""


def publish(folder: Path, catalogue: Catalogue, *, afresh: bool = False) -> None:
    """Needs the index's lock."""
    published, new = catalogue.mark("published"), catalogue.mark("written")
    # A new catalogue may stand where one was lost, beside lexical indexes in which ids meant something else.
    afresh = afresh or published.change == 0 < new.change
    afresh = afresh or (new.dead > 0 and new.passages - new.dead <= _SMALL)
    old, new = (Mark(), new._replace(dead=0)) if afresh else (published, new)
    _write(folder, catalogue, old, new, afresh)
    # Releases before stories kept an index of whole documents, whose words a deletion would not reach.
    shutil.rmtree(folder / "documents", ignore_errors=True)
    if new != published:
        with catalogue.database.transaction():
            catalogue.set_mark("written", new)
            catalogue.set_mark("published", new)


def rebuild_aside(
    folder: Path, catalogue: Catalogue, lock: Callable[[], AbstractContextManager[None]]
) -> None:
    """Build the lexical indexes anew beside the old ones, which are searched until these take their place."""
    aside, built = folder / "rebuilding", catalogue.mark("published")
    shutil.rmtree(aside, ignore_errors=True)
    aside.mkdir()
    try:
        _write(aside, catalogue, Mark(), built, True)
        with lock():
            publish(folder, catalogue)
            now = catalogue.mark("published")._replace(dead=0)
            _write(aside, catalogue, built, now, False)
            for name in LEXICAL:
                lexical.move(aside / name, folder / name)
            with catalogue.database.transaction():
                catalogue.set_mark("written", now)
                catalogue.set_mark("published", now)
    finally:
        shutil.rmtree(aside, ignore_errors=True)


def compact_vocabulary(folder: Path, catalogue: Catalogue) -> None:
    """A fuzzy look-up walks each segment's words anew. Needs the index's lock."""
    if lexical.is_fragmented(folder / "vocabulary"):
        publish(folder, catalogue)
        rows = _spellings(catalogue, Mark(), catalogue.mark("published"))
        lexical.write(folder / "vocabulary", rows, [], afresh=True)


def _write(folder: Path, catalogue: Catalogue, old: Mark, new: Mark, afresh: bool) -> None:
    deaths = [] if afresh else catalogue.deaths(old.change, new.change)
    dead_passages = [id for _, first, count in deaths for id in range(first, first + count)]
    for name, rows, deleted in (
        ("passages", _passages(catalogue, old, new), dead_passages),
        ("stories", _stories(catalogue, old, new), dead_passages),
        ("positions", _positions(catalogue, old, new), [id for id, *_ in deaths]),
        ("vocabulary", _spellings(catalogue, old, new), []),
    ):
        lexical.write(folder / name, rows, deleted, afresh=afresh, positions=name == "positions")


def _spellings(catalogue: Catalogue, old: Mark, new: Mark) -> Iterator[lexical.Row]:
    return (lexical.Row(id, word) for id, word in catalogue.spellings(old.words, new.words))


def _passages(catalogue: Catalogue, old: Mark, new: Mark) -> Iterator[lexical.Row]:
    for entry in catalogue.entries(new, old.entries):
        details = detail_words(entry.about)
        for id, (folded, _) in enumerate(entry.folded, entry.first):
            yield _row(id, folded.split() + details, entry.about)


def _stories(catalogue: Catalogue, old: Mark, new: Mark) -> Iterator[lexical.Row]:
    for entry in catalogue.entries(new, old.entries):
        for passages in catalogue.stories(entry.id):
            yield _row(passages.start, entry.words(passages) + detail_words(entry.about), entry.about)


def _positions(catalogue: Catalogue, old: Mark, new: Mark) -> Iterator[lexical.Row]:
    for entry in catalogue.entries(new, old.entries):
        yield lexical.Row(
            entry.id, " ".join(tokens(" ".join([*entry.words(), entry.following]))), entry.about
        )


def _row(id: int, folded: list[str], about: Passage) -> lexical.Row:
    return lexical.Row(id, " ".join(map(_grams, folded)), about)


@lru_cache(maxsize=1 << 18)
def _grams(word: str) -> str:
    return " ".join(word_grams(word))
