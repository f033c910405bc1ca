"""What a rater may say about an item."""

from collections.abc import Sequence

from scoring.errors import InputError
from scoring.marked_errors import MAJOR, MINOR, MarkedError
from scoring.wording import counted

HIGHEST_SCORE = 100
MOST_ERRORS = 100


def checked_scores(scores: Sequence[int | None], criteria: int) -> list[int | None]:
    """Return the scores as they are stored. None stands for a score that is not given yet."""
    if len(scores) != criteria:
        raise InputError(f"It takes {counted(criteria, 'score')}, one for each criterion.")
    if not all(score is None or 0 <= score <= HIGHEST_SCORE for score in scores):
        raise InputError(f"A score is a whole number from 0 to {HIGHEST_SCORE}.")
    return list(scores) if any(score is not None for score in scores) else []


def checked_errors(
    errors: Sequence[MarkedError], text: str, *, are_marked: bool
) -> list[list[object]]:
    """Return the errors as they are stored, in the order given. They may overlap."""
    if errors and not are_marked:
        raise InputError("Errors are not marked in this round.")
    if len(errors) > MOST_ERRORS:
        raise InputError(f"At most {MOST_ERRORS} errors can be marked in one text.")
    for error in errors:
        _check_error(error, len(text))
    return [list(error) for error in errors]


def _check_error(error: MarkedError, length: int) -> None:
    start, end, severity = error
    if severity not in (MINOR, MAJOR):
        raise InputError("An error is minor or major.")
    is_missing_text = start is None and end is None
    is_inside = start is not None and end is not None and 0 <= start < end <= length
    if not (is_missing_text or is_inside):
        raise InputError(
            f"An error must cover at least one of the text's {counted(length, 'character')}, "
            "and nothing beyond them."
        )
