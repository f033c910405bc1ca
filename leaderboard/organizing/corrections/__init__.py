"""Correcting a test set. Each correction makes a new version, as no version ever changes.

The kinds of `Correction` are in `references`, `segments` and `metrics`. `applying` turns one into a
version, `preview` says what that would do, and `holding` keeps one while an organizer looks at it.
The functions here are short ways to apply the common kinds at once.
"""

from leaderboard.models import TestSet, User, Version
from leaderboard.organizing.corrections.applying import apply, prepare_version
from leaderboard.organizing.corrections.numbers import parse_numbers
from leaderboard.organizing.corrections.references import ReferenceEdit, ReferenceUpload
from leaderboard.organizing.corrections.segments import ScoredChange
from scoring import formats

__all__ = [
    "LONGEST_NUMBERS",
    "LONGEST_REASON",
    "edit_reference",
    "parse_numbers",
    "prepare_version",
    "set_scored",
    "upload_reference",
]

# The most characters in the reason for a correction, and in a list of segment numbers.
LONGEST_REASON = 500
LONGEST_NUMBERS = 20_000


def upload_reference(
    user: User,
    test_set: TestSet,
    file: formats.File,
    replaces: int | None,
    reason: str = "",
    *,
    drop_blank: bool = False,
) -> Version:
    """Apply a `ReferenceUpload`, and return the new version."""
    upload = ReferenceUpload(file, replaces, drop_blank, reason=reason)
    return apply(user, test_set, upload).version


def edit_reference(
    user: User, test_set: TestSet, reference: int, segment: int, wording: str, reason: str = ""
) -> Version:
    """Apply a `ReferenceEdit`, and return the new version."""
    return apply(user, test_set, ReferenceEdit(reference, segment, wording, reason=reason)).version


def set_scored(
    user: User, test_set: TestSet, numbers: str, scored: bool, reason: str = ""
) -> Version:
    """Apply a `ScoredChange`, and return the new version."""
    return apply(user, test_set, ScoredChange(numbers, scored, reason=reason)).version
