"""Telling a warning that the file is probably the wrong one from a warning about a blemish.

Gravity rests on the output, its source and its language. It never rests on a reference, so it gives
nothing away.
"""

from collections.abc import Iterable


class GraveWarning(str):
    """A warning that much of the output will earn nothing. It is shown and stored as plain text."""

    __slots__ = ()


def graded(warning: str, *, is_grave: bool) -> str:
    return GraveWarning(warning) if is_grave else warning


def grave(warnings: Iterable[str]) -> list[str]:
    """Return the grave ones of the warnings that a check has just given."""
    return [warning for warning in warnings if isinstance(warning, GraveWarning)]
