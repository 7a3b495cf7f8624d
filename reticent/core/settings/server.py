"""Settings for the reading room."""

from reticent.core.settings.section import Section


class Server(Section):
    pass
