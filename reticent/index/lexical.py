"""BM25 and fuzzy look-up over rows of terms, in tantivy.

Passages, stories, whole documents (`positions`) and the vocabulary each have such an index.
"""

import itertools
import math
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from json import dumps, loads
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import tantivy
from tantivy import FieldType, Occur, Query

from reticent.index.catalogue import REMEDY
from reticent.records.dates import date_range, listed_year
from reticent.records.documents import Passage
from reticent.records.evidence import Filters
from reticent.runtime.errors import ArchiveError
from reticent.store.database import disk_trouble

_WRITER_BYTES = 128_000_000
_LARGE_SEGMENT = 400_000
_SCATTERED_SHARE = 0.1
_CACHED_FREQUENCIES = 4096


def _schema(*, positions: bool) -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field(
        "terms", tokenizer_name="whitespace", index_option="position" if positions else "freq"
    )
    builder.add_integer_field("id", indexed=True, fast=True)
    for name in ("first_day", "last_day", *["year", "in_time"] * positions):
        builder.add_integer_field(name, fast=True)
    for name in ("language", "publication"):
        builder.add_text_field(name, tokenizer_name="raw", index_option="basic", fast=positions)
    return builder.build()


_SCHEMA, POSITIONAL = _schema(positions=False), _schema(positions=True)
_UNDATED = 99_999_999


class Row(NamedTuple):
    """One row of a lexical index: a passage, a story, a document or a word."""

    id: int
    terms: str
    """Its terms, separated by spaces."""
    about: Passage | None = None
    """The date, language and publication that filters look at."""
    synonyms: Sequence[tuple[int, str]] = ()
    """More terms, each with the position of the term that it may stand for in a phrase."""


def write(
    folder: Path, rows: Iterable[Row], deleted: Sequence[int], *, afresh: bool = False, again: bool = False
) -> None:
    """Delete and add rows, all or nothing. Repeating a write that was committed changes nothing.

    `afresh` deletes all earlier rows. `again` is needed to add rows whose ids the index has held before.
    """
    rows, positions = iter(rows), folder.name == "positions"
    first = list(itertools.islice(rows, 1))
    if not (first or deleted or afresh) and exists(folder):
        return
    folder.mkdir(exist_ok=True)
    with explained(folder):
        index = tantivy.Index(POSITIONAL if positions else _SCHEMA, str(folder))
        index.config_reader("manual")
        committed = not (afresh or again) and first and index.searcher().doc_freq("id", first[0].id)
        if committed:
            return
        # One thread lays rows out in the same way on every run.
        writer = index.writer(_WRITER_BYTES, num_threads=1)
        try:
            if afresh:
                writer.delete_all_documents()
            for id in deleted:
                writer.delete_documents_by_term("id", id)
            for row in itertools.chain(first, rows):
                if row.synonyms:
                    writer.add_json(_with_synonyms(row, _document(row, positions)))
                else:
                    writer.add_document(_document(row, positions))
            writer.commit()
        finally:
            writer.wait_merging_threads()


def exists(folder: Path) -> bool:
    return (folder / "meta.json").exists()


def files(folder: Path) -> list[Path]:
    """Return the files that the index consists of now, without locks and leftovers."""
    segments = {segment["segment_id"].replace("-", "") for segment in _segments(folder)}
    return [
        path for path in folder.iterdir() if path.suffix == ".json" or path.name.split(".")[0] in segments
    ]


def has_deleted_rows(folder: Path) -> bool:
    return any(segment["deletes"] for segment in _segments(folder))


def is_fragmented(folder: Path) -> bool:
    """Say whether a good part of the rows lies in small segments, which tantivy merges only by the eight."""
    with explained(folder):
        sizes = sorted(segment["max_doc"] for segment in _segments(folder))
    return sum(size for size in sizes[:-1] if size < _LARGE_SEGMENT) > _SCATTERED_SHARE * sum(sizes)


def is_sound(folder: Path) -> bool:
    """Say whether every file matches the checksum in its footer, which tantivy does not test on opening."""
    try:
        for path in (path for path in files(folder) if path.suffix != ".json"):
            content = np.memmap(path, mode="r").data
            footer = -8 - int.from_bytes(content[-8:-4], "little")
            if zlib.crc32(content[:footer]) != loads(bytes(content[footer:-8]))["crc"]:
                return False
        Lexical(folder)
    except (OSError, ValueError, KeyError, TypeError, ArchiveError):
        return False
    return True


def searcher_of(folder: Path) -> tantivy.Searcher:
    """Open an index. The searcher goes on seeing it as it stands now."""
    with explained(folder):
        index = tantivy.Index.open(str(folder))
        index.config_reader("manual")
        return index.searcher()


