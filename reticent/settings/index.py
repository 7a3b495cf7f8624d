"""Settings for how the indexes grow. `docs/settings.md` describes each."""

from pydantic import Field

from reticent.settings.section import Section


class Index(Section):
    """The limits that keep search fast in a large archive."""

    block: int = Field(32_768, ge=1024)
    spare: int = Field(300, ge=1, le=100_000)
    postings: int = Field(120_000, ge=1)
    vocabulary: int = Field(400_000, ge=0)
