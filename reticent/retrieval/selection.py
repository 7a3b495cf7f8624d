"""The part of an index that filters leave, and its counts."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from reticent.core.dates import date_range, parse_date
from reticent.core.errors import InputError, UsageError
from reticent.core.evidence import Filters, Searched
from reticent.retrieval.catalogue import Catalogue, Mark
from reticent.store.database import IN_LIST, listed


@dataclass(frozen=True, slots=True)
class Year:
    year: int | None
    """None for undated documents."""
    documents: int
    passages: int
    quality: float | None
    """The mean estimated OCR quality of the passages."""


@dataclass(frozen=True, slots=True)
class Statistics:
    """Withdrawn documents are not counted."""

    documents: int
    passages: int
    languages: dict[str, int]
    publications: dict[str, int]
    years: tuple[Year, ...]


def checked(filters: Filters | None) -> Filters | None:
    """Filters with ISO dates, or None where they leave everything."""
    if filters is None:
        return None
    try:
        first, last = (parse_date(date) if date else None for date in (filters.date_from, filters.date_to))
    except (InputError, ValueError) as error:
        raise UsageError(f"A filter's date cannot be read: {error}") from error
    if first and last and date_range(first)[0] > date_range(last)[1]:
        raise UsageError(f"The dates run backwards, from {first} to {last}. Swap them.")
    publications, languages = (
        (names,)
        if isinstance(names, str)
        else tuple(name.encode(errors="replace").decode() for name in names)
        for names in (filters.publications, filters.languages)
    )
    plain = Filters(first, last, publications, languages)
    return None if plain == Filters() else plain


def allowed(catalogue: Catalogue, mark: Mark, filters: Filters | None) -> np.ndarray:
    """For each passage id, whether it may be found."""
    if filters is None:
        spans = [death[1:] for death in catalogue.deaths(0, mark.change)]
    else:
        condition, values = _condition(mark, filters)
        spans = [
            (row[0], row[1])
            for row in catalogue.database.rows(f"SELECT first, count FROM entries WHERE {condition}", *values)
        ]
    mask = np.full(mark.passages, filters is None)
    for first, count in spans:
        mask[first : first + count] = filters is not None
    return mask


def searched(catalogue: Catalogue, mark: Mark, filters: Filters | None, unembedded: int) -> Searched:
    condition, values = _condition(mark, filters or Filters())
    rows = catalogue.database.rows(
        f"""SELECT language, COUNT(*) AS documents,
            MIN(first_day) / 10000 AS first, MAX(last_day) / 10000 AS last
        FROM entries WHERE {condition} GROUP BY language ORDER BY documents DESC, language""",
        *values,
    )
    dated = [row for row in rows if row["first"] is not None]
    return Searched(
        sum(row["documents"] for row in rows),
        min((row["first"] for row in dated), default=None),
        max((row["last"] for row in dated), default=None),
        tuple(row["language"] for row in rows if row["language"]),
        unembedded,
    )


def statistics(catalogue: Catalogue, mark: Mark) -> Statistics:
    def counted(column: str) -> dict[str, int]:
        sql = f"""SELECT {column}, COUNT(*) FROM entries WHERE {mark.alive} AND {column} IS NOT NULL
            GROUP BY 1 ORDER BY 2 DESC, 1"""
        return {row[0]: row[1] for row in catalogue.database.rows(sql)}

    by_year = f"""SELECT first_day / 10000, COUNT(*), SUM(count), ROUND(SUM(quality) / SUM(count), 3)
        FROM entries WHERE {mark.alive} GROUP BY 1 ORDER BY 1 NULLS LAST"""
    years = tuple(Year(*row) for row in catalogue.database.rows(by_year))
    documents, passages = sum(year.documents for year in years), sum(year.passages for year in years)
    return Statistics(documents, passages, counted("language"), counted("publication"), years)


def _condition(mark: Mark, filters: Filters) -> tuple[str, list[Any]]:
    parts: dict[str, Any] = {}
    if filters.date_from:
        parts["last_day >= ?"] = date_range(filters.date_from)[0]
    if filters.date_to:
        parts["first_day <= ?"] = date_range(filters.date_to)[1]
    if filters.languages:
        parts[f"language {IN_LIST}"] = listed(filters.languages)
    if filters.publications:
        parts[f"publication {IN_LIST}"] = listed(filters.publications)
    return " AND ".join([mark.alive, *parts]), list(parts.values())
