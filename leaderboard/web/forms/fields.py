"""Fields that several forms share."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from django import forms
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.core.validators import MaxLengthValidator, validate_email
from django.db import models

from leaderboard.models import User
from leaderboard.models.validators import max_length_of, range_of, validate_year
from leaderboard.rules import schedule, uploads
from scoring.errors import InputError

MAY_BE_PACKED = "It may be packed as zip, tar, gzip, xz, bzip2 or Zstandard."


def from_model(field: models.Field[Any, Any], **options: Any) -> forms.Field | None:
    """Return the site's form field for a model's field. A ModelForm names this as its callback."""
    if field.choices:
        options.setdefault("widget", forms.RadioSelect)
    elif isinstance(field, models.TextField):
        options = {"form_class": Text, "widget": Text.widget, **options}
    elif isinstance(field, models.SlugField):
        invalid = "Use only the letters a to z, digits, hyphens and underscores."
        options.setdefault("error_messages", {"invalid": invalid})
    elif isinstance(field, models.CharField):
        options["form_class"] = Line
    elif isinstance(field, models.DateTimeField):
        options["form_class"] = WallClock
    elif isinstance(field, models.IntegerField):
        options["min_value"], options["max_value"] = range_of(field)
    return field.formfield(**options)


def true_or_false(choices: Sequence[tuple[str, str]], **options: Any) -> forms.Field:
    """Return a choice whose values "True" and "False" become booleans, and whose blank is None."""
    return forms.TypedChoiceField(
        choices=choices, coerce=lambda value: value == "True", empty_value=None, **options
    )


class TextFile(forms.FileField):
    """A file within a size limit. An empty one gets through, for the reader to refuse by name."""

    def __init__(self, *, limit: str = "upload_bytes", **options: Any) -> None:
        super().__init__(allow_empty_file=True, **options)
        self.limit = limit

    def validate(self, value: UploadedFile[bytes] | None) -> None:
        super().validate(value)
        if value is not None:
            try:
                uploads.require_size(value, self.limit)
            except InputError as error:
                raise ValidationError(str(error)) from None


class _ManyFiles(forms.FileInput):
    allow_multiple_selected = True


class TextFiles(TextFile):
    """Any number of files, each checked as a `TextFile`."""

    widget = _ManyFiles

    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile[bytes]]:
        if not data:
            super().clean(None)  # This refuses if the field is required.
        return [TextFile.clean(self, upload) for upload in data or []]


class Line(forms.CharField):
    """One line with single spaces, as for a name."""

    def to_python(self, value: Any) -> str:
        return " ".join((super().to_python(value) or "").split())


def text_area(rows: int) -> forms.Textarea:
    return forms.Textarea({"rows": rows, "dir": "auto"})


class Text(forms.CharField):
    """Several lines. Browsers end them with CRLF, which would make any saved text look changed."""

    widget = text_area(rows=3)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class Addresses(Text):
    """Email addresses, parted by commas, semicolons or white space."""

    widget = text_area(rows=2)

    def clean(self, value: Any) -> list[str]:
        addresses = str(super().clean(value)).replace(",", " ").replace(";", " ").split()
        validate_length = MaxLengthValidator(max_length_of(User, "email"))
        for address in addresses:
            try:
                validate_email(address)
                validate_length(address)
            except ValidationError:
                raise ValidationError(f"“{address}” is not an email address.") from None
        return addresses


class WallClock(forms.Field):
    """A date and time as on a clock. `instant` places it in a time zone."""

    widget = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")

    def to_python(self, value: Any) -> datetime | None:
        if not value:
            return None
        try:
            moment = datetime.fromisoformat(value)
        except ValueError:
            moment = None
        if moment is None or moment.tzinfo or len(value) <= len("2027-01-15"):
            raise ValidationError("Give a date and a time, such as 2027-01-15 23:59.")
        validate_year(moment)
        return moment.replace(second=0, microsecond=0)


def wall_clock(moment: datetime | None, zone: ZoneInfo) -> datetime | None:
    """Return what a clock in `zone` shows at that moment, to the minute."""
    if moment is None:
        return None
    return moment.astimezone(zone).replace(tzinfo=None, second=0, microsecond=0)


def instant(clock: datetime, zone: ZoneInfo, *, end_of_minute: bool = False) -> datetime:
    """Return the moment at which a clock in `zone` shows this time, if there is exactly one."""
    moment = clock.replace(tzinfo=zone)
    if moment.utcoffset() != moment.replace(fold=1).utcoffset():
        raise ValidationError(
            f"The clocks change then in {zone}, so {clock:%H:%M} comes twice or not at all."
        )
    return moment.replace(second=59, microsecond=999_999) if end_of_minute else moment


@cache
def time_zones() -> list[tuple[str, str]]:
    """Return the choices of time zone: UTC, Anywhere on Earth, and those named after places."""
    places = [name for name in available_timezones() if "/" in name and not name.startswith("Etc/")]
    names = ["UTC", schedule.ANYWHERE_ON_EARTH, *sorted(places)]
    return [(name, schedule.zone_label(name)) for name in names]
