"""Settings for how the indexes grow. `docs/scale.md` describes each."""

from pydantic import Field

from reticent.core.settings.section import Section


class Index(Section):
    block: int = Field(32_768, ge=1024)
    probes: int = Field(24, ge=1)
    postings: int = Field(400_000, ge=1)
