"""Settings for how the indexes grow."""

from reticent.core.settings.section import Section


class Index(Section):
    pass
