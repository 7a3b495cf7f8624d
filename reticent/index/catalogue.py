"""An index's passages and words, in SQLite. Rows are only added, so an id never changes its meaning."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Literal, NamedTuple
from unicodedata import normalize

from reticent.index.sections import Section
from reticent.records.dates import date_range
from reticent.records.documents import Passage, Span, Story
from reticent.runtime.errors import ArchiveError
from reticent.store.database import IN_LIST, Database, listed
from reticent.text.letters import BLANK
from reticent.text.quality import quality
from reticent.text.views import fold, modernised

REMEDY = "Run `reticent check` on the archive to rebuild its index."
FILE = "catalogue.sqlite"
LONGEST_WORD = 40
"""Longer ones are OCR debris or unspaced sentences, and stay out of the vocabulary."""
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
    CREATE TABLE passages (id INTEGER PRIMARY KEY, entry, start, end, quality, text, folded, repeated);
    CREATE TABLE words (word TEXT PRIMARY KEY, count) WITHOUT ROWID;
    CREATE TABLE spellings (id INTEGER PRIMARY KEY, word TEXT);
    CREATE TABLE vectors (end INTEGER PRIMARY KEY, start, dimensions, checksum);
    CREATE TABLE blocks (end INTEGER PRIMARY KEY, start, checksum)
"""
_ESTIMATE_ANEW = """
    UPDATE passages SET quality = estimated_quality(text, (SELECT language FROM entries WHERE id = entry));
    UPDATE entries SET quality = (SELECT TOTAL(quality) FROM passages
        WHERE id BETWEEN first AND first + count - 1)
"""
# With nothing published, the lexical indexes are built anew from these rows. The vectors stay.
_FOLD_ANEW = """
    UPDATE passages SET folded = modernised(folded) WHERE folded != modernised(folded);
    CREATE TEMP TABLE merged AS SELECT modernised(word) AS word, SUM(count) AS count FROM words GROUP BY 1;
    DELETE FROM words;
    DELETE FROM spellings;
    INSERT INTO words SELECT word, count FROM merged;
    INSERT INTO spellings SELECT rowid - 1, word FROM merged;
    DROP TABLE merged;
    UPDATE marks SET words = (SELECT COUNT(*) FROM words) WHERE name = 'written';
    REPLACE INTO marks VALUES ('published', 0, x'', 0, 0, 0, 0);
    CREATE INDEX entries_by_issue ON entries (publication, date)
"""
# A long document has an entry for each section. Its passages count from its `shift`.
_SECTIONS = """
    ALTER TABLE entries ADD COLUMN shift DEFAULT 0;
    ALTER TABLE entries ADD COLUMN digest;
    ALTER TABLE entries ADD COLUMN following DEFAULT '';
    ALTER TABLE entries ADD COLUMN failure;
    CREATE INDEX sections ON entries (document, shift) WHERE digest IS NOT NULL;
    CREATE INDEX failures ON entries (document) WHERE failure IS NOT NULL;
    CREATE TABLE publications (key TEXT PRIMARY KEY, name TEXT);
    INSERT OR IGNORE INTO publications SELECT name_key(publication), publication FROM entries
        WHERE publication IS NOT NULL ORDER BY id;
    REPLACE INTO marks SELECT 'published', 0, x'', 0, 0, 0, 0 FROM entries
        WHERE publication NOT IN (SELECT name FROM publications) AND publication IS NOT NULL LIMIT 1;
    UPDATE entries SET publication = (SELECT name FROM publications WHERE key = name_key(publication))
        WHERE publication NOT IN (SELECT name FROM publications)
"""
# A story has the id of its first passage. In an older index each entry counts as one story.
_STORIES = """
    CREATE TABLE stories (id INTEGER PRIMARY KEY, entry, size, opens, closes, headline);
    CREATE INDEX stories_by_entry ON stories (entry);
    INSERT INTO stories SELECT first, entries.id, count, 0, end, NULL
        FROM entries JOIN passages ON passages.id = first + count - 1 WHERE count > 0;
    REPLACE INTO marks VALUES ('published', 0, x'', 0, 0, 0, 0)
"""
_MIGRATIONS = (
    ("catalogue", _SCHEMA),
    ("quality by word lists", _ESTIMATE_ANEW),
    ("letter variants", _FOLD_ANEW),
    ("sections and publications", _SECTIONS),
    ("stories", _STORIES),
)
STORY_OF_PASSAGE = "(SELECT MAX(id) FROM stories WHERE stories.id <= passages.id)"
_PASSAGES = f"""SELECT passages.id, shift + opens, shift + closes, document, version, shift + start,
    shift + end, text, language, date, publication, NULLIF(IFNULL(headline, title), ''), passages.quality
    FROM passages JOIN entries ON entries.id = passages.entry
    JOIN stories ON stories.id = {STORY_OF_PASSAGE}"""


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


class Analysis(NamedTuple):
    """What an index needs to know of a passage beside its text."""

    span: Span
    quality: float
    folded: str
    repeated: int
    """Where passages overlap: how many of its first words an earlier one holds."""
    story: Story


