"""All that decides an index's content. Its hash names the index, so two models' vectors never meet."""

import hashlib
import json
from pathlib import Path
from typing import Any, NamedTuple

from reticent.core.settings import Settings
from reticent.core.settings.pipeline import EMBEDDER
from reticent.models import revisions
from reticent.models.embedder import load_embedder
from reticent.models.network import resolve

_FORMAT = 2
"""Raise it when cutting, terms or the index's files change: archives then build their indexes again."""
_EMBEDDED_TOKENS = 44
"""For the default embedder, on `train` questions. Other embedders read passages whole unless told."""
_LATER = "embedded_tokens", "per_vector"


class Recipe(NamedTuple):
    folder: Path
    settings: Settings
    """With nothing left for a cluster's worker to decide for itself."""
    text: str


def recipe_for(archive: Path, settings: Settings) -> Recipe:
    """An index of the first release stays in use, with its own vectors, unless the settings ask otherwise."""
    usual = _EMBEDDED_TOKENS if revisions.repository(settings.models.embedder) == EMBEDDER else 0
    asked = settings.passages.embedded_tokens
    runtime = {"models.runtime": resolve(settings.models.runtime)}
    decided = settings.changed(runtime | {"passages.embedded_tokens": usual if asked is None else asked})
    fields = {"format": _FORMAT, "embedder": load_embedder(decided.models).identity}
    text = json.dumps(fields | {"passages": decided.passages.model_dump()}, indent=2, sort_keys=True) + "\n"
    folder = archive / "indexes" / hashlib.sha256(text.encode()).hexdigest()[:16]
    if not (folder.exists() or asked or settings.passages.per_vector > 1):
        for path in sorted(archive.glob("indexes/*/recipe.json")):
            if not path.parent.suffix and _is_first_releases(_read(path), decided):
                return Recipe(path.parent, decided.changed({"passages.embedded_tokens": 0}), text)
    return Recipe(folder, decided, text)


def _is_first_releases(recipe: dict[str, Any], settings: Settings) -> bool:
    """It named the embedder as `name@revision/runtime`, and embedded passages whole."""
    name, runtime = settings.models.embedder, load_embedder(settings.models).identity.partition("/")[2]
    named, _, rest = str(recipe.get("embedder")).partition("@")
    return (
        recipe.get("format") == _FORMAT
        and recipe.get("passages") == settings.passages.model_dump(exclude=set(_LATER))
        and (named, rest[41:]) == (revisions.repository(name), runtime)
        and revisions.was_named(name, rest[:40])
    )


def _read(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}
