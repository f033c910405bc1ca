"""The errors that a rater has marked in an output."""

from typing import NamedTuple

MINOR, MAJOR = "minor", "major"


class MarkedError(NamedTuple):
    """The code points `text[start:end]` of an output. Both are None for something it leaves out."""

    start: int | None
    end: int | None
    severity: str
