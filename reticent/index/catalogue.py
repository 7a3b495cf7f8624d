"""The catalogue of an index: its documents, stories, passages and words, in SQLite.

An *entry* is one version of a document, or one section of a long one. It *dies* when the document changes or
is withdrawn, and is then no longer searched. Rows are only added, so an id never changes its meaning.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Literal, NamedTuple

from reticent.index.migrations import migrate
from reticent.index.sections import Section
from reticent.records.dates import date_range
from reticent.records.documents import Passage, Span, Story
from reticent.runtime.errors import ArchiveError
from reticent.store.database import IN_LIST, Database, listed
from reticent.text.letters import BLANK
from reticent.text.views import fold, name_key

REMEDY = "Run `reticent check` on the archive to rebuild its index."
FILE = "catalogue.sqlite"
LONGEST_WORD = 40
"""Longer words are OCR debris or unspaced sentences, and stay out of the vocabulary."""
_ROWS_A_QUERY = 2000
STORY_OF_PASSAGE = "(SELECT MAX(id) FROM stories WHERE stories.id <= passages.id)"
_PASSAGES = f"""SELECT passages.id, shift + opens, shift + closes, document, version, shift + start,
    shift + end, text, language, date, publication, NULLIF(IFNULL(headline, title), ''), passages.quality
    FROM passages JOIN entries ON entries.id = passages.entry
    JOIN stories ON stories.id = {STORY_OF_PASSAGE}"""


class Mark(NamedTuple):
    """How far an index has come: the store's latest change in it, and the number of ids of each kind."""

    change: int = 0
    token: bytes = b""
    """The store's token for that change."""
    entries: int = 0
    passages: int = 0
    words: int = 0
    dead: int = 0
    """The number of passages deleted from the lexical index since it was last built whole."""

    @property
    def alive(self) -> str:
        """The SQL condition for the entries that are searched."""
        return f"entries.id < {self.entries} AND (died IS NULL OR died > {self.change})"


class Analysis(NamedTuple):
    """What an index needs to know of a passage, beside its text."""

    span: Span
    quality: float
    folded: str
    """Its words in lower case and without accents or hyphenation, after any of `other_readings`."""
    repeated: int
    """How many of its first words are other readings, or are held by an earlier passage that overlaps it."""
    story: Story


class Entry(NamedTuple):
    """What the lexical indexes need of an entry."""

    id: int
    first: int
    """The id of its first passage."""
    about: Passage
    """The document's details, as a passage without text."""
    folded: list[tuple[str, int]]
    """Each passage's `folded` and `repeated`."""
    following: str
    """The first words of the next section, folded."""

    def words(self, passages: range | None = None) -> list[str]:
        """Return all of its words, or those of the passages with these ids."""
        start, stop = (passages.start - self.first, passages.stop - self.first) if passages else (0, None)
        return _words(self.folded[start:stop])


