"""All that decides what Reticent answers. Calibrations and runs count for as long as it stands."""

import json

from reticent.core.hashing import key
from reticent.core.settings import Settings
from reticent.generation.readers.lookup import load_reader
from reticent.models import revisions
from reticent.models.network import resolve
from reticent.retrieval import fusion

ANSWERING_VERSION = 1
"""Raise it with any change of code that changes an answer or its confidence."""


def identity(settings: Settings, *, reads: bool = True) -> dict[str, list[str]]:
    """By part. Unless it `reads`, that of search alone."""
    reader = load_reader(settings)
    reading = [f"reading.{name}" for name, _ in settings.reading if reads and name != "min_confidence"]
    chats = (reads and reader.prompted) or settings.expansion.rewordings
    return {
        "settings": [
            settings.fingerprint("models", "passages", "retrieval", "expansion", "index", *reading),
            json.dumps(settings.chat.identity if chats else None, sort_keys=True),
        ],
        "weights": [reader.weights() if reads else "", fusion.WEIGHTS.read_text(encoding="utf-8")],
        "models": [resolve(settings.models.runtime), *models(settings, reads=reads).values()],
        # Calibrations of version 1 were stored without it.
        "code": [str(ANSWERING_VERSION)] * (ANSWERING_VERSION > 1),
    }


def fingerprint(settings: Settings) -> str:
    return key(*(value for part in identity(settings).values() for value in part))[:16]


def models(settings: Settings, *, reads: bool = True) -> dict[str, str]:
    """The revision of each model that is loaded."""
    searching = settings.models.embedder, settings.models.reranker, settings.expansion.ner_model
    names = *searching, *(load_reader(settings).models() if reads else ())
    return {name: revisions.revision(name) for name in names if name}
