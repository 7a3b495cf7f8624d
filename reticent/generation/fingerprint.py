"""All that decides what Reticent answers. Calibrations and runs count for as long as it stands."""

import json

from reticent.generation.readers.lookup import load_reader
from reticent.models import revisions
from reticent.models.network import resolve
from reticent.records.calibration import ANSWERING_VERSION
from reticent.runtime.hashing import key
from reticent.settings import Settings
from reticent.settings.fitted import profile_of
from reticent.settings.profile import SEARCH_STEPS


def identity(settings: Settings, *, reads: bool = True) -> dict[str, list[str]]:
    """By part. Unless it `reads`, that of search alone."""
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
        "code": [str(ANSWERING_VERSION)],
    }


def fingerprint(settings: Settings) -> str:
    return key(*(value for part in identity(settings).values() for value in part))[:16]


def models(settings: Settings, *, reads: bool = True) -> dict[str, str]:
    """Each loaded model's commit, or for one in a folder the hash of its weights."""
    pins = {name: revisions.pin(name) for name in _names(settings, reads)}
    return {revisions.repository(name): pin.commit or pin.weights for name, pin in pins.items()}


def _names(settings: Settings, reads: bool) -> list[str]:
    searching = settings.models.embedder, settings.models.reranker, settings.expansion.ner_model
    names = *searching, *(load_reader(settings).models() if reads else ())
    return [name for name in names if name]
