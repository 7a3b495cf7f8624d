"""Gives the fitted weights for some settings, and objects if they were fitted to other models."""

import logging
from functools import cache
from pathlib import Path
from typing import Any

from reticent.runtime.errors import UsageError
from reticent.settings import Settings
from reticent.settings.profile import BUILT_IN, Profile, read_profile

_DEPENDS_ON = {
    "shortlist": ("models.embedder",),
    "order": ("models.embedder",),
    "rerank": ("models.embedder", "models.reranker"),
    "confidence": ("models.reranker", "reading.span_models"),
    "proposal": ("models.reranker",),
}


def profile_of(settings: Settings) -> Profile:
    """Return the profile that the settings name, with the built-in weights for any step that it lacks."""
    built_in = read_profile(BUILT_IN)
    if not settings.models.profile:
        return built_in
    own = read_profile(Path(settings.models.profile).expanduser())
    if own.weights.keys() >= built_in.weights.keys():
        return own
    _warn_once(
        f"The profile {settings.models.profile} has no weights for this release's reader, which uses the "
        "built-in ones. Run `reticent fit` again."
    )
    return own.model_copy(update={"weights": built_in.weights | own.weights})


def fitted(settings: Settings, step: str) -> Profile:
    """Return the profile for a step, after checking that the step's models are those that it was fitted to.

    A mismatch is an error for a user's own profile, and a warning for the built-in one.
    """
    profile = profile_of(settings)
    for name in _DEPENDS_ON[step]:
        used = value_of(settings, name)
        # Without a second reader, every language is read as most are anyway.
        if used and _unpinned(used) != _unpinned(fitted_for := profile.settings.get(name, used)):
            mismatch = f"was fitted with {name} = {fitted_for!r}, and not with {used!r}."
            if settings.models.profile:
                raise UsageError(
                    f"The profile {settings.models.profile} {mismatch} Use that, or run `reticent fit` again."
                )
            _warn_once(f"The built-in profile {mismatch} Run `reticent fit` before you trust a confidence.")
    return profile


def _unpinned(value: Any) -> Any:
    """Remove the `@revision` from a model's name."""
    return value.partition("@")[0] if isinstance(value, str) else value


def value_of(settings: Settings, name: str) -> Any:
    """Return the setting of that dotted key."""
    section, _, field = name.partition(".")
    return getattr(getattr(settings, section), field)


_warn_once = cache(logging.getLogger(__name__).warning)