class Entry(NamedTuple):
    id: int
    first: int
    """The id of its first passage."""
    about: Passage
    """The document's details, without text."""
    folded: list[tuple[str, int]]
    """Each passage's `folded` and `repeated`."""
    following: str
    """The first words of the next section, folded."""

    def words(self, passages: range | None = None) -> list[str]:
        """All of its words, or those of the passages with these ids."""
        start, stop = (passages.start - self.first, passages.stop - self.first) if passages else (0, None)
        return _words(self.folded[start:stop])


class Listed(NamedTuple):
    id: int
    passage: Passage


class Catalogue:
    def __init__(self, folder: Path) -> None:
        self.database = Database(folder / FILE, REMEDY)
        self.database.define("estimated_quality", quality)
        self.database.define("modernised", lambda folded: " ".join(map(modernised, folded.split())))
        self.database.define("name_key", lambda name: name and _name_key(name))
        self.database.migrate(_MIGRATIONS)

    def mark(self, name: Literal["written", "published"]) -> Mark:
        """What is written here becomes published once the lexical indexes hold it too."""
        if not (row := self.database.row("SELECT * FROM marks WHERE name = ?", name)):
            raise ArchiveError(f"{self.database.path} is damaged. {REMEDY}")
        return Mark(*row[1:])

    def is_whole(self) -> bool:
        """Whether the file is sound, and holds every row that it has given an id."""
        mark = self.mark("written")
        rows = {
            "entries": mark.entries,
            "passages": mark.passages,
            "words": mark.words,
            "spellings": mark.words,
        }
        in_stories = self.database.value("SELECT TOTAL(size) FROM stories") == mark.passages
        return (
            in_stories
            and not self.database.faults()
            and all(
                self.database.value(f"SELECT COUNT(*) FROM {table}") == count for table, count in rows.items()
            )
        )

    def set_mark(self, name: Literal["written", "published"], mark: Mark) -> None:
        self.database.run("INSERT OR REPLACE INTO marks VALUES (?, ?, ?, ?, ?, ?, ?)", name, *mark)

    def write(
        self,
        change: int,
        token: bytes,
        gone: Iterable[str],
        new: Iterable[tuple[Section, list[Analysis] | str]],
        kept: Mapping[int, Section],
    ) -> None:
        """Follow the store up to `change`. The entries that are `kept` only move to their new places."""
        with self.database.transaction():
            mark = self.mark("written")
            entries, passages, dead = mark.entries, mark.passages, mark.dead
            words: Counter[str] = Counter()
            kill = (
                f"UPDATE entries SET died = ? WHERE document {IN_LIST} AND died IS NULL AND id NOT {IN_LIST}"
            )
            self.database.run_many(
                "UPDATE entries SET version = ?, shift = ? WHERE id = ?",
                ((section.document.version, section.start, id) for id, section in kept.items()),
            )
            killed = self.database.rows(f"{kill} RETURNING first, count", change, listed(gone), listed(kept))
            for first, count in killed:
                words.subtract(_words(self._folded(first, count)))
                dead += max(count, 1)
            for section, analysed in new:
                analyses, failure = ([], analysed) if isinstance(analysed, str) else (analysed, None)
                self._enter(entries, passages, section, analyses, failure)
                words.update(_words((analysis.folded, analysis.repeated) for analysis in analyses))
                entries, passages = entries + 1, passages + len(analyses)
            spellings = self._count(words, mark.words)
            self.set_mark("written", Mark(change, token, entries, passages, spellings, dead))

    def sections_of(self, document: str) -> dict[bytes, list[int]]:
        """The entries of its sections, by their digest."""
        found: dict[bytes, list[int]] = {}
        sql = """SELECT digest, id FROM entries WHERE document = ? AND digest IS NOT NULL
            AND died IS NULL AND failure IS NULL ORDER BY shift DESC"""
        for digest, id in self.database.rows(sql, document):
            found.setdefault(digest, []).append(id)
        return found

    def failures(self) -> dict[str, str]:
        """Why documents could not be indexed."""
        sql = "SELECT document, failure FROM entries WHERE failure IS NOT NULL AND died IS NULL"
        return {row[0]: row[1] for row in self.database.rows(sql)}

    def publication(self, name: str) -> str:
        """As it was first written. Letter case and Unicode's forms make no other publication."""
        return self.database.value("SELECT name FROM publications WHERE key = ?", _name_key(name)) or name

    def erase(self, documents: Sequence[str], followed: Sequence[str]) -> list[range]:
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
            run(
                f"UPDATE stories SET headline = NULL WHERE entry IN (SELECT id FROM entries WHERE {theirs})",
                *values,
            )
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
        return [range(first, first + count) for first, count, _ in rows if count]

    def passages(self, ids: Iterable[int]) -> list[Passage]:
        wanted = list(map(int, ids))
        found = {row.id: row.passage for row in self._listed(f"passages.id {IN_LIST}", listed(wanted))}
        return [found[id] for id in wanted]

    def folded(self, ids: Sequence[int]) -> list[str]:
        rows = self.database.rows(f"SELECT id, folded FROM passages WHERE id {IN_LIST}", listed(ids))
        found = {row[0]: row[1] for row in rows}
        return [found[id] for id in ids]

    def walk(self, mark: Mark, start: int = 0, end: int | None = None) -> Iterator[Listed]:
        """The passages with ids in that range that are alive at `mark`."""
        end = mark.passages if end is None else end
        for first in range(start, end, _PAGE):
            condition = f"passages.id >= ? AND passages.id < ? AND {mark.alive} ORDER BY passages.id"
            yield from self._listed(condition, first, min(first + _PAGE, end))

    def grouped_texts(self, start: int, end: int, size: int) -> list[str | None]:
        """For each id, the text of the `size` or fewer passages of its entry that share a vector."""
        sql = """SELECT passages.id, first, count FROM passages JOIN entries ON entries.id = entry
            WHERE passages.id >= ? AND passages.id < ? AND died IS NULL"""
        near = "SELECT id, text FROM passages WHERE id >= ? AND id < ?"
        texts = {row[0]: row[1] for row in self.database.rows(near, start - size, end + size)}
        found = {}
        for id, first, count in self.database.rows(sql, start, end):
            step = math.ceil(count / math.ceil(count / size))
            begin = id - (id - first) % step
            found[id] = " ".join(texts[one] for one in range(begin, min(begin + step, first + count)))
        return [found.get(id) for id in range(start, end)]

    def entries(self, mark: Mark, start: int = 0) -> Iterator[Entry]:
        """The entries from id `start` that are alive at `mark`."""
        sql = f"""SELECT id, first, count, following, document, version, 0, 0, '', language, date,
            publication, title FROM entries WHERE id >= ? AND id < ? AND {mark.alive}"""
        for page in range(start, mark.entries, _PAGE):
            for id, first, count, following, *about in self.database.rows(sql, page, page + _PAGE):
                yield Entry(id, first, Passage(*about), self._folded(first, count), following)

    def stories(self, entry: int) -> list[range]:
        """The passage ids of each story of an entry."""
        rows = self.database.rows("SELECT id, size FROM stories WHERE entry = ? ORDER BY id", entry)
        return [range(id, id + size) for id, size in rows]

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

    def known_words(self, words: Iterable[str], beginning: str) -> dict[str, int]:
        """The frequencies of those that some document holds, and of all that begin so."""
        sql = f"""SELECT word, count FROM words WHERE word {IN_LIST} AND count > 0
            UNION SELECT word, count FROM words WHERE word > ? AND word < ? AND count > 0"""
        rows = self.database.rows(sql, listed(words), beginning, beginning and beginning + "\U0010ffff")
        return {row[0]: row[1] for row in rows}

    def word_frequencies(self, ids: Iterable[int]) -> list[tuple[str, int]]:
        """Commonest first, without the words that no searched document holds any more."""
        sql = f"""SELECT word, count FROM spellings JOIN words USING (word)
            WHERE spellings.id {IN_LIST} AND count > 0 ORDER BY count DESC, word"""
        return [(row[0], row[1]) for row in self.database.rows(sql, listed(ids))]

    def _listed(self, condition: str, *values: object) -> list[Listed]:
        rows = self.database.rows(f"{_PASSAGES} WHERE {condition}", *values)
        return [Listed(row[0], replace(Passage(*row[3:]), story=Span(*row[1:3]))) for row in rows]

    def _folded(self, first: int, count: int) -> list[tuple[str, int]]:
        sql = "SELECT folded, repeated FROM passages WHERE id >= ? AND id < ? ORDER BY id"
        return [(row[0], row[1]) for row in self.database.rows(sql, first, first + count)]

    def _enter(
        self, entry: int, first: int, section: Section, analyses: Sequence[Analysis], failure: str | None
    ) -> None:
        document, publication = section.document, section.document.publication
        if publication:
            self.database.run(
                "INSERT OR IGNORE INTO publications VALUES (?, ?)", _name_key(publication), publication
            )
        self.database.run(
            "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, ?, ?, ?, ?)",
            *(entry, document.id, document.version),
            *(
                document.language,
                document.date,
                publication and self.publication(publication),
                document.title,
            ),
            *(date_range(document.date) if document.date else (None, None)),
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
        new = [row[0] for row in self.database.rows(unknown, listed(ordered))]
        self.database.run_many("INSERT INTO spellings VALUES (?, ?)", enumerate(new, next_id))
        self.database.run_many(
            "INSERT INTO words VALUES (?1, ?2) ON CONFLICT DO UPDATE SET count = count + ?2",
            ((word, words[word]) for word in ordered),
        )
        return next_id + len(new)


def _words(passages: Iterable[tuple[str, int]]) -> list[str]:
    return [word for folded, repeated in passages for word in folded.split()[repeated:]]


def _name_key(name: str) -> str:
    return " ".join(normalize("NFKC", name).casefold().split())
