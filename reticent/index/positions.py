"""Documents by the places of their words, for finding every one that fits, with counts."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

import tantivy
from tantivy import FieldType, Occur, Query

from reticent.index.lexical import POSITIONAL, conditions_of, explained, searcher_of
from reticent.query.limits import QueryError
from reticent.records.evidence import Filters

_MOST_VALUES = 20_000
OTHERS = "…"
"""Counts what is left over, if more publications match than `_MOST_VALUES`."""


class Run(NamedTuple):
    """Words at fixed distances. Each slot is an offset and its choices, where `x*` is a beginning."""

    slots: tuple[tuple[int, tuple[str, ...]], ...]
    as_typed: bool = False


class Group(NamedTuple):
    any_of: tuple["Run | Group", ...] = ()
    all_of: tuple["Run | Group", ...] = ()
    none_of: tuple["Run | Group", ...] = ()
    rows: tuple[int, ...] | None = None
    """In place of the rest: just these."""


class Positions:
    """Its rows are the catalogue's entries below `entries`.

    `sections` gives the first section for each one of a long document. That one counts for all of them.
    """

    def __init__(self, folder: Path, entries: int, sections: Mapping[int, int]) -> None:
        self.sections = sections
        self._any_section = Query.term_set_query(POSITIONAL, "id", list(sections))
        self._later = Query.term_set_query(
            POSITIONAL, "id", [id for id, first in sections.items() if id != first]
        )
        self._folder = folder
        self._searcher = searcher_of(folder)
        self.size = self._searcher.num_docs
        self._ours = Query.range_query(POSITIONAL, "id", FieldType.Integer, upper_bound=entries - 1)

    def count(self, wanted: Run | Group, filters: Filters | None) -> int:
        return self._search(self._query(wanted, filters), 1).count or 0

    def page(
        self, wanted: Run | Group, filters: Filters | None, sort: Literal["relevance", "date"], rows: range
    ) -> list[int]:
        if not (rows := rows[: max(self.size - rows.start, 0)]):
            return []
        order = {"order_by_field": "in_time", "order": tantivy.Order.Asc} if sort == "date" else {}
        hits = self._search(self._query(wanted, filters), len(rows), offset=rows.start, **order).hits
        return [
            int(id or 0) for id in self._searcher.fast_field_values("id", [address for _, address in hits])
        ]

    def counts(
        self, wanted: Run | Group, filters: Filters | None, names: Sequence[str]
    ) -> list[dict[str, int]]:
        """For each of those fields, how many documents have each value."""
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

    def sections_with(self, runs: Sequence[Run]) -> list[int]:
        if not (self.sections and runs):
            return []
        some = Query.boolean_query([(Occur.Should, _run(run)) for run in runs])
        query = Query.boolean_query([(Occur.Must, some), (Occur.Must, self._any_section)])
        hits = self._search(query, len(self.sections)).hits
        return [int(id or 0) for id in self._searcher.fast_field_values("id", [place for _, place in hits])]

    def _search(self, query: Query, limit: int, **options: Any) -> Any:
        with explained(self._folder):
            try:
                return self._searcher.search(query, limit, count=True, **options)
            except ValueError as error:
                if "expansions" in str(error):
                    raise QueryError("wide") from error
                raise

    def _query(self, wanted: Run | Group, filters: Filters | None) -> Query:
        conditions = [self._ours, *conditions_of(filters or Filters(), POSITIONAL)]
        unscored = (Query.const_score_query(condition, 0) for condition in conditions)
        required = [(Occur.Must, part) for part in (self._matching(wanted), *unscored)]
        return Query.boolean_query([*required, *[(Occur.MustNot, self._later)] * bool(self.sections)])

    def _matching(self, wanted: Run | Group) -> Query:
        if isinstance(wanted, Group):
            if wanted.rows is not None:
                return Query.term_set_query(POSITIONAL, "id", list(wanted.rows))
            kinds = (
                (Occur.Should, wanted.any_of),
                (Occur.Must, wanted.all_of),
                (Occur.MustNot, wanted.none_of),
            )
            return Query.boolean_query(
                [(occur, self._matching(one)) for occur, parts in kinds for one in parts]
            )
        query = _run(wanted)
        if firsts := {self.sections[id] for id in self.sections_with([wanted])}:
            elsewhere = Query.term_set_query(POSITIONAL, "id", list(firsts))
            query = Query.boolean_query([(Occur.Should, query), (Occur.Should, elsewhere)])
        # A rare misreading would outscore the word itself.
        return query if wanted.as_typed else Query.const_score_query(query, 0.01)


def _run(run: Run) -> Query:
    """Words hold only letters and digits, so they need no escaping."""
    (_, first), *rest = run.slots
    plain = all(len(choices) == 1 and not choices[0].endswith("*") for _, choices in run.slots)
    if plain and rest:
        return Query.phrase_query(POSITIONAL, "terms", [(at, choices[0]) for at, choices in run.slots])
    if plain:
        return Query.term_query(POSITIONAL, "terms", first[0], "freq")
    if rest:
        return Query.regex_phrase_query(POSITIONAL, "terms", [(at, _pattern(one)) for at, one in run.slots])
    if first[0].endswith("*"):
        return Query.regex_query(POSITIONAL, "terms", _pattern(first))
    return Query.term_set_query(POSITIONAL, "terms", list(first))


def _pattern(choices: Sequence[str]) -> str:
    return "|".join(choices).replace("*", ".*")