class Catalogue:
    """Reads and writes the catalogue in an index's folder. Writing needs the index's lock."""

    def __init__(self, folder: Path) -> None:
        self.database = Database(folder / FILE, REMEDY)
        migrate(self.database)

    def mark(self, name: Literal["written", "published"]) -> Mark:
        """Return how far the catalogue is `written`, or how far the lexical indexes have `published` it."""
        if not (row := self.database.row("SELECT * FROM marks WHERE name = ?", name)):
            raise ArchiveError(f"{self.database.path} is damaged. {REMEDY}")
        return Mark(*row[1:])

    def is_whole(self) -> bool:
        """Say whether the file is sound, and holds every row that it has given an id."""
        mark = self.mark("written")
        expected = {
            "SELECT COUNT(*) FROM entries": mark.entries,
            "SELECT COUNT(*) FROM passages": mark.passages,
            "SELECT TOTAL(size) FROM stories": mark.passages,
            "SELECT COUNT(*) FROM words": mark.words,
            "SELECT COUNT(*) FROM spellings": mark.words,
        }
        return (
            all(self.database.value(sql) == n for sql, n in expected.items()) and not self.database.faults()
        )

    def set_published(self, mark: Mark) -> None:
        """Note that the lexical indexes now hold all that is written here."""
        with self.database.transaction():
            self._set_mark("written", mark)
            self._set_mark("published", mark)

    def write(
        self,
        change: int,
        token: bytes,
        gone: Iterable[str],
        new: Iterable[tuple[Section, list[Analysis] | str]],
        kept: Mapping[int, Section],
    ) -> None:
        """Follow the store up to `change`, in one transaction.

        The entries of the documents that are `gone` die, and the `new` sections get entries. The entries that
        are `kept` are unchanged sections of a long document, and only move to their new offsets.
        """
        with self.database.transaction():
            mark = self.mark("written")
            entries, passages, dead = mark.entries, mark.passages, mark.dead
            words: Counter[str] = Counter()
            kill = f"""UPDATE entries SET died = ? WHERE document {IN_LIST} AND died IS NULL
                AND id NOT {IN_LIST} RETURNING first, count"""
            self.database.run_many(
                "UPDATE entries SET version = ?, shift = ? WHERE id = ?",
                ((section.document.version, section.start, id) for id, section in kept.items()),
            )
            for first, count in self.database.rows(kill, change, listed(gone), listed(kept)):
                words.subtract(_words(self._folded(first, count)))
                dead += max(count, 1)
            for section, analysed in new:
                analyses, failure = ([], analysed) if isinstance(analysed, str) else (analysed, None)
                self._enter(entries, passages, section, analyses, failure)
                words.update(_words((analysis.folded, analysis.repeated) for analysis in analyses))
                entries, passages = entries + 1, passages + len(analyses)
            spellings = self._count(words, mark.words)
            self._set_mark("written", Mark(change, token, entries, passages, spellings, dead))

    def sections_of(self, document: str) -> dict[bytes, list[int]]:
        """Return the ids of the live entries of a long document, by the digest of their section."""
        found: dict[bytes, list[int]] = {}
        sql = """SELECT digest, id FROM entries WHERE document = ? AND digest IS NOT NULL
            AND died IS NULL AND failure IS NULL ORDER BY shift DESC"""
        for digest, id in self.database.rows(sql, document):
            found.setdefault(digest, []).append(id)
        return found

    def failures(self) -> dict[str, str]:
        """Return the error for each document that could not be indexed."""
        sql = "SELECT document, failure FROM entries WHERE failure IS NOT NULL AND died IS NULL"
        return dict(self.database.rows(sql))

    def publication(self, name: str) -> str:
        """Return a publication's name as it was first written. Letter case and Unicode forms do not count."""
        return self.database.value("SELECT name FROM publications WHERE key = ?", name_key(name)) or name

    def erase(self, documents: Sequence[str], followed: Sequence[str]) -> list[int]:
        """Blank all that is held of those documents, and return the ids of the blanked passages.

        The index has `followed` some of them since their words were erased, and their live entries stay.
        The live entries of the others die when it follows them, which it must before it is searched.
        """
        run, values = self.database.run, (listed(documents), listed(followed))
        theirs = f"document {IN_LIST} AND (died IS NOT NULL OR document NOT {IN_LIST})"
        with self.database.transaction():
            rows = self.database.rows(f"SELECT first, count, died FROM entries WHERE {theirs}", *values)
            words: Counter[str] = Counter()
            for first, count, died in rows:
                words.subtract(_words(self._folded(first, count)) if died is None else ())
            self._count(words, self.mark("written").words)
            blank = "UPDATE passages SET text = '', folded = '' WHERE id >= ?1 AND id < ?1 + ?2"
            self.database.run_many(blank, (row[:2] for row in rows))
            entries = f"SELECT id FROM entries WHERE {theirs}"
            run(f"UPDATE stories SET headline = NULL WHERE entry IN ({entries})", *values)
            details = "title", "publication", "date", "first_day", "last_day", "language", "digest", "failure"
            unset = ", ".join(f"{name} = NULL" for name in details)
            run(f"UPDATE entries SET {unset}, following = '' WHERE {theirs}", *values)
            run("DELETE FROM publications WHERE NOT EXISTS (SELECT 1 FROM entries WHERE publication = name)")
            # A word that no document holds any more keeps its id, so that open indexes stay true.
            gone = f"SELECT word FROM words WHERE count <= 0 AND word NOT LIKE '{BLANK}%'"
            blanks = self.database.rows(
                f"UPDATE spellings SET word = '{BLANK}' || id WHERE word IN ({gone}) RETURNING word"
            )
            run(f"DELETE FROM words WHERE word IN ({gone})")
            self.database.run_many("INSERT INTO words VALUES (?, 0)", map(tuple, blanks))
        return [id for first, count, _ in rows for id in range(first, first + count)]

    def passages(self, ids: Iterable[int]) -> list[Passage]:
        wanted = list(map(int, ids))
        found = self._passages(f"passages.id {IN_LIST}", listed(wanted))
        return [found[id] for id in wanted]

    def folded(self, ids: Sequence[int]) -> list[str]:
        """Return the folded text of each of those passages."""
        found = dict(self.database.rows(f"SELECT id, folded FROM passages WHERE id {IN_LIST}", listed(ids)))
        return [found[id] for id in ids]

    def walk(self, mark: Mark, start: int = 0, end: int | None = None) -> Iterator[tuple[int, Passage]]:
        """Yield the id and the passage of each one in that range of ids that is alive at `mark`."""
        end = mark.passages if end is None else end
        for first in range(start, end, _ROWS_A_QUERY):
            condition = f"passages.id >= ? AND passages.id < ? AND {mark.alive} ORDER BY passages.id"
            yield from self._passages(condition, first, min(first + _ROWS_A_QUERY, end)).items()

    def grouped_texts(self, start: int, end: int, size: int) -> list[str | None]:
        """Return, for each id, the text of the `size` or fewer passages of its entry that share a vector."""
        sql = """SELECT passages.id, first, count FROM passages JOIN entries ON entries.id = entry
            WHERE passages.id >= ? AND passages.id < ? AND died IS NULL"""
        near = "SELECT id, text FROM passages WHERE id >= ? AND id < ?"
        texts = dict(self.database.rows(near, start - size, end + size))
        found = {}
        for id, first, count in self.database.rows(sql, start, end):
            step = math.ceil(count / math.ceil(count / size))
            begin = id - (id - first) % step
            found[id] = " ".join(texts[one] for one in range(begin, min(begin + step, first + count)))
        return [found.get(id) for id in range(start, end)]

    def entries(self, mark: Mark, start: int = 0) -> Iterator[Entry]:
        """Yield the entries from id `start` that are alive at `mark`."""
        sql = f"""SELECT id, first, count, following, document, version, 0, 0, '', language, date,
            publication, title FROM entries WHERE id >= ? AND id < ? AND {mark.alive}"""
        for page in range(start, mark.entries, _ROWS_A_QUERY):
            for id, first, count, following, *about in self.database.rows(sql, page, page + _ROWS_A_QUERY):
                yield Entry(id, first, Passage(*about), self._folded(first, count), following)

    def stories(self, entry: int) -> list[range]:
        """Return the passage ids of each story of an entry."""
        rows = self.database.rows("SELECT id, size FROM stories WHERE entry = ? ORDER BY id", entry)
        return [range(id, id + size) for id, size in rows]

    def deaths(self, after: int, until: int) -> list[tuple[int, int, int]]:
        """List each entry that died between those changes: its id, first passage and number of passages."""
        sql = "SELECT id, first, count FROM entries WHERE died > ? AND died <= ?"
        return self.database.rows(sql, after, until)

    def spellings(self, start: int, end: int) -> Iterator[tuple[int, str]]:
        """Yield the words of the vocabulary that have ids in that range, each after its id."""
        sql = "SELECT id, word FROM spellings WHERE id >= ? AND id < ?"
        for first in range(start, end, _ROWS_A_QUERY):
            yield from self.database.rows(sql, first, min(first + _ROWS_A_QUERY, end))

    def word_frequency(self, word: str) -> int:
        return self.database.value("SELECT count FROM words WHERE word = ?", word) or 0

    def known_words(self, words: Iterable[str], beginning: str) -> dict[str, int]:
        """Give the frequencies of those words that some document holds, and of all with that beginning."""
        sql = f"""SELECT word, count FROM words WHERE word {IN_LIST} AND count > 0
            UNION SELECT word, count FROM words WHERE word > ? AND word < ? AND count > 0"""
        return dict(self.database.rows(sql, listed(words), beginning, beginning and beginning + "\U0010ffff"))

    def word_frequencies(self, ids: Iterable[int]) -> list[tuple[str, int]]:
        """List the words of those ids that a document still holds, with frequencies, commonest first."""
        sql = f"""SELECT word, count FROM spellings JOIN words USING (word)
            WHERE spellings.id {IN_LIST} AND count > 0 ORDER BY count DESC, word"""
        return self.database.rows(sql, listed(ids))

    def _set_mark(self, name: str, mark: Mark) -> None:
        self.database.run("INSERT OR REPLACE INTO marks VALUES (?, ?, ?, ?, ?, ?, ?)", name, *mark)

    def _passages(self, condition: str, *values: object) -> dict[int, Passage]:
        rows = self.database.rows(f"{_PASSAGES} WHERE {condition}", *values)
        return {row[0]: replace(Passage(*row[3:]), story=Span(*row[1:3])) for row in rows}

    def _folded(self, first: int, count: int) -> list[tuple[str, int]]:
        sql = "SELECT folded, repeated FROM passages WHERE id >= ? AND id < ? ORDER BY id"
        return self.database.rows(sql, first, first + count)

    def _enter(
        self, entry: int, first: int, section: Section, analyses: Sequence[Analysis], failure: str | None
    ) -> None:
        """Write one entry with its passages and stories."""
        document, publication = section.document, section.document.publication
        if publication:
            sql = "INSERT OR IGNORE INTO publications VALUES (?, ?)"
            self.database.run(sql, name_key(publication), publication)
            publication = self.publication(publication)
        self.database.run(
            "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, ?, ?, ?, ?)",
            *(entry, document.id, document.version, document.language, document.date, publication),
            *(document.title, *(date_range(document.date) if document.date else (None, None))),
            *(first, len(analyses), sum(analysis.quality for analysis in analyses)),
            *(section.start, section.digest, fold(section.following).rpartition(" ")[0], failure),
        )
        self.database.run_many(
            "INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (
                (id, entry, start, end, quality, document.text[start:end], folded, repeated)
                for id, ((start, end), quality, folded, repeated, _) in enumerate(analyses, first)
            ),
        )
        for story, members in groupby(analyses, lambda analysis: analysis.story):
            size = len(list(members))
            self.database.run("INSERT INTO stories VALUES (?, ?, ?, ?, ?, ?)", first, entry, size, *story)
            first += size

    def _count(self, words: Counter[str], next_id: int) -> int:
        """Add to each word's count, and give new words their ids. Returns the next free id."""
        ordered = sorted(word for word, count in words.items() if count and len(word) <= LONGEST_WORD)
        unknown = "SELECT value FROM json_each(?) WHERE NOT EXISTS (SELECT 1 FROM words WHERE word = value)"
        new = self.database.column(unknown, listed(ordered))
        self.database.run_many("INSERT INTO spellings VALUES (?, ?)", enumerate(new, next_id))
        self.database.run_many(
            "INSERT INTO words VALUES (?1, ?2) ON CONFLICT DO UPDATE SET count = count + ?2",
            ((word, words[word]) for word in ordered),
        )
        return next_id + len(new)


def _words(passages: Iterable[tuple[str, int]]) -> list[str]:
    return [word for folded, repeated in passages for word in folded.split()[repeated:]]
