"""Fills the templates. Everything that goes into a page is escaped."""

import base64
import json
from collections.abc import Mapping
from typing import Any

import jinja2

from reticent.core.settings import Settings


def render(template: str, **context: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("reticent.eval.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"embedded": _embedded, "number": number, "estimate": estimate}
    environment.filters |= {"p_value": p_value, "label": lambda name, labels: labels[name]}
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


def number(value: float | None, signed: bool = False) -> str:
    if value is None:
        return "–"
    return f"{value:{'+' if signed else ''}.{0 if abs(value) >= 10 else 2}f}"


def p_value(p: float | None) -> str:
    return "–" if p is None else "< 0.001" if p < 0.001 else f"{p:.3f}"


def bounded(figure: Mapping[str, Any], signed: bool = False) -> str:
    """An `Estimate`, as JSON, without its denominator."""
    value, low, high = (number(figure[name], signed) for name in ("value", "low", "high"))
    return value if figure["low"] is None else f"{value} ({low} to {high})"


def estimate(figure: Mapping[str, Any], signed: bool = False) -> str:
    """An `Estimate`, as JSON, in running text."""
    if figure["value"] is None:
        return "no figure"
    value, low, high = (number(figure[name], signed) for name in ("value", "low", "high"))
    bounds = "" if figure["low"] is None else f"{low} to {high}; "
    return f"{value} ({bounds}n = {figure['n']:,})"


def _embedded(svg: str) -> str:
    """As an image's address: there an SVG runs no script, and its ids clash with no other's."""
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
