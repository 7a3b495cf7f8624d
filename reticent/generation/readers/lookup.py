"""Readers by name, imported on use."""

from reticent.core.settings import Settings
from reticent.generation.candidates import Reader


def load_reader(settings: Settings) -> Reader:
    if settings.reading.reader == "quoting":
        from reticent.generation.readers.quoting import QuotingReader

        return QuotingReader(settings)
    if settings.reading.reader == "sentence":
        from reticent.generation.readers.sentence import SentenceReader

        return SentenceReader(settings)
    from reticent.generation.readers.language_model import LanguageModelReader

    return LanguageModelReader(settings)
