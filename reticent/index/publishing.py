"""Writes to the lexical indexes what the catalogue has and they lack. All of this needs the index's lock."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from reticent.index import lexical
from reticent.index.catalogue import Catalogue, Mark
from reticent.index.other_readings import other_readings, without_markers
from reticent.records.documents import Passage
from reticent.text.terms import detail_words, word_grams
from reticent.text.views import tokens

LEXICAL = "passages", "stories", "positions", "vocabulary"
"""The folders of an index's lexical indexes."""
SMALL = 2000
"""An index of up to this many passages is rebuilt after every deletion, which takes under a second."""


def publish(folder: Path, catalogue: Catalogue, *, afresh: bool = False) -> None:
    """Bring the lexical indexes up to the catalogue's `written` mark. With `afresh`, build them anew."""
    published, new = catalogue.mark("published"), catalogue.mark("written")
    # A new catalogue may stand where one was lost, beside lexical indexes in which ids meant something else.
    afresh = afresh or published.change == 0 < new.change
    afresh = afresh or (new.dead > 0 and new.passages - new.dead <= SMALL)
    old, new = (Mark(), new._replace(dead=0)) if afresh else (published, new)
    write_changes(folder, catalogue, old, new, afresh=afresh)
    if new != published:
        catalogue.set_published(new)


def compact_vocabulary(folder: Path, catalogue: Catalogue) -> None:
    """Rewrite the vocabulary if it lies in many segments, since a fuzzy look-up walks each of them."""
    if lexical.is_fragmented(folder / "vocabulary"):
        publish(folder, catalogue)
        rows = _spellings(catalogue, Mark(), catalogue.mark("published"))
        lexical.write(folder / "vocabulary", rows, [], afresh=True)


def write_changes(folder: Path, catalogue: Catalogue, old: Mark, new: Mark, *, afresh: bool = False) -> None:
    """Bring the lexical indexes in a folder from one mark to another."""
    deaths = [] if afresh else catalogue.deaths(old.change, new.change)
    passages = [id for _, first, count in deaths for id in range(first, first + count)]
    deleted = {"passages": passages, "stories": passages, "positions": [id for id, *_ in deaths]}
    for name in LEXICAL:
        rows = rows_of(name, catalogue, old, new)
        lexical.write(folder / name, rows, deleted.get(name, []), afresh=afresh)


def rows_of(name: str, catalogue: Catalogue, old: Mark, new: Mark) -> Iterator[lexical.Row]:
    """Yield the rows that the lexical index of that name gains between two marks."""
    sources = {"passages": _passages, "stories": _stories, "positions": _positions, "vocabulary": _spellings}
    return sources[name](catalogue, old, new)


def _spellings(catalogue: Catalogue, old: Mark, new: Mark) -> Iterator[lexical.Row]:
    return (lexical.Row(id, word) for id, word in catalogue.spellings(old.words, new.words))


def _passages(catalogue: Catalogue, old: Mark, new: Mark) -> Iterator[lexical.Row]:
    for entry in catalogue.entries(new, old.entries):
        details = detail_words(entry.about)
        for id, (folded, _) in enumerate(entry.folded, entry.first):
            yield _row(id, without_markers(folded).split() + details, entry.about)


def _stories(catalogue: Catalogue, old: Mark, new: Mark) -> Iterator[lexical.Row]:
    for entry in catalogue.entries(new, old.entries):
        for passages in catalogue.stories(entry.id):
            texts = (entry.folded[id - entry.first][0] for id in passages)
            others = [token for folded in texts for _, token in other_readings(folded)]
            yield _row(
                passages.start, entry.words(passages) + others + detail_words(entry.about), entry.about
            )


def _positions(catalogue: Catalogue, old: Mark, new: Mark) -> Iterator[lexical.Row]:
    for entry in catalogue.entries(new, old.entries):
        terms, others = list[str](), list[tuple[int, str]]()
        for folded, repeated in [*entry.folded, (entry.following, 0)]:
            terms += tokens(" ".join(folded.split()[repeated:]))
            others += other_readings(folded, len(terms))
        yield lexical.Row(entry.id, " ".join(terms), entry.about, others)


def _row(id: int, folded: list[str], about: Passage) -> lexical.Row:
    return lexical.Row(id, " ".join(map(_grams, folded)), about)


@lru_cache(maxsize=1 << 18)
def _grams(word: str) -> str:
    return " ".join(word_grams(word))
