"""Settings for language models."""

from reticent.core.settings.section import Section


class Chat(Section):
    pass
