"""The index that `find` uses: which documents hold which words, in what order."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any, Literal, NamedTuple

import tantivy
from tantivy import FieldType, Occur, Query

from reticent.index.catalogue import Catalogue, Mark
from reticent.index.lexical import POSITIONAL, conditions_of, explained, searcher_of
from reticent.query.limits import QueryError
from reticent.records.documents import Story
from reticent.records.evidence import Filters
from reticent.store.database import IN_LIST, listed

Sort = Literal["relevance", "date"]
_MOST_VALUES = 20_000
OTHERS = "…"
"""Counts what is left over, if more publications match than `_MOST_VALUES`."""


class Run(NamedTuple):
    """Tokens at fixed distances from each other.

    Each slot is an offset and the tokens that may stand there, or one token with the wildcards * and ?.
    Only a run that is `as_typed` adds to a document's relevance.
    """

    slots: tuple[tuple[int, tuple[str, ...]], ...]
    as_typed: bool = False

    @classmethod
    def of(cls, folded: str) -> "Run":
        """Return the run of exactly these tokens, which spaces separate."""
        return cls(tuple(enumerate((token,) for token in folded.split())))


class Group(NamedTuple):
    """A Boolean combination of runs and of other groups."""

    any_of: tuple["Run | Group", ...] = ()
    all_of: tuple["Run | Group", ...] = ()
    none_of: tuple["Run | Group", ...] = ()
    entries: tuple[int, ...] | None = None
    """If given, the group matches exactly these entries, and the other fields are ignored."""
    undated: bool = False
    """If set, the group matches the documents that have no date, and the other fields are ignored."""


class IndexedPassage(NamedTuple):
    """A passage as the catalogue holds it. `start` is its offset in the whole document."""

    start: int
    text: str
    folded: str
    repeated: int
    """How many of its first words the passage before it holds too."""


class Positions:
    """Finds and counts the documents that match, as the index stood at `mark`.

    A document is known by the id of its entry in the catalogue. A long one has an entry for each of its
    sections, and the first of these stands for the whole in every result and count.
    """

    def __init__(self, folder: Path, catalogue: Catalogue, mark: Mark) -> None:
        self._folder, self._rows, self._mark = folder, catalogue.database.rows, mark
        sql = f"""SELECT id, FIRST_VALUE(id) OVER (PARTITION BY document ORDER BY shift) FROM entries
            INDEXED BY sections WHERE digest IS NOT NULL AND {mark.alive} ORDER BY document, shift"""
        self._first_section: dict[int, int] = {row[0]: row[1] for row in self._rows(sql)}
        self._sections: dict[int, list[int]] = {}
        for section, first in self._first_section.items():
            self._sections.setdefault(first, []).append(section)
        self._any_section = _among(self._first_section)
        self._later_section = _among(self._first_section.keys() - self._sections.keys())
        self._searcher = searcher_of(folder)
        self.size = self._searcher.num_docs
        self._published = Query.range_query(POSITIONAL, "id", FieldType.Integer, upper_bound=mark.entries - 1)

    def count(self, wanted: Run | Group, filters: Filters | None = None) -> int:
        """Return the number of documents that match."""
        return self._search(self._query(wanted, filters), 1).count or 0

    def page(self, wanted: Run | Group, filters: Filters | None, sort: Sort, rows: range) -> list[int]:
        """Return the entries at those `rows` of the sorted result."""
        if not (rows := rows[: max(self.size - rows.start, 0)]):
            return []
        order = {"order_by_field": "in_time", "order": tantivy.Order.Asc} if sort == "date" else {}
        return self._entries(self._query(wanted, filters), len(rows), offset=rows.start, **order)

    def counts(
        self, wanted: Run | Group, filters: Filters | None, names: Sequence[str]
    ) -> list[dict[str, int]]:
        """Return, for each of the named fields, how many matching documents have each value."""
        asked = {
            name: {"terms": {"field": name, "size": _MOST_VALUES, "segment_size": 10**6}} for name in names
        }
        with explained(self._folder):
            found = self._searcher.aggregate(self._query(wanted, filters), asked)
        return [
            {str(bucket["key"]): bucket["doc_count"] for bucket in found[name]["buckets"]}
            | ({OTHERS: left} if (left := found[name]["sum_other_doc_count"]) else {})
            for name in names
        ]

    def stretches(self, entries: Sequence[int], runs: Sequence[Run]) -> dict[int, list[list[int]]]:
        """Say what must be read of each document to see every match of the runs.

        A stretch is a list of entries that follow each other in the text. Most documents are one entry.
        Of a long one, only the sections that match are read, each with the next, into which a match may run.
        """
        holding = set(self._sections_with(runs)) if self._sections.keys() & entries else set()

        def stretches_of(sections: list[int]) -> list[list[int]]:
            needed = holding | {later for earlier, later in pairwise(sections) if earlier in holding}
            return [list(some) for wanted, some in groupby(sections, needed.__contains__) if wanted]

        return {id: stretches_of(self._sections[id]) if id in self._sections else [[id]] for id in entries}

    def passage_count(self, entries: Iterable[int]) -> int:
        """Return how many passages those entries hold."""
        return int(self._rows(f"SELECT TOTAL(count) FROM entries WHERE id {IN_LIST}", listed(entries))[0][0])

    def passages(self, entries: Iterable[int]) -> Mapping[int, list[IndexedPassage]]:
        """Return the passages of each entry, in the order of its text."""
        sql = f"""SELECT entries.id, shift + start, text, folded, repeated FROM entries CROSS JOIN passages
            ON passages.id BETWEEN first AND first + count - 1 WHERE entries.id {IN_LIST}"""
        found = defaultdict(list)
        for entry, *passage in self._rows(sql, listed(entries)):
            found[entry].append(IndexedPassage(*passage))
        return found

    def stories(self, entry: int) -> list[Story]:
        """Return the stories of a document, in the order of its text."""
        sql = f"""SELECT shift + opens, shift + closes, headline FROM entries
            JOIN stories ON entry = entries.id WHERE entries.id {IN_LIST} ORDER BY 1"""
        return [Story(*row) for row in self._rows(sql, listed(self._sections.get(entry, [entry])))]

    def _sections_with(self, runs: Sequence[Run]) -> list[int]:
        if not (self._sections and runs):
            return []
        some = Query.boolean_query([(Occur.Should, _run(run)) for run in runs])
        query = Query.boolean_query([(Occur.Must, some), (Occur.Must, self._any_section)])
        return self._entries(query, len(self._first_section))

    def _entries(self, query: Query, limit: int, **options: Any) -> list[int]:
        addresses = [address for _, address in self._search(query, limit, **options).hits]
        return [int(id or 0) for id in self._searcher.fast_field_values("id", addresses)]

    def _search(self, query: Query, limit: int, **options: Any) -> Any:
        with explained(self._folder):
            try:
                return self._searcher.search(query, limit, count=True, **options)
            except ValueError as error:
                if "expansions" in str(error):
                    raise QueryError("wide") from error
                raise

    def _query(self, wanted: Run | Group, filters: Filters | None) -> Query:
        conditions = [self._published, *conditions_of(filters or Filters(), POSITIONAL)]
        unscored = (Query.const_score_query(condition, 0) for condition in conditions)
        required = [(Occur.Must, part) for part in (self._matching(wanted), *unscored)]
        return Query.boolean_query(required + [(Occur.MustNot, self._later_section)] * bool(self._sections))

    def _matching(self, wanted: Run | Group) -> Query:
        if isinstance(wanted, Run):
            query = _run(wanted)
            if firsts := {self._first_section[id] for id in self._sections_with([wanted])}:
                query = Query.boolean_query([(Occur.Should, query), (Occur.Should, _among(firsts))])
            # A rare misreading would outscore the word itself.
            return query if wanted.as_typed else Query.const_score_query(query, 0.01)
        if wanted.entries is not None:
            return _among(wanted.entries)
        if wanted.undated:
            return Query.range_query(POSITIONAL, "year", FieldType.Integer, 0, 0)
        kinds = (Occur.Should, wanted.any_of), (Occur.Must, wanted.all_of), (Occur.MustNot, wanted.none_of)
        return Query.boolean_query([(occur, self._matching(one)) for occur, parts in kinds for one in parts])


def has_wildcard(token: str) -> bool:
    """Say whether a token of a query stands for many."""
    return "*" in token or "?" in token


def _among(entries: Collection[int]) -> Query:
    return Query.term_set_query(POSITIONAL, "id", list(entries))


def _run(run: Run) -> Query:
    """Choose the cheapest kind of query that can match a run."""
    (_, first), *rest = run.slots
    plain = all(len(choices) == 1 and not has_wildcard(choices[0]) for _, choices in run.slots)
    if plain and rest:
        return Query.phrase_query(POSITIONAL, "terms", [(at, choices[0]) for at, choices in run.slots])
    if plain:
        return Query.term_query(POSITIONAL, "terms", first[0], "freq")
    if rest:
        return Query.regex_phrase_query(POSITIONAL, "terms", [(at, _pattern(one)) for at, one in run.slots])
    if has_wildcard(first[0]):
        return Query.regex_query(POSITIONAL, "terms", _pattern(first))
    return Query.term_set_query(POSITIONAL, "terms", list(first))


def _pattern(choices: Sequence[str]) -> str:
    # Tokens hold only letters and digits, so they need no escaping.
    return "|".join(choices).replace("*", ".*").replace("?", ".")
