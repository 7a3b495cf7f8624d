"""Settings for reading delivered files."""

from reticent.core.settings.section import Section


class Ingest(Section):
    pass
