"""Validates filters, finds the part of an index that they leave, and counts what an index holds."""

import json
from dataclasses import dataclass, replace

import numpy as np

from reticent.index.catalogue import Catalogue, Mark
from reticent.records.dates import FIRST_DAY, LAST_DAY, date_range, parse_date
from reticent.records.evidence import Filters, Searched
from reticent.records.languages import language_code
from reticent.runtime.errors import InputError, UsageError
from reticent.store.database import storable


@dataclass(frozen=True, slots=True)
class Year:
    """The documents and passages of one year."""

    year: int | None
    """The year, or None for the documents that have no date."""
    documents: int
    passages: int
    quality: float | None
    """The mean estimated OCR quality of the passages."""


@dataclass(frozen=True, slots=True)
class Statistics:
    """How many documents and passages an archive has, without those that are withdrawn or embargoed."""

    documents: int
    """The number of documents."""
    passages: int
    """The number of passages that they were cut into."""
    languages: dict[str, int]
    """The number of documents in each language, commonest first."""
    publications: dict[str, int]
    """The number of documents of each publication, commonest first."""
    years: tuple[Year, ...]
    """For each year, its numbers of `documents` and `passages` and their mean OCR `quality`."""


def checked(filters: Filters | None) -> Filters | None:
    """Return the filters with ISO dates and language codes, or None if they leave everything."""
    if filters is None:
        return None
    try:
        first, last = (parse_date(date) if date else None for date in (filters.date_from, filters.date_to))
    except (InputError, ValueError) as error:
        raise UsageError(f"A filter's date cannot be read: {error}") from error
    if first and last and date_range(first)[0] > date_range(last)[1]:
        raise UsageError(f"The dates run backwards, from {first} to {last}. Swap them.")
    publications, languages = (
        tuple(map(storable, [names] if isinstance(names, str) else names))
        for names in (filters.publications, filters.languages)
    )
    plain = Filters(first, last, publications, tuple(language_code(name) or name for name in languages))
    return None if plain == Filters() else plain


class Entries:
    """What filters look at in each entry, held as arrays, so that a filter costs no scan of the table."""

    def __init__(self, catalogue: Catalogue, mark: Mark) -> None:
        days = "IFNULL(first_day, 0)", "IFNULL(last_day, 0)"
        names = mark.alive, "shift = 0", "count", *days, "language", "publication"
        columns = ", ".join(f"json_group_array({name})" for name in names)
        (row,) = catalogue.database.rows(f"SELECT {columns} FROM entries WHERE id < ?", mark.entries)
        *numbers, languages, publications = map(json.loads, row)
        self._alive, self._is_first_section, self._counts, self._first, self._last = np.array(
            numbers, np.int32
        )
        self._languages, self._publications = _Names(languages), _Names(publications)

    def allowed(self, filters: Filters | None) -> np.ndarray:
        """Return, for each passage id, whether it may be found."""
        return np.repeat(self._passing(filters or Filters()), self._counts)

    def searched(self, filters: Filters | None, unembedded: int) -> Searched:
        """Return how many documents the filters leave, with their years and languages."""
        passing = self._passing(filters or Filters()) & (self._is_first_section > 0)
        days = np.concatenate([self._first[passing], self._last[passing]])
        days = days[(days > FIRST_DAY) & (days < LAST_DAY)]
        years = (days.min(), days.max()) if len(days) else ()
        first, last = [int(day) // 10000 for day in years] or (None, None)
        at_any_date = self._passing(replace(filters or Filters(), date_from=None, date_to=None))
        undated = at_any_date & (self._is_first_section > 0) & (self._last == 0) & ~passing
        languages = self._languages.commonest_first(passing)
        return Searched(int(passing.sum()), first, last, languages, unembedded, int(undated.sum()))

    def _passing(self, filters: Filters) -> np.ndarray:
        """Return, for each entry, whether it is alive and passes the filters."""
        passing = self._alive > 0
        if filters.date_from:
            passing &= self._last >= date_range(filters.date_from)[0]
        if filters.date_to:
            passing &= (self._last > 0) & (self._first <= date_range(filters.date_to)[1])
        if filters.languages:
            passing &= self._languages.among(filters.languages)
        if filters.publications:
            passing &= self._publications.among(filters.publications)
        return passing


class _Names:
    """A column of names, held as small numbers."""

    def __init__(self, column: list[str | None]) -> None:
        self._codes = {name: code for code, name in enumerate(dict.fromkeys(column))}
        self._column = np.array(list(map(self._codes.__getitem__, column)), np.int32)

    def among(self, names: tuple[str, ...]) -> np.ndarray:
        return np.isin(self._column, [self._codes.get(name, -1) for name in names])

    def commonest_first(self, rows: np.ndarray) -> tuple[str, ...]:
        counts = np.bincount(self._column[rows], minlength=len(self._codes))
        present = {name: counts[code] for name, code in self._codes.items() if name and counts[code]}
        return tuple(sorted(present, key=lambda name: (-present[name], name)))


def statistics(catalogue: Catalogue, mark: Mark) -> Statistics:
    def counted(column: str) -> dict[str, int]:
        sql = f"""SELECT {column}, COUNT(*) FROM entries WHERE {mark.alive} AND {column} IS NOT NULL
            AND shift = 0 GROUP BY 1 ORDER BY 2 DESC, 1"""
        return dict(catalogue.database.rows(sql))

    by_year = f"""SELECT CASE first_day WHEN {FIRST_DAY} THEN last_day ELSE first_day END / 10000,
        SUM(shift = 0), SUM(count), ROUND(SUM(quality) / SUM(count), 3)
        FROM entries WHERE {mark.alive} GROUP BY 1 ORDER BY 1 NULLS LAST"""
    years = tuple(Year(*row) for row in catalogue.database.rows(by_year))
    documents, passages = sum(year.documents for year in years), sum(year.passages for year in years)
    return Statistics(documents, passages, counted("language"), counted("publication"), years)
