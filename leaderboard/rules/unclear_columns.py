"""Refusing a table whose columns are unclear, in words that suit the way that it came.

The library's own message names a command's options, which a page or a bundle does not have.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from scoring.errors import InputError
from scoring.formats import UnclearColumnsError


def without_options(error: Exception) -> str:
    """Return the error's message for a page that offers the choice of columns itself."""
    return error.doubt if isinstance(error, UnclearColumnsError) else str(error)


@contextmanager
def advising(advice: str) -> Iterator[None]:
    """Give this advice, in place of a command's options, if the block finds columns unclear."""
    try:
        yield
    except UnclearColumnsError as error:
        raise InputError(f"{error.doubt} {advice}") from None
