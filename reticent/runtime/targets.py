"""Imports and calls the functions that users give as a reader, retriever, system or judge."""

import importlib.util
import inspect
import json
import pkgutil
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

from reticent.runtime.errors import ModelError, ReticentError, UsageError
from reticent.runtime.hashing import key

Given = str | Callable[..., Any]
ROLES = {"reader": ("question", "passages"), "retriever": ("documents",), "system": ("documents",)}
_ARGUMENTS = ROLES | {"judge": ("question", "reply", "answers"), "engine": ("image",)}


class Target:
    """A user's function, given as `file.py:name`, as `package.module:name` or as the callable itself.

    The constructor checks that it takes the arguments of its `role`. A named function is imported on use, so
    that a cluster's worker imports its own copy.
    """

    def __init__(self, role: str, given: Given, folder: Path = Path()) -> None:
        self.role, self._given, self._folder = role, given, folder.absolute()
        self.name = given if isinstance(given, str) else getattr(given, "__name__", type(given).__name__)
        try:
            signature = inspect.signature(self.function)
            signature.bind(*_ARGUMENTS[role])
        except (TypeError, ValueError) as error:
            expected = f"{role}({', '.join(_ARGUMENTS[role])})"
            raise UsageError(f"The {role} {self.name} cannot be called as {expected}: {error}.") from error
        self.keywords = set(signature.parameters)
        self.identity = key(self.name, _source_and_values(self.function))

    @property
    def function(self) -> Callable[..., Any]:
        return _imported(self._given, self._folder) if isinstance(self._given, str) else self._given

    def call(
        self, *arguments: Any, made: Any = None, failure: type[ReticentError] = ModelError, **offered: Any
    ) -> Any:
        """Call the target, or a function that it `made`, with those `offered` keywords that it takes.

        An exception in the user's code is raised again as `failure`.
        """
        function, told = made or self.function, {}
        with suppress(ValueError):  # A built-in function may have no signature.
            taken = inspect.signature(function).parameters
            told = {name: value for name, value in offered.items() if name in taken and value is not None}
        try:
            return function(*arguments, **told)
        except ReticentError:
            raise
        except (Exception, SystemExit) as error:
            raise failure(f"The {self.role} {self.name} raised {type(error).__name__}: {error}") from error


def _imported(target: str, folder: Path) -> Any:
    """Import what a target names. A relative path or a local module is looked for in `folder`."""
    place, _, name = target.rpartition(":")
    try:
        if place.endswith(".py"):
            path = folder / Path(place).expanduser()
            place = _module(path, path.read_bytes())
        elif not place:
            raise ValueError("it has no colon")
        elif str(folder) not in sys.path:
            sys.path.append(str(folder))
        return pkgutil.resolve_name(f"{place}:{name}")
    except (Exception, SystemExit) as error:
        raise UsageError(
            f"{target} cannot be imported ({type(error).__name__}: {error}). "
            "Give file.py:name or package.module:name, and install what it imports."
        ) from error


@cache
def _module(path: Path, source: bytes) -> str:
    """Run a file as a module, once for each content, and return the module's name in `sys.modules`."""
    name = f"target_{key(str(path), source.hex())[:12]}"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    sys.path.append(str(path.parent))
    exec(compile(source, path, "exec"), vars(module))
    return name


def _source_and_values(function: Any) -> str:
    """Describe a function by its source file and the plain values bound into it, to notice changes.

    What it loads from other files cannot be seen.
    """
    if isinstance(function, partial):
        return _source_and_values(function.func) + _scalars([*function.args, *function.keywords.values()])
    owner, source = getattr(function, "__self__", function), ""
    bound = [*getattr(owner, "__dict__", {}).values(), *(getattr(function, "__defaults__", None) or ())]
    with suppress(OSError, TypeError, ValueError):
        source = "".join(inspect.findsource(function if inspect.isroutine(function) else type(function))[0])
    with suppress(TypeError, ValueError):
        bound += [function.__code__.co_code.hex()] if inspect.isfunction(function) else []
        bound += inspect.getclosurevars(function).nonlocals.values()
    return source + _scalars(bound)


def _scalars(values: list[Any]) -> str:
    return json.dumps([value for value in values if isinstance(value, str | int | float)])
