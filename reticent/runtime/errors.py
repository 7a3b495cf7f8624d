"""Errors that people can act on. Each message names the place, the cause and the remedy."""


class ReticentError(Exception):
    """Something failed, and the message says what to do."""


class UsageError(ReticentError):
    """The call itself is wrong: an argument or a setting."""


class InputError(ReticentError):
    """A file cannot be read as it stands."""


class ArchiveError(ReticentError):
    """An archive is missing, busy, damaged or from a newer release."""


class ModelError(ReticentError):
    """A model could not be loaded, or a call to it failed."""


class TooLong(UsageError):
    """A question within the limit of characters that still leaves a model no room."""
