"""Finds and counts."""

from bisect import bisect_left
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Literal

from reticent.index.index import Index
from reticent.index.positions import Group
from reticent.query.limits import QueryError
from reticent.query.syntax import parse
from reticent.records.citations import Citation
from reticent.records.documents import Document, Span
from reticent.records.evidence import Filters, checked_question
from reticent.records.mentions import Mention, Mentions, Spelling
from reticent.retrieval.finding.query_plan import Expansion, matches, run_of
from reticent.runtime.errors import UsageError
from reticent.text.spans import enclosing, widened
from reticent.text.views import fold

Sort = Literal["relevance", "date"]
_QUOTED, _AT_ONCE, _FEW, _RUNNING_ON = 300, 200, 500, 600


class Finder:
    """One query on one state of the index."""

    def __init__(
        self, index: Index, query: str, filters: Filters | None, *, exact: bool, without: Collection[str]
    ) -> None:
        if not query.strip():
            raise QueryError("empty")
        self._index, self._query, self._filters = index, query, index.checked(filters)
        unticked = [without] if isinstance(without, str) else without
        self._expansion = Expansion(index, exact, set(map(fold, unticked)))
        self._wanted = self._expansion.of(parse(checked_question(query)))

    def page(self, sort: Sort, limit: int, offset: int) -> Mentions:
        if sort not in ("relevance", "date") or min(limit, offset) < 0:
            raise UsageError('Sort by "relevance" or "date", and give a limit and an offset of 0 or more.')
        positions, filters = self._index.positions, self._filters
        # A phrase of common words is costly to match, so a short result is matched once and then known by id.
        entries = positions.page(self._wanted, filters, sort, range(_FEW + 1))
        result = self._wanted if len(entries) > _FEW else Group(rows=tuple(entries))
        years, *counts = positions.counts(result, filters, ("year", "publication", "language"))
        total = sum(years.values())
        years = {str(int(float(year))): count for year, count in years.items()}
        undated = years.pop("0", 0)
        if filters and (filters.date_from or filters.date_to):
            [all_years] = positions.counts(
                self._wanted, replace(filters, date_from=None, date_to=None), ["year"]
            )
            undated = sum(count for year, count in all_years.items() if not float(year))
        rows = range(offset, min(offset + limit, total))
        known = rows.stop <= len(entries)
        documents = tuple(self._read(entries[offset : rows.stop]) if known else self.mentions(sort, rows))
        in_order = {year: years[year] for year in sorted(years, key=int)}
        return Mentions(
            self._query,
            total,
            documents,
            tuple(self._spellings(result)),
            in_order,
            counts[0],
            counts[1],
            undated,
        )

    def mentions(self, sort: Sort, rows: range) -> Iterator[Mention]:
        """Their texts are read as they are needed."""
        return self._read(self._index.positions.page(self._wanted, self._filters, sort, rows))

    def _read(self, entries: list[int]) -> Iterator[Mention]:
        for first in range(0, len(entries), _AT_ONCE):
            some = entries[first : first + _AT_ONCE]
            yield from map(self._mention, some, self._index.documents_of(some))

    @cached_property
    def _sections(self) -> list[int]:
        return self._index.positions.sections_with(self._expansion.sought)

    def matches(self, text: str) -> tuple[Span, ...]:
        return matches(text, self._expansion.sought)

    def _mention(self, entry: int, document: Document) -> Mention:
        """Of a long document, only the sections that match are read."""
        sections, text = self._index.positions.sections, document.text
        places = [Span(0, len(text))]
        if entry in sections:
            places = self._index.places(id for id in self._sections if sections[id] == entry)
        found = tuple(
            Span(start + span.start, start + span.end)
            for start, end in places
            for span in self.matches(text[start : end + _RUNNING_ON])
            if span.start < end - start
        )
        cited = Citation.within(document, _quoted(document.text, found))
        return Mention(document.id, found, self._index.headlined(cited))

    def _spellings(self, result: Group) -> Iterator[Spelling]:
        """Each with the documents of the result that hold it, or for one that is in none, of the archive."""
        expansion = self._expansion
        for word, others in expansion.spellings.items():
            found = []
            for spelling in [*[word] * (" " not in word), *others]:
                taken = spelling == word or spelling not in expansion.unticked
                within = [result] * (taken and word not in expansion.negated)
                if count := self._index.positions.count(
                    Group(all_of=(run_of(spelling), *within)), self._filters
                ):
                    found.append(Spelling(word, spelling, count, taken))
            yield from sorted(found, key=lambda one: (one.spelling != word, -one.documents, one.spelling))


def _quoted(text: str, found: tuple[Span, ...]) -> Span:
    """Where most of the query's words stand together, from their sentence on.

    What comes before a name's sentence is often about someone else.
    """

    def together(at: int) -> int:
        near = found[at : bisect_left(found, (found[at].start + _QUOTED // 3,))]
        return len({text[slice(*span)].casefold() for span in near})

    best = found[max(range(len(found)), key=together)] if found else Span(0, 0)
    first = max(best.start - _QUOTED, 0)
    start = (
        first
        + enclosing(text[first : best.end], Span(best.start - first, best.end - first), _QUOTED // 2).start
    )
    return Span(
        start, start + widened(text[start : best.end + _QUOTED + 1], Span(0, best.end - start), _QUOTED).end
    )
