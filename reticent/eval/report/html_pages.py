"""Fills the templates. Everything that goes into a page is escaped."""

import base64
import json
from collections.abc import Mapping
from typing import Any

import jinja2

from reticent.eval.report.typesetting import Entry
from reticent.settings import Settings


def render(template: str, **context: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("reticent.eval.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"embedded": _embedded, "number": number, "estimate": estimate}
    environment.filters |= {"entry": entry, "label": lambda name, labels: labels[name]}
    return environment.get_template(template).render(context)


def changed_settings(settings: Mapping[str, Any]) -> str:
    """Those that are not as in the preset `default`. An address may be private, and is left out."""
    usual = Settings().model_dump(mode="json")
    changed = (
        f"{section}.{name} = {json.dumps(value, ensure_ascii=False)}"
        for section in settings.keys() & usual.keys() - {"server"}
        for name, value in settings[section].items()
        if value != usual[section].get(name) and name != "url"
    )
    return ", ".join(sorted(changed)) or "the defaults"


def number(value: float | None, signed: bool = False, digits: int = 2) -> str:
    if value is None:
        return "–"
    return f"{round(value, 9) + 0:{'+' if signed else ''}.{0 if abs(value) >= 10 else digits}f}"


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def entry(figure: Mapping[str, Any] | None, signed: bool = False, digits: int = 2) -> Entry:
    """An `Estimate` or a difference, as JSON, for a table."""
    if not figure or figure["value"] is None:
        return Entry("–")
    value, low, high = (number(figure[name], signed, digits) for name in ("value", "low", "high"))
    note = p_value(figure["p"]) if "verdict" in figure else f"n = {figure['n']:,}"
    return Entry(value, "" if figure["low"] is None else f"{low} to {high}", note, figure.get("verdict", ""))


def bounded(figure: Mapping[str, Any], signed: bool = False, digits: int = 2) -> str:
    """An `Estimate`, as JSON, without its denominator."""
    found = entry(figure, signed, digits)
    return found.text + f" ({found.range})" * bool(found.range)


def estimate(figure: Mapping[str, Any], signed: bool = False) -> str:
    """An `Estimate`, as JSON, in running text."""
    found = entry(figure, signed)
    about = "; ".join(filter(None, [found.range, f"n = {figure['n']:,}"]))
    return "no figure" if figure["value"] is None else f"{found.text} ({about})"


def _embedded(svg: str) -> str:
    """As an image's address: there an SVG runs no script, and its ids clash with no other's."""
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
