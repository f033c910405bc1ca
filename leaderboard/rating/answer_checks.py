"""What a rater may say about an item."""

from collections.abc import Sequence
from typing import TypeGuard

from scoring.errors import InputError
from scoring.wording import counted

HIGHEST_SCORE = 100
SEVERITIES = ("minor", "major")
MOST_ERRORS = 100
# This is the highest whole number that a browser's script holds exactly, so a clock's time fits.
HIGHEST_REVISION = 2**53 - 1

# This is a start, an end and a severity, as `Item.errors` explains.
ErrorSpan = Sequence[int | str | None]


def checked_scores(scores: Sequence[int | None], criteria: int) -> list[int | None]:
    """Return the scores as they are stored. None stands for a score that is not given yet."""
    if not isinstance(scores, list | tuple) or len(scores) != criteria:
        raise InputError(f"It takes {counted(criteria, 'score')}, one for each criterion.")
    if not all(score is None or _is_up_to(score, HIGHEST_SCORE) for score in scores):
        raise InputError(f"A score is a whole number from 0 to {HIGHEST_SCORE}.")
    return list(scores) if any(score is not None for score in scores) else []


def checked_errors(errors: Sequence[ErrorSpan], text: str, *, are_marked: bool) -> list[ErrorSpan]:
    """Return the errors as they are stored, in the order given. They may overlap."""
    if not isinstance(errors, list | tuple):
        raise InputError("Its errors must be a list.")
    if errors and not are_marked:
        raise InputError("Errors are not marked in this round.")
    if len(errors) > MOST_ERRORS:
        raise InputError(f"At most {MOST_ERRORS} errors can be marked in one text.")
    for error in errors:
        _check_error(error, len(text))
    return [list(error) for error in errors]


def check_revision(revision: int | None) -> None:
    if revision is not None and not _is_up_to(revision, HIGHEST_REVISION):
        raise InputError(f"A revision is a whole number from 0 to {HIGHEST_REVISION:,}.")


def _check_error(error: ErrorSpan, length: int) -> None:
    if not isinstance(error, list | tuple) or len(error) != 3:
        raise InputError("An error has a start, an end and a severity.")
    start, end, severity = error
    if severity not in SEVERITIES:
        raise InputError("An error is minor or major.")
    is_missing_text = start is None and end is None
    is_inside = _is_up_to(end, length) and _is_up_to(start, end - 1)
    if not (is_missing_text or is_inside):
        raise InputError(
            f"An error must cover at least one of the text's {counted(length, 'character')}, "
            "and nothing beyond them."
        )


def _is_up_to(value: object, highest: int) -> TypeGuard[int]:
    """Return whether it is a whole number from 0 to `highest`. True and False are not."""
    return type(value) is int and 0 <= value <= highest
