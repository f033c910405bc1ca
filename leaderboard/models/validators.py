"""What a valid value is. Migrations name these functions, so they must not move."""

import unicodedata
from collections.abc import Collection, Sequence
from datetime import datetime
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models

from leaderboard.models.names import fold_name

# A larger whole number would lose digits in the JSON of many clients.
MAX_SEED = 2**53
MAX_QUOTA = 1_000_000
MOST_TRACKS = 8
LONGEST_TRACK = 60
MOST_OPTIONS = 100
LONGEST_OPTION = 200
LONGEST_ANSWER = 1000
# Django checks the `max_length` of a TextField only in forms, so such a field also has a validator.
LONGEST_MARKDOWN = 100_000
LONGEST_SYSTEM_DESCRIPTION = 5000
LONGEST_DISQUALIFICATION = 2000

validate_language = RegexValidator(
    r"^[A-Za-z][A-Za-z0-9_-]{1,34}\Z", "Use a code such as de, pt-BR or zho_Hans."
)


def validate_year(moment: datetime) -> None:
    """Refuse a year so far off that changing the time zone could overflow."""
    if not 1970 <= moment.year <= 9000:
        raise ValidationError(f"The year {moment.year} is out of range.")


@cache
def _time_zone_names() -> set[str]:
    """Return the names of all time zones. Listing them opens hundreds of files."""
    return available_timezones()


def validate_time_zone(name: str) -> None:
    if name not in _time_zone_names():
        raise ValidationError(f"“{name}” is not a known time zone.")


def validate_tracks(tracks: Sequence[str]) -> None:
    if len(tracks) > MOST_TRACKS:
        raise ValidationError(f"A task can have {MOST_TRACKS} tracks at most.")
    for track in tracks:
        if not track.strip() or len(track) > LONGEST_TRACK or not track.isprintable():
            raise ValidationError(f"A track's name is one line of 1 to {LONGEST_TRACK} characters.")
    if len({track.casefold() for track in tracks}) < len(tracks):
        raise ValidationError("Two tracks have the same name.")


def validate_options(options: object) -> None:
    if not isinstance(options, list) or not all(isinstance(option, str) for option in options):
        raise ValidationError("The options are a list of texts.")
    if len(options) > MOST_OPTIONS:
        raise ValidationError(f"A question can have {MOST_OPTIONS} options at most.")
    for option in options:
        if not 0 < len(option) <= LONGEST_OPTION or not is_storable(option):
            raise ValidationError(f"An option is one line of 1 to {LONGEST_OPTION} characters.")
    if len(set(map(fold_name, options))) < len(options):
        raise ValidationError("Two options are the same.")


def is_storable(text: str) -> bool:
    """Return whether a line is free of control characters and of halves of surrogate pairs."""
    return all(unicodedata.category(character) not in ("Cc", "Cs") for character in text)


def validate_seed(seed: int) -> None:
    """Refuse a seed that is too large. It is stored inside JSON, so the error names its field."""
    if seed > MAX_SEED:
        raise ValidationError({"seed": f"Use a whole number from 0 to {MAX_SEED:,}."})


def validate_fields(row: models.Model, names: Collection[str]) -> None:
    """Check the named fields of a row against their model, and raise ValidationError by field."""
    row.clean_fields(exclude=[field.name for field in row._meta.fields if field.name not in names])


def max_length_of(model: type[models.Model], field_name: str) -> int | None:
    """Return the most characters that a field takes, for code that must know before it saves."""
    return getattr(model._meta.get_field(field_name), "max_length", None)


def range_of(field: "models.Field[Any, Any]") -> tuple[int, int]:
    """Return the least and the greatest value that a whole-number field takes."""
    checks = field.validators
    least = max(check.limit_value for check in checks if isinstance(check, MinValueValidator))
    most = min(check.limit_value for check in checks if isinstance(check, MaxValueValidator))
    return least, most
