"""Writes figures and their intervals as text, in the same way in every sentence and table."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Entry(NamedTuple):
    """A cell of a table: a figure, its interval, a note, and for a difference its verdict."""

    text: str
    range: str = ""
    note: str = ""
    """The denominator of a figure, or the p-value of a difference."""
    verdict: str = ""

    @property
    def clear(self) -> bool:
        """Whether this is a difference that the questions tell from zero."""
        return self.verdict in ("better", "worse")


def number(value: float | None, signed: bool = False, digits: int = 2) -> str:
    """Write a number, or a dash for None. From 10 upwards it has no decimals."""
    if value is None:
        return "–"
    return f"{round(value, 9) + 0:{'+' if signed else ''}.{0 if abs(value) >= 10 else digits}f}"


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def entry(figure: Mapping[str, Any] | None, signed: bool = False, digits: int = 2) -> Entry:
    """Make a table's cell from an estimate or a difference, given as JSON."""
    if not figure or figure["value"] is None:
        return Entry("–")
    value, low, high = (number(figure[name], signed, digits) for name in ("value", "low", "high"))
    note = p_value(figure["p"]) if "verdict" in figure else f"n = {figure['n']:,}"
    return Entry(value, "" if figure["low"] is None else f"{low} to {high}", note, figure.get("verdict", ""))


def bounded(figure: Mapping[str, Any], signed: bool = False, digits: int = 2) -> str:
    """Write an estimate with its interval, as in "0.30 (0.17 to 0.46)"."""
    found = entry(figure, signed, digits)
    return found.text + f" ({found.range})" * bool(found.range)


def estimate(figure: Mapping[str, Any], signed: bool = False) -> str:
    """Write an estimate with its interval and denominator, as in "0.30 (0.17 to 0.46; n = 46)"."""
    found = entry(figure, signed)
    about = "; ".join(filter(None, [found.range, f"n = {figure['n']:,}"]))
    return "no figure" if figure["value"] is None else f"{found.text} ({about})"
