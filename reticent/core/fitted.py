"""The weights for some settings. They never meet another model silently."""

import logging
from functools import cache
from pathlib import Path
from typing import Any

from reticent.core.errors import UsageError
from reticent.core.settings import Settings
from reticent.core.settings.profile import BUILT_IN, Profile, read_profile

SEARCH_STEPS = "shortlist", "order", "rerank"
_SPANS = "models.reranker", "reading.span_models"
_DEPENDS_ON = {
    "shortlist": ("models.embedder",),
    "order": ("models.embedder",),
    "rerank": ("models.embedder", "models.reranker"),
    "choice": _SPANS,
    "confidence": _SPANS,
    "proposal": (*_SPANS, "chat.model"),
}


def profile_of(settings: Settings) -> Profile:
    return read_profile(Path(settings.models.profile or BUILT_IN).expanduser())


def fitted(settings: Settings, step: str) -> Profile:
    """A user's profile is for its own models alone. The built-in one serves any, and says so."""
    profile = profile_of(settings)
    for name in _DEPENDS_ON[step]:
        used = value_of(settings, name)
        if _unpinned(used) != _unpinned(fitted_for := profile.settings.get(name, used)):
            mismatch = f"was fitted with {name} = {fitted_for!r}, and not with {used!r}."
            if settings.models.profile:
                raise UsageError(
                    f"The profile {settings.models.profile} {mismatch} Use that, or run `reticent fit` again."
                )
            _warn_once(f"The built-in profile {mismatch} Run `reticent fit` before you trust a confidence.")
    return profile


def _unpinned(value: Any) -> Any:
    return value.partition("@")[0] if isinstance(value, str) else value


def value_of(settings: Settings, name: str) -> Any:
    if name == "chat.model" and settings.chat_is_local:
        return settings.chat.local_model
    section, _, field = name.partition(".")
    return getattr(getattr(settings, section), field)


_warn_once = cache(logging.getLogger(__name__).warning)
