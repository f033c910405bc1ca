"""The one exception that callers need to catch."""


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and the place, for people to read."""
