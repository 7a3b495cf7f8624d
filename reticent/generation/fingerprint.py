"""Identifies everything that decides an answer: the settings, fitted weights, models and code.

Whatever is stored about answers holds only while this identity stays the same. Its one variable part is how
strictly the code counts. A calibration must outlast releases that answer alike, so for it the code is
`ANSWERING_VERSION`. An unfinished run must not outlast a single edit, so for it the source counts as well.
"""

import hashlib
import json
from functools import cache
from pathlib import Path

from reticent.generation.readers.lookup import load_reader
from reticent.models import revisions
from reticent.models.network import resolve
from reticent.records.calibration import ANSWERING_VERSION
from reticent.runtime.hashing import key
from reticent.settings import Settings
from reticent.settings.fitted import profile_of
from reticent.settings.profile import SEARCH_STEPS

_PACKAGE = Path(__file__).parent.parent
_PRESENTATION = "cli", "server", "eval/report", "eval/summary"
"""Folders that only present results. An edit anywhere else may change an answer."""


def identity(settings: Settings, *, reads: bool = True, source: bool = False) -> dict[str, list[str]]:
    """Return what decides an answer, under the keys `settings`, `weights`, `models` and `code`.

    If `reads` is false, only what decides a search counts. If `source` is true, any edit to the code counts.
    """
    reader = load_reader(settings)
    reading = [f"reading.{name}" for name, _ in settings.reading if reads and name != "min_confidence"]
    # Models count by their weights, and not by their names.
    reading = [name for name in reading if name != "reading.encoder"]
    named = ["models.query_prefix", "models.passage_prefix"]
    chats = (reads and reader.prompted) or settings.expansion.rewordings
    return {
        "settings": [
            settings.fingerprint(*named, "passages", "retrieval", "expansion", "index", *reading),
            json.dumps(settings.chat.identity if chats else None, sort_keys=True),
        ],
        "weights": [reader.weights() if reads else "", profile_of(settings).identity(*SEARCH_STEPS)],
        "models": [resolve(settings.models.runtime), *map(revisions.revision, _names(settings, reads))],
        "code": [str(ANSWERING_VERSION), source_hash()] if source else [str(ANSWERING_VERSION)],
    }


def fingerprint(settings: Settings) -> str:
    """Return the hash of the identity under which a calibration is stored."""
    return key(*(value for part in identity(settings).values() for value in part))[:16]


@cache
def source_hash(package: Path = _PACKAGE) -> str:
    """Hash the package's code, presets and weights, except for the folders that only present results."""
    hashed = hashlib.sha256()
    for path in sorted(package.rglob("*")):
        presents = any(path.is_relative_to(package / folder) for folder in _PRESENTATION)
        if path.suffix in (".py", ".json", ".toml") and not presents:
            hashed.update(path.read_bytes())
    return hashed.hexdigest()[:16]


def models(settings: Settings, *, reads: bool = True) -> dict[str, str]:
    """Return the commit of each model that these settings load. A model in a folder has its weights' hash."""
    pins = {name: revisions.pin(name) for name in _names(settings, reads)}
    return {revisions.repository(name): pin.commit or pin.weights for name, pin in pins.items()}


def _names(settings: Settings, reads: bool) -> list[str]:
    """List the models that search loads, and those of the reader if `reads` is true."""
    searching = settings.models.embedder, settings.models.reranker, settings.expansion.ner_model
    names = *searching, *(load_reader(settings).models() if reads else ())
    return [name for name in names if name]
