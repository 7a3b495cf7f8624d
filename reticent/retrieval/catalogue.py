"""An index's passages and words, in SQLite. Rows are only added, so an id never changes its meaning."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from reticent.core.dates import date_range
from reticent.core.documents import Document, Passage, Span
from reticent.store.database import IN_LIST, Database, listed

REMEDY = "Run `reticent check` on the archive to rebuild its index."
FILE = "catalogue.sqlite"
_PAGE = 2000
_SCHEMA = """
    CREATE TABLE marks (name TEXT PRIMARY KEY, change, token, entries, passages, words, dead);
    INSERT INTO marks VALUES ('written', 0, x'', 0, 0, 0, 0), ('published', 0, x'', 0, 0, 0, 0);

    -- An entry is one version of a document. It dies at the change that replaces or withdraws it.
    CREATE TABLE entries (
        id INTEGER PRIMARY KEY, document TEXT, version, language, date, publication, title,
        first_day, last_day, first, count, quality, died
    );
    CREATE INDEX entries_by_document ON entries (document);
    CREATE INDEX entries_by_death ON entries (died) WHERE died IS NOT NULL;
    CREATE TABLE passages (id INTEGER PRIMARY KEY, entry, start, end, quality, text);
    CREATE TABLE words (word TEXT PRIMARY KEY, count) WITHOUT ROWID;
    CREATE TABLE spellings (id INTEGER PRIMARY KEY, word TEXT);
    CREATE TABLE vectors (end INTEGER PRIMARY KEY, start, dimensions, checksum);
    CREATE TABLE blocks (end INTEGER PRIMARY KEY, start, checksum)
"""
_PASSAGES = """SELECT passages.id, entry, document, version, start, end, text, language, date, publication,
    title, passages.quality FROM passages JOIN entries ON entries.id = entry"""


class Mark(NamedTuple):
    """How far an index has come: the store's change, and the ids given out by then, which count from 0."""

    change: int = 0
    token: bytes = b""
    entries: int = 0
    passages: int = 0
    words: int = 0
    dead: int = 0
    """Passages deleted from the lexical index since it was last built whole."""

    @property
    def alive(self) -> str:
        """The SQL condition for the entries that are searched."""
        return f"entries.id < {self.entries} AND (died IS NULL OR died > {self.change})"


@dataclass(frozen=True, slots=True)
class Analysis:
    """What an index needs to know of a document beside its text."""

    spans: Sequence[Span]
    qualities: Sequence[float]


class Listed(NamedTuple):
    id: int
    entry: int
    passage: Passage


