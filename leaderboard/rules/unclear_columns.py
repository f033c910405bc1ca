"""Refusing a table whose columns are unclear, in words that suit the way that it came.

The library's own message names a command's options, which a page or a bundle does not have.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from scoring.errors import InputError
from scoring.formats import UnclearColumnsError


def without_options(error: Exception) -> str:
    """Return the error's message for a page that offers the choice itself."""
    return error.doubt if isinstance(error, UnclearColumnsError) else str(error)


def is_answered_by(error: Exception, option: str) -> bool:
    """Return whether this is a doubt that a command's user would answer with that option."""
    return isinstance(error, UnclearColumnsError) and option in error.how_to_choose


def is_about_documents(error: Exception) -> bool:
    """Return whether this is a doubt about a documents file, whose columns no page offers."""
    return is_answered_by(error, "--document-column")


def advised(error: Exception, by_option: Mapping[str, str], otherwise: str = "") -> str:
    """Return the error's message, with the advice that stands for the option that it names."""
    fitting = (advice for option, advice in by_option.items() if is_answered_by(error, option))
    return f"{without_options(error)} {next(fitting, otherwise)}".strip()


@contextmanager
def advising(advice: str, by_option: Mapping[str, str] | None = None) -> Iterator[None]:
    """Give advice, in place of a command's options, if the block finds columns unclear."""
    try:
        yield
    except UnclearColumnsError as error:
        # A doubt about documents has its own remedy.
        otherwise = "" if is_about_documents(error) else advice
        raise InputError(advised(error, by_option or {}, otherwise)) from None
