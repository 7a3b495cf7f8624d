"""All that decides an index's content. Its hash names the index, so two models' vectors never meet."""

import hashlib
import json
from pathlib import Path
from typing import Any, NamedTuple

from reticent.models import revisions
from reticent.models.embedder import load_embedder
from reticent.models.network import resolve
from reticent.settings import Settings

INDEX_FORMAT = 3
"""Raise it when cutting, terms or the index's files change."""
_BEFORE_STORIES = 2


class Recipe(NamedTuple):
    folder: Path
    settings: Settings
    """With nothing left for a cluster's worker to decide for itself."""
    text: str
    outdated: bool = False
    """Whether an earlier release built it, without stories."""


def recipe_for(archive: Path, settings: Settings) -> Recipe:
    """An earlier release's index stays in use, with its own vectors, until `check` replaces it."""
    decided = settings.changed({"models.runtime": resolve(settings.models.runtime)})
    fields = {"format": INDEX_FORMAT, "embedder": load_embedder(decided.models).identity}
    text = json.dumps(fields | {"passages": decided.passages.model_dump()}, indent=2, sort_keys=True) + "\n"
    folder = archive / "indexes" / hashlib.sha256(text.encode()).hexdigest()[:16]
    if not folder.exists():
        for path in sorted(archive.glob("indexes/*/recipe.json")):
            if not path.parent.suffix and (own := _as_built(_read(path), decided)):
                return Recipe(path.parent, own, text, outdated=True)
    return Recipe(folder, decided, text)


def _as_built(recipe: dict[str, Any], settings: Settings) -> Settings | None:
    """The settings of an earlier release's index, if they are these but for the words that it embedded."""
    if recipe.get("format") != _BEFORE_STORIES or not isinstance(recipe.get("passages"), dict):
        return None
    built = {"embedded_tokens": 0, "per_vector": 1} | recipe["passages"]
    wanted = settings.passages.model_dump(exclude={"stories"})
    wanted["embedded_tokens"] = wanted["embedded_tokens"] or built["embedded_tokens"]
    if built != wanted or not _same_embedder(str(recipe.get("embedder")), settings):
        return None
    return settings.changed({"passages": built | {"stories": False}})


def _same_embedder(recorded: str, settings: Settings) -> bool:
    """The first release named it as `name@revision/runtime`."""
    name, identity = settings.models.embedder, load_embedder(settings.models).identity
    named, _, rest = recorded.partition("@")
    return recorded == identity or (
        (named, rest[41:]) == (revisions.repository(name), identity.partition("/")[2])
        and revisions.was_named(name, rest[:40])
    )


def _read(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}
