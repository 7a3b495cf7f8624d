"""Fills the HTML templates. Everything that goes into a page is escaped."""

import base64
import json
from collections.abc import Mapping, Sequence
from typing import Any

import jinja2

from reticent.eval.report.typesetting import Table
from reticent.eval.summary.formatting import entry, estimate, number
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


def notebook_html(finding: str, warnings: Sequence[str], tables: Sequence[Table]) -> str:
    """Return what a notebook shows of an evaluation, a comparison or a sweep."""
    return render("notebook.html", finding=finding, warnings=warnings, tables=tables)


def changed_settings(settings: Mapping[str, Any]) -> str:
    """List the settings that differ from the defaults. An address may be private, and is left out."""
    usual = Settings().model_dump(mode="json")
    changed = (
        f"{section}.{name} = {json.dumps(value, ensure_ascii=False)}"
        for section in settings.keys() & usual.keys() - {"server"}
        for name, value in settings[section].items()
        if value != usual[section].get(name) and name != "url"
    )
    return ", ".join(sorted(changed)) or "the defaults"


def _embedded(svg: str) -> str:
    """Turn an SVG into an image's address. There it runs no script, and its ids clash with no others."""
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