class Catalogue:
    def __init__(self, folder: Path) -> None:
        self.database = Database(folder / FILE, REMEDY)
        self.database.migrate([("catalogue", _SCHEMA)])

    def mark(self, name: Literal["written", "published"]) -> Mark:
        """What is written here becomes published once the lexical indexes hold it too."""
        return Mark(*self.database.rows("SELECT * FROM marks WHERE name = ?", name)[0][1:])

    def set_mark(self, name: Literal["written", "published"], mark: Mark) -> None:
        self.database.run("INSERT OR REPLACE INTO marks VALUES (?, ?, ?, ?, ?, ?, ?)", name, *mark)

    def living(self, documents: Iterable[str]) -> list[tuple[str, int]]:
        """The version that is written for each of these documents."""
        sql = f"SELECT document, version FROM entries WHERE document {IN_LIST} AND died IS NULL"
        return [(row[0], row[1]) for row in self.database.rows(sql, listed(documents))]

    def write(
        self,
        change: int,
        token: bytes,
        gone: Iterable[str],
        new: Iterable[tuple[Document, Analysis]],
        words: Counter[str],
    ) -> None:
        """Follow the store up to `change`. `words` is what each word's count gains or loses."""
        with self.database.transaction():
            mark = self.mark("written")
            dying = self.database.rows(
                f"UPDATE entries SET died = ? WHERE document {IN_LIST} AND died IS NULL RETURNING count",
                *(change, listed(gone)),
            )
            entries, passages = mark.entries, mark.passages
            for document, analysis in new:
                self._enter(entries, passages, document, analysis)
                entries, passages = entries + 1, passages + len(analysis.spans)
            dead = mark.dead + sum(max(row[0], 1) for row in dying)
            self.set_mark(
                "written", Mark(change, token, entries, passages, self._count(words, mark.words), dead)
            )

    def passages(self, ids: Iterable[int]) -> list[Passage]:
        wanted = list(map(int, ids))
        found = {row.id: row.passage for row in self._listed(f"passages.id {IN_LIST}", listed(wanted))}
        return [found[id] for id in wanted]

    def walk(self, mark: Mark, start: int = 0, end: int | None = None) -> Iterator[Listed]:
        """The passages with ids in that range that are alive at `mark`."""
        end = mark.passages if end is None else end
        for first in range(start, end, _PAGE):
            condition = f"passages.id >= ? AND passages.id < ? AND {mark.alive} ORDER BY passages.id"
            yield from self._listed(condition, first, min(first + _PAGE, end))

    def entries(self, mark: Mark, start: int = 0) -> Iterator[tuple[int, str, int]]:
        """The id, document and version of each entry from `start` that is alive at `mark`."""
        sql = f"SELECT id, document, version FROM entries WHERE id >= ? AND id < ? AND {mark.alive}"
        for first in range(start, mark.entries, _PAGE):
            yield from ((row[0], row[1], row[2]) for row in self.database.rows(sql, first, first + _PAGE))

    def deaths(self, after: int, until: int) -> list[tuple[int, int, int]]:
        """The id, first passage and number of passages of each entry that died between those changes."""
        rows = self.database.rows(
            "SELECT id, first, count FROM entries WHERE died > ? AND died <= ?", after, until
        )
        return [(row[0], row[1], row[2]) for row in rows]

    def spellings(self, start: int, end: int) -> Iterator[tuple[int, str]]:
        sql = "SELECT id, word FROM spellings WHERE id >= ? AND id < ?"
        for first in range(start, end, _PAGE):
            yield from ((row[0], row[1]) for row in self.database.rows(sql, first, min(first + _PAGE, end)))

    def word_frequency(self, word: str) -> int:
        return self.database.value("SELECT count FROM words WHERE word = ?", word) or 0

    def word_frequencies(self, ids: Iterable[int]) -> list[tuple[str, int]]:
        """Commonest first, without the words that no searched document holds any more."""
        sql = f"""SELECT word, count FROM spellings JOIN words USING (word)
            WHERE spellings.id {IN_LIST} AND count > 0 ORDER BY count DESC, word"""
        return [(row[0], row[1]) for row in self.database.rows(sql, listed(ids))]

    def _listed(self, condition: str, *values: object) -> list[Listed]:
        rows = self.database.rows(f"{_PASSAGES} WHERE {condition}", *values)
        return [Listed(row[0], row[1], Passage(*row[2:])) for row in rows]

    def _enter(self, entry: int, first: int, document: Document, analysis: Analysis) -> None:
        self.database.run(
            "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)",
            *(entry, document.id, document.version),
            *(document.language, document.date, document.publication, document.title),
            *(date_range(document.date) if document.date else (None, None)),
            *(first, len(analysis.spans), sum(analysis.qualities)),
        )
        self.database.run_many(
            "INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?)",
            (
                (id, entry, start, end, quality, document.text[start:end])
                for id, ((start, end), quality) in enumerate(
                    zip(analysis.spans, analysis.qualities, strict=True), first
                )
            ),
        )

    def _count(self, words: Counter[str], next_id: int) -> int:
        ordered = sorted(words)
        known = {
            row[0]
            for row in self.database.rows(f"SELECT word FROM words WHERE word {IN_LIST}", listed(ordered))
        }
        ids = {word: id for id, word in enumerate((word for word in ordered if word not in known), next_id)}
        self.database.run_many(
            "INSERT INTO spellings VALUES (?, ?)", ((id, word) for word, id in ids.items())
        )
        self.database.run_many(
            "INSERT INTO words VALUES (?1, ?2) ON CONFLICT DO UPDATE SET count = count + ?2",
            ((word, words[word]) for word in ordered),
        )
        return next_id + len(ids)
