"""The exceptions whose messages are for people to read."""


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and the place, for people to read."""


class StorageError(Exception):
    """A disk or a bucket failed. That says nothing about the file, so another try may succeed.

    It is no OSError, because zipfile takes any of those for a sign that a file is no zip.
    """

    @classmethod
    def because_of(cls, error: Exception, what_failed: str) -> "StorageError":
        """Return an error for people to read. A bucket's own message would show its address."""
        reason = getattr(error, "strerror", None) or "the storage failed, or its connection broke"
        return cls(f"{what_failed}: {reason}.")


class SlowRunWarning(RuntimeWarning):
    """The work would be far faster with a compiled kernel. The message says how to get one."""