class Lexical:
    """Searches a lexical index as it stood when this was made."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._searcher = searcher_of(folder)
        self.size = self._searcher.num_docs
        self.frequency = lru_cache(_CACHED_FREQUENCIES)(partial(self._searcher.doc_freq, "terms"))

    def best(
        self, terms: Mapping[str, float], n: int, filters: Filters | None, postings: int
    ) -> list[tuple[int, float]]:
        """Return at least the `n` best rows, and all that tie with the last.

        To read about `postings` entries, the commonest terms are left out, unless the rest find too few rows.
        """
        informative = self._informative(terms, postings)
        conditions = conditions_of(filters) if filters else []
        found = self._top(_query(informative, conditions), n)
        if len(found) < n and len(informative) < len(terms):
            return self._top(_query(terms, conditions), n)
        return found

    def scores(self, terms: Mapping[str, float], ids: Sequence[int]) -> np.ndarray:
        """Return the BM25 score of each of those rows."""
        # A union reads its terms' lists whole. Clauses that all must match skip from row to row instead.
        always = Occur.Must, Query.const_score_query(Query.all_query(), 0)
        clauses = [Query.boolean_query([always, (Occur.Should, term)]) for term in _weighted(terms)]
        among = Query.const_score_query(Query.term_set_query(_SCHEMA, "id", ids), 0)
        query = Query.boolean_query([(Occur.Must, clause) for clause in (among, *clauses)])
        found = dict(self._search(query, len(ids)))
        return np.array([found.get(id, 0.0) for id in ids], np.float32)

    def near(self, term: str, edits: int) -> list[int]:
        """Return the rows that hold a term within that Levenshtein distance."""
        query = Query.fuzzy_term_query(_SCHEMA, "terms", term, edits, transposition_cost_one=False)
        limit = 10_000
        while len(found := self._search(query, limit)) == limit:
            limit *= 10
        return [id for id, _ in found]

    def _informative(self, terms: Mapping[str, float], postings: int) -> Mapping[str, float]:
        """Choose the terms that are most informative for their postings, up to that many postings in all."""
        if self.size * len(terms) <= postings:
            return terms
        frequencies = {term: self.frequency(term) for term in terms}

        def cost(term: str) -> tuple[float, str]:
            frequency = frequencies[term]
            return frequency / (terms[term] * math.log(2 + self.size / (frequency + 1))), term

        kept, spent = {}, 0
        for term in sorted(terms, key=cost):
            if spent and spent + frequencies[term] > postings:
                break
            kept[term] = terms[term]
            spent += frequencies[term]
        return kept

    def _top(self, query: Query, n: int) -> list[tuple[int, float]]:
        limit = n + 16
        while len(found := self._search(query, limit)) == limit and found[-1][1] == found[n - 1][1]:
            limit *= 4
        return [row for row in found if len(found) < n or row[1] >= found[n - 1][1]]

    def _search(self, query: Query, limit: int) -> list[tuple[int, float]]:
        if not (limit and self.size):
            return []
        with explained(self._folder):
            # Counting turns off block-max pruning, which is slower than a plain union for so many terms.
            hits = self._searcher.search(query, min(limit, self.size), count=True).hits
            ids = self._searcher.fast_field_values("id", [address for _, address in hits])
        return [(int(id or 0), score) for id, (score, _) in zip(ids, hits, strict=True)]


def _segments(folder: Path) -> list[dict[str, Any]]:
    return loads((folder / "meta.json").read_bytes())["segments"]


def _document(row: Row, positions: bool) -> tantivy.Document:
    """Turn a row into tantivy's document, with the fields that filters and sorting need."""
    document = tantivy.Document()
    document.add_integer("id", row.id)
    document.add_text("terms", row.terms)
    if about := row.about:
        if positions:
            day = date_range(about.date)[0] if about.date else _UNDATED
            document.add_integer("in_time", day << 32 | row.id)
            document.add_integer("year", int(listed_year(about.date) or 0))
        if about.date:
            for name, day in zip(("first_day", "last_day"), date_range(about.date), strict=True):
                document.add_integer(name, day)
        for name, value in (("language", about.language), ("publication", about.publication)):
            if value:
                document.add_text(name, value)
    return document


def _with_synonyms(row: Row, document: tantivy.Document) -> str:
    """Give a row as JSON, the one form in which tantivy takes two terms at the same position."""
    placed = sorted({*enumerate(row.terms.split()), *row.synonyms})
    same = {"offset_from": 0, "offset_to": 0, "position_length": 1}
    terms = [same | {"position": position, "text": term} for position, term in placed]
    return dumps(document.to_dict() | {"terms": {"text": "", "tokens": terms}})


def conditions_of(filters: Filters, schema: tantivy.Schema = _SCHEMA) -> list[Query]:
    """Return the queries that a row must match to pass those filters."""
    conditions = [
        Query.term_set_query(schema, name, values)
        for name, values in (("language", filters.languages), ("publication", filters.publications))
        if values
    ]
    if filters.date_from:
        conditions.append(
            Query.range_query(schema, "last_day", FieldType.Integer, date_range(filters.date_from)[0])
        )
    if filters.date_to:
        last = date_range(filters.date_to)[1]
        conditions.append(Query.range_query(schema, "first_day", FieldType.Integer, upper_bound=last))
    return conditions


def _weighted(terms: Mapping[str, float]) -> Iterator[Query]:
    for term in sorted(terms):
        yield Query.boost_query(Query.term_query(_SCHEMA, "terms", term, "freq"), terms[term])


def _query(terms: Mapping[str, float], conditions: Sequence[Query]) -> Query:
    query = Query.boolean_query([(Occur.Should, term) for term in _weighted(terms)])
    if not conditions:
        return query
    unscored = (Query.const_score_query(condition, 0) for condition in conditions)
    return Query.boolean_query([(Occur.Must, part) for part in (query, *unscored)])


@contextmanager
def explained(folder: Path) -> Iterator[None]:
    """Turn tantivy's errors, which are all ValueError, into ours."""
    try:
        yield
    except ValueError as error:
        if any(cause in str(error) for cause in ("No space", "too large", "quota", "was killed")):
            raise disk_trouble(folder, error) from error
        raise ArchiveError(f"{folder} cannot be used ({error}). {REMEDY}") from error
