"""Errors that people can act on. Each message names the place, the cause and the remedy."""


class ReticentError(Exception):
    """The base of every error that Reticent raises. Its message names the cause and the remedy."""


class UsageError(ReticentError):
    """The call itself is wrong: an argument or a setting."""


class InputError(ReticentError):
    """A file cannot be read as it stands."""


class ArchiveError(ReticentError):
    """An archive is missing, busy, damaged or from a newer release."""


class ModelError(ReticentError):
    """A model could not be loaded, or a call to it failed."""


class TooLong(UsageError):
    """A question is within the limit of characters, but has so many tokens that a model has no room left."""


def unknown_document(id: str) -> UsageError:
    """Make the error for an id that names no document, or a withdrawn one. It does not tell which."""
    return UsageError(f'The archive has no document "{id}", or it is withdrawn. Check the id.')
