"""A profile: the weights that `reticent fit` found, and the settings that it found them under."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, Final, Literal, Self

from pydantic import BaseModel, FiniteFloat, ValidationError, model_validator

from reticent.runtime.errors import UsageError
from reticent.runtime.hashing import key

BUILT_IN = Path(__file__).parent / "presets" / "profile.json"
FORMAT: Final = 2
SEARCH_STEPS = "shortlist", "order", "rerank"
_MAX_BYTES = 20_000_000


class Profile(BaseModel):
    """The fitted weights of search and of confidence."""

    format: Literal[1, 2]
    settings: dict[str, Any]
    """The settings that it was fitted under, by dotted key. They name the models."""
    weights: dict[str, dict[str, FiniteFloat]]
    """The weight of each feature, for each step."""
    questions: str = ""
    """A short hash of each question that was fitted on, so that none of them certifies."""

    @model_validator(mode="after")
    def _migrated(self) -> Self:
        """Migrate a profile of format 1. Its weights for search stay; those for reading fit no signal now."""
        if self.format == 1:
            self.format = FORMAT
            self.weights = {step: self.weights[step] for step in SEARCH_STEPS if step in self.weights}
            for name in "reading.thorough", "reading.span_models":
                self.settings.pop(name, None)
        return self

    def weighted(self, step: str, features: Mapping[str, float]) -> float:
        """Return the weighted sum of a step's features. One that was not observed counts as zero."""
        weights = self.weights.get(step, {})
        return weights.get("constant", 0) + sum(weights.get(name, 0) * x for name, x in features.items())

    def identity(self, *steps: str) -> str:
        """Return a hash of the weights of those steps."""
        return key(repr([sorted(self.weights.get(step, {}).items()) for step in steps]))


def read_profile(path: Path) -> Profile:
    """Read a profile. It is read again only when its file has changed."""
    try:
        facts = path.stat()
        if facts.st_size > _MAX_BYTES:
            raise UsageError(f"{path} is over {_MAX_BYTES:,} bytes, too large for a profile. Check the path.")
        return _read(path, facts.st_ino, facts.st_mtime_ns)
    except OSError as error:
        raise UsageError(f"The profile {path} cannot be read: {error.strerror}. Check the path.") from error
    except ValidationError as error:
        first = error.errors()[0]
        raise UsageError(
            f"{path} is not a profile of this release ({'.'.join(map(str, first['loc'])) or 'file'}: "
            f"{first['msg']}). Give one that `reticent fit` wrote, or settings as TOML."
        ) from error


@lru_cache(maxsize=16)
def _read(path: Path, *version: int) -> Profile:
    """Parse a profile. `version` serves only as a key of the cache, so that a changed file is read again."""
    return Profile.model_validate_json(path.read_bytes())
