"""What a release has offered stays on offer.

After adding to the surface, record it: `python -m tests.test_released_surface`. That never removes a word.
"""

import inspect
import json
import tempfile
from pathlib import Path

from pydantic import BaseModel
from typer.main import get_command

import reticent
from reticent.cli.main import build
from reticent.server.app import create_app

RELEASED = Path(__file__).with_name("fixtures") / "surface.json"
INTERNAL = {"Archive.index", "Archive.gatherer", "Settings.model_config"}


def parameters(function):
    """One that can be given by position has that position."""
    found = inspect.signature(function).parameters.values()
    return [one.name if one.kind is one.KEYWORD_ONLY else f"{at}:{one.name}" for at, one in enumerate(found)]


def python():
    for name in reticent.__all__:
        found = getattr(reticent, name)
        yield name, [] if name in ("ReticentError", "Settings") else parameters(found)
        for member in vars(found) if inspect.isclass(found) else ():
            if not member.startswith("_") and f"{name}.{member}" not in INTERNAL:
                value = getattr(found, member)
                yield f"{name}.{member}", parameters(value) if callable(value) else []


def commands():
    for name, command in get_command(build()).commands.items():
        flags = (flag for one in command.params for flag in (*one.opts, *one.secondary_opts))
        yield f"reticent {name}", list(flags)


def settings():
    for name, section in reticent.Settings():
        yield f"[{name}]", list(type(section).model_fields) if isinstance(section, BaseModel) else []


def routes():
    with tempfile.TemporaryDirectory() as folder, reticent.Archive(folder, create=True) as archive:
        described = create_app(archive).openapi()
    for path, methods in described["paths"].items():
        for method, route in methods.items():
            yield f"{method.upper()} {path}", [one["name"] for one in route.get("parameters", ())]
    for name, schema in described["components"]["schemas"].items():
        yield f"JSON {name}", list(schema.get("properties", ()))


def offered():
    return dict(item for part in (python, commands, settings, routes) for item in part())


def released():
    return json.loads(RELEASED.read_text(encoding="utf-8"))


def test_every_released_name_argument_flag_setting_and_route_is_still_offered():
    now = offered()
    assert [name for name in released() if name not in now] == []
    assert [
        (name, word) for name, words in released().items() for word in words if word not in now[name]
    ] == []


if __name__ == "__main__":
    surface = released()
    for name, words in offered().items():
        surface[name] = list(dict.fromkeys([*surface.get(name, ()), *words]))
    lines = (f" {json.dumps(name)}: {json.dumps(words)}" for name, words in surface.items())
    RELEASED.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
