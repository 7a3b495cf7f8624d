"""One validated object holds every setting."""

import difflib
import hashlib
import json
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ValidationError

from reticent.runtime.errors import UsageError
from reticent.settings.chat import Chat
from reticent.settings.index import Index
from reticent.settings.ingest import Ingest
from reticent.settings.pipeline import Expansion, Models, Passages, Reading, Retrieval
from reticent.settings.profile import read_profile
from reticent.settings.section import Section
from reticent.settings.server import Server

_PRESETS = Path(__file__).parent / "presets"
_MAX_BYTES = 1_000_000


class Settings(Section):
    """Every setting, in tables such as `retrieval` and `reading`.

    It is validated, and cannot be changed in place. `Settings()` is the preset `default`. The manual's page
    on settings describes each one.
    """

    models: Models = Models()
    """The models of search, and how they run."""
    passages: Passages = Passages()
    """How documents are cut into passages."""
    retrieval: Retrieval = Retrieval()
    """Which retrievers run, and how deep search and reranking go."""
    expansion: Expansion = Expansion()
    """The ways of finding what a question's own words would miss."""
    reading: Reading = Reading()
    """The reader, how much it is given, and the threshold for an answer."""
    chat: Chat = Chat()
    """The language model, and how it is called."""
    index: Index = Index()
    """The limits that keep search fast in a large archive."""
    ingest: Ingest = Ingest()
    """How delivered files are read."""
    server: Server = Server()
    """How the reading room looks, whom it serves, and how much work it takes on."""

    @classmethod
    def load(cls, source: str | Path = "default") -> Self:
        """Load settings from a preset's name, a TOML file, or a profile that `fit` wrote."""
        path = _preset(str(source)) or Path(source)
        if not path.is_file():
            raise UsageError(f'"{source}" is neither a file nor a preset. The presets are {_presets()}.')
        if path.suffix.lower() == ".json":
            return cls().changed(read_profile(path).settings | {"models.profile": str(path.absolute())})
        table = read_toml(path)
        if isinstance(models := table.get("models"), dict) and isinstance(models.get("profile"), str):
            models["profile"] = str(path.absolute().parent / Path(models["profile"]).expanduser())
        base = table.pop("preset", None)
        if base is not None and not _preset(str(base)):
            raise UsageError(f'{path}: there is no preset "{base}". The presets are {_presets()}.')
        try:
            return (cls.load(base) if base else cls()).changed(table)
        except UsageError as error:
            raise UsageError(f"{path}: {error}") from error

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """Return a copy with other values, given as tables or by dotted keys: `{"retrieval.depth": 50}`."""
        values = self.model_dump()
        for key, value in changes.items():
            section, _, name = key.partition(".")
            table = {name: value} if name else value
            known = isinstance(values.get(section), dict) and isinstance(table, Mapping)
            values[section] = values[section] | dict(table) if known else table
        try:
            return self.model_validate(values)
        except ValidationError as error:
            raise UsageError(" ".join(self._explain(problem) for problem in error.errors())) from error

    @property
    def chat_is_local(self) -> bool:
        """Whether the language model runs in this process, and not on a server."""
        return {"local": True, "chat": False}.get(self.reading.reader, not self.chat.url)

    @property
    def calls_at_once(self) -> int | None:
        """How many questions of a batch go to a chat server at a time. None if no server reads them."""
        return self.chat.concurrency if self.reading.reader == "chat" else None

    def fingerprint(self, *names: str) -> str:
        """Return a short hash of the values of the named tables or dotted keys."""
        values = self.model_dump(mode="json")
        chosen = {}
        for name in names:
            section, _, key = name.partition(".")
            chosen[name] = values[section][key] if key else values[section]
        return hashlib.sha256(json.dumps(chosen, sort_keys=True).encode()).hexdigest()[:16]

    def _explain(self, problem: Mapping[str, Any]) -> str:
        """Put a validation error in words. For an unknown key, suggest the nearest known one."""
        key = ".".join(map(str, problem["loc"]))
        if problem["type"] != "extra_forbidden":
            given = "" if isinstance(problem["input"], dict) else f" = {problem['input']!r}"
            return f"{key}{given}: {problem['msg'].removeprefix('Value error, ')}."
        keys = [section for section, _ in self]
        keys += [
            f"{section}.{name}"
            for section, table in self
            if isinstance(table, BaseModel)
            for name, _ in table
        ]
        last = key.lower().rpartition(".")[2]

        def likeness(known: str) -> float:
            pairs = (key.lower(), known), (last, known.rpartition(".")[2])
            return sum(difflib.SequenceMatcher(None, *pair).ratio() for pair in pairs)

        return f'there is no setting "{key}". Did you mean "{max(keys, key=likeness)}"?'


def given_settings(given: Settings | str | Path | None) -> Settings:
    """Return the settings for what the API accepts: the object, a TOML file, a preset's name, or None."""
    return given if isinstance(given, Settings) else Settings.load(given or "default")


def read_toml(path: Path) -> dict[str, Any]:
    """Read a TOML file, or raise a `UsageError` that says what is wrong with it."""
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise UsageError(f"{path} is over {_MAX_BYTES:,} bytes, too large for settings. Check the path.")
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise UsageError(f"{path} is not UTF-8 (byte {error.start}). Save it as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path} is not valid TOML: {error}. Correct that line.") from error
    except RecursionError as error:
        raise UsageError(f"{path} is nested too deeply. Settings need three levels at most.") from error
    except OSError as error:
        raise UsageError(f"{path} cannot be read: {error.strerror}. Check the path.") from error


def _preset(name: str) -> Path | None:
    return next((path for path in _PRESETS.glob("*.toml") if path.stem == name), None)


def _presets() -> str:
    return ", ".join(sorted(path.stem for path in _PRESETS.glob("*.toml")))
