"""Runs a query to `find`: chooses the documents, counts their occurrences, and quotes a page of them."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain

from reticent.index.index import Index
from reticent.index.positions import Group, Run, Sort
from reticent.query.limits import MAX_READ, QueryError
from reticent.query.syntax import parse, reading_of
from reticent.records.documents import Span
from reticent.records.evidence import Filters, checked_question
from reticent.records.mentions import Mention, Mentions, Spelling
from reticent.retrieval.finding.contexts import mention
from reticent.retrieval.finding.conventions import Form
from reticent.retrieval.finding.patterns import AMPERSAND, Pattern, Tokens, holds, scan
from reticent.retrieval.finding.query_plan import Plan, leaves
from reticent.retrieval.finding.variants import Variants
from reticent.runtime.errors import UsageError

_AT_ONCE, _FEW = 100, 500
"""Documents that are read in one step, and documents in a result that is remembered by their ids."""
COUNTED_PASSAGES = 50_000
"""The index counts only documents. Occurrences are counted by reading, and this many take about a second."""
_UNDATED = Group(undated=True)


@dataclass
class _Tally:
    """The occurrences in some documents: in all, and with the documents, by word and spelling."""

    total: int = 0
    occurrences: Counter[tuple[str, str]] = field(default_factory=Counter)
    documents: Counter[tuple[str, str]] = field(default_factory=Counter)


class Finder:
    """One query on one state of the index. `Archive.find` describes the options."""

    def __init__(
        self,
        index: Index,
        query: str,
        filters: Filters | None,
        *,
        exact: bool = False,
        without: Collection[str] = (),
        also: Collection[str] = (),
        count_all: bool = False,
    ) -> None:
        if not query.strip():
            raise QueryError("empty")
        self._index, self._positions, self._count_all = index, index.positions, count_all
        self._query, self._filters = query, index.checked(filters)
        self._clause = parse(checked_question(query))
        terms = (leaf for leaf, _ in leaves(self._clause))
        self._variants = Variants(index, terms, exact=exact, without=without, also=also)
        self._plan = Plan(self._clause, self._variants)

    def page(self, sort: Sort, limit: int, offset: int, contexts: int | None, home: str) -> Mentions:
        """Count the whole result, and quote `limit` of its documents from `offset` on.

        `home` is the address of the reading room, with which stable links begin.
        """
        if sort not in ("relevance", "date") or min(limit, offset, contexts or 0) < 0:
            raise UsageError('Sort by "relevance" or "date", and give a limit and an offset of 0 or more.')
        # A phrase of common words is costly to match, so a short result is matched once and then known by id.
        first = self._positions.page(self._wanted, self._filters, sort, range(_FEW + 1))
        result = self._wanted if len(first) > _FEW else Group(entries=tuple(first))
        by_year, *facets = self._positions.counts(result, self._filters, ("year", "publication", "language"))
        total = sum(by_year.values())
        years = dict(sorted((int(float(year)), count) for year, count in by_year.items()))
        undated = years.pop(0, 0)
        if self._any_date:
            undated = self._positions.count(Group(all_of=(self._wanted, _UNDATED)), self._any_date)
        rows = range(offset, min(offset + limit, total))
        shown = first[offset : rows.stop] if rows.stop <= len(first) else self._entries(sort, rows)
        tally = self._tally(result, self._plan)
        spellings, offered = self._spellings(result, tally)
        return Mentions(
            self._query,
            total,
            tuple(self._quoted(shown, contexts, home)),
            spellings,
            {str(year): count for year, count in years.items()},
            publications=facets[0],
            languages=facets[1],
            undated=undated,
            occurrences=tally.total if tally else None,
            offered=offered,
            read_as=reading_of(checked_question(self._query)),
        )

    def mentions(self, sort: Sort, home: str) -> Iterator[Mention]:
        """Yield every document of the result with every occurrence. They are read as they are needed."""
        return self._quoted(self._entries(sort, range(self._positions.size)), None, home)

    def matches(self, text: str) -> tuple[Span, ...]:
        """Return the places at which the query's words match in any text."""
        return tuple(self._spans([Tokens.of(text)])[0])

    @cached_property
    def _wanted(self) -> Group:
        return self._index_query(self._plan)

    @cached_property
    def _any_date(self) -> Filters | None:
        """The filters without their dates, or None if they have no dates."""
        if self._filters and (self._filters.date_from or self._filters.date_to):
            return replace(self._filters, date_from=None, date_to=None)
        return None

    def _entries(self, sort: Sort, rows: range) -> list[int]:
        return self._positions.page(self._wanted, self._filters, sort, rows)

    def _to_read(self, wanted: Group, filters: Filters | None) -> list[int] | None:
        """List the documents that match, or return None if they are too many to read."""
        most = self._positions.size if self._count_all else MAX_READ
        entries = self._positions.page(wanted, filters, "date", range(most + 1))
        return entries if len(entries) <= most else None

    def _index_query(self, plan: Plan) -> Group:
        """Build a plan's query. Where punctuation decides, as for 500 in "12,500", the documents are read."""
        candidates = plan.candidates()

        def checked(pattern: Pattern) -> Run | Group:
            if not any(part.printed for part, _ in pattern.parts):
                return pattern.run
            doubtful = Group(all_of=(pattern.run, candidates))
            entries = self._to_read(doubtful, self._filters)
            undated = (
                self._to_read(Group(all_of=(doubtful, _UNDATED)), self._any_date) if self._any_date else []
            )
            if entries is None or undated is None:
                if plan is self._plan:
                    raise QueryError("common")
                # This plan only counts offered spellings, which must not cost the user the result.
                return pattern.run
            read = self._read(entries + undated, [pattern])
            false = tuple(id for id, texts in read if not any(holds(one, pattern) for one in texts))
            return Group(all_of=(pattern.run,), none_of=(Group(entries=false),))

        return plan.query(checked)

    def _read(self, entries: list[int], patterns: Sequence[Pattern]) -> Iterator[tuple[int, list[Tokens]]]:
        """Yield each document with the tokens of the stretches in which the patterns may match."""
        stretches = self._positions.stretches(entries, [pattern.run for pattern in patterns])
        for first in range(0, len(entries), _AT_ONCE):
            some = entries[first : first + _AT_ONCE]
            passages = self._positions.passages(
                id for entry in some for ids in stretches[entry] for id in ids
            )
            for entry in some:
                yield entry, [Tokens(chain(*(passages[id] for id in ids))) for ids in stretches[entry]]

    def _spans(self, texts: list[Tokens]) -> tuple[list[Span], list[Span]]:
        """Return the places of the occurrences, and of their words that match in the other reading."""
        scans = [(text, scan(text, self._plan.sought)) for text in texts]
        return (
            [text.span(some) for text, found in scans for some in found.occurrences],
            [text.span(range(at, at + 1)) for text, found in scans for at in sorted(found.by_other)],
        )

    def _quoted(self, entries: list[int], contexts: int | None, home: str) -> Iterator[Mention]:
        read = self._read(entries, self._plan.sought)
        for (entry, texts), document in zip(read, self._index.documents_of(entries), strict=True):
            yield mention(document, self._positions.stories(entry), *self._spans(texts), contexts, home)

    def _tally(self, result: Group, plan: Plan) -> _Tally | None:
        """Count a plan's occurrences in a result, or return None if that means reading too much."""
        if (entries := self._to_read(result, self._filters)) is None:
            return None
        stretches = self._positions.stretches(entries, [pattern.run for pattern in plan.sought])
        passages = self._positions.passage_count(chain(*chain(*stretches.values())))
        if passages > COUNTED_PASSAGES and not self._count_all:
            return None
        tally = _Tally()
        for _, texts in self._read(entries, plan.sought):
            scans = [scan(text, plan.sought) for text in texts]
            spelt = [(word, spelling) for one in scans for word, spelling, _ in one.spellings]
            tally.total += sum(len(one.occurrences) for one in scans)
            tally.occurrences.update(spelt)
            tally.documents.update(set(spelt))
        return tally

    def _spellings(
        self, result: Group, tally: _Tally | None
    ) -> tuple[tuple[Spelling, ...], tuple[Spelling, ...]]:
        """Count each likely spelling and each offered one, and leave out those that match nothing.

        One that is not taken is counted in the result that taking all of them would give.
        """
        forms = list({form[:2]: form for form in self._variants}.values())
        widened = Plan(self._clause, self._variants, widened=True)
        sought = {part.word for pattern in widened.sought for part, _ in pattern.parts}
        left = [form for form in forms if form.word in sought and not self._variants.is_taken(form)]
        wider, wider_tally = result, None
        if left:
            wider = self._index_query(widened)
            holding = [Run.of(form.spelling) for form in left if form.spelling != AMPERSAND]
            gained = (
                Group(all_of=(wider, Group(any_of=tuple(holding)))) if len(holding) == len(left) else wider
            )
            wider_tally = self._tally(gained, widened)
        counted: dict[bool, list[Spelling]] = {True: [], False: []}
        for form in forms:
            if form.word in sought:
                spelling = self._counted(form, *((wider, wider_tally) if form in left else (result, tally)))
            else:
                spelling = self._counted(form, None, None)
            if spelling.documents and (form.word in sought or form.likely):
                counted[form.likely].append(spelling)
        words = [form.word for form in forms]
        for some in counted.values():
            some.sort(key=lambda one: (one.spelling != one.word, -one.documents, one.spelling))
            some.sort(key=lambda one: words.index(one.word))
        return tuple(counted[True]), tuple(counted[False])

    def _counted(self, form: Form, result: Group | None, tally: _Tally | None) -> Spelling:
        """Count one spelling. Without a tally, the index counts the documents that hold it.

        These are the documents of `result`, or for a word after NOT, which has no result, all documents.
        """
        key, taken = form[:2], self._variants.is_taken(form)
        if tally:
            return Spelling(*key, tally.documents[key], taken, tally.occurrences[key])
        if form.spelling == AMPERSAND:
            return Spelling(*key, 0, taken)
        holding = Group(all_of=(Run.of(form.spelling), *([result] if result else [])))
        return Spelling(*key, self._positions.count(holding, self._filters), taken)
