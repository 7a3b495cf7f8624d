"""Finds a reader by its name: `quoting` is `QuotingReader` in `quoting.py`, and so on."""

from importlib import import_module

from reticent.generation.candidates import Reader
from reticent.settings import Settings

_MODULES = {"chat": "language_model", "local": "language_model"}


def load_reader(settings: Settings) -> Reader:
    name = _MODULES.get(settings.reading.reader, settings.reading.reader)
    module = import_module(f"reticent.generation.readers.{name}")
    return getattr(module, name.title().replace("_", "") + "Reader")(settings)
