"""An index's recipe: all that decides its content.

The recipe's hash names the index's folder, so that the vectors of two models are never mixed.
"""

import hashlib
import json
from pathlib import Path
from typing import NamedTuple

from reticent.index.migrations import earlier_index
from reticent.models.embedder import load_embedder
from reticent.models.network import resolve
from reticent.settings import Settings

INDEX_FORMAT = 3
"""Raise it when cutting, terms or the index's files change."""


class Recipe(NamedTuple):
    """Where the index for some settings lies, and how it is built."""

    folder: Path
    settings: Settings
    """The settings, with nothing left for a cluster's worker to decide for itself."""
    text: str
    """The content of the index's `recipe.json`."""
    outdated: bool = False
    """Whether an earlier release built it, without stories."""


def recipe_for(archive: Path, settings: Settings) -> Recipe:
    """Return the recipe for these settings.

    If only an earlier release's index fits them, that one is used.
    """
    decided = settings.changed({"models.runtime": resolve(settings.models.runtime)})
    fields = {"format": INDEX_FORMAT, "embedder": load_embedder(decided.models).identity}
    text = json.dumps(fields | {"passages": decided.passages.model_dump()}, indent=2, sort_keys=True) + "\n"
    folder = archive / "indexes" / hashlib.sha256(text.encode()).hexdigest()[:16]
    if not folder.exists() and (earlier := earlier_index(archive, decided)):
        return Recipe(*earlier, text, outdated=True)
    return Recipe(folder, decided, text)
