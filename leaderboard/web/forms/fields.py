"""Fields that several forms share."""

from __future__ import annotations

from datetime import datetime
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from django import forms
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.core.validators import MaxLengthValidator, RegexValidator, validate_email

from leaderboard.rules import schedule, uploads
from scoring.errors import InputError


class TextFile(forms.FileField):
    """An empty file gets through, so that the reader refuses it in its own words."""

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
    widget = _ManyFiles

    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile[bytes]]:
        cleaned = [TextFile.clean(self, one) for one in data or [None]]
        return [one for one in cleaned if one is not None]


class Line(forms.CharField):
    """A name: one line, with single spaces."""

    def to_python(self, value: Any) -> str:
        return " ".join((super().to_python(value) or "").split())


class Text(forms.CharField):
    """Browsers send line breaks as CRLF, which would make an unchanged text look changed."""

    def __init__(self, *, rows: int = 3, **options: Any) -> None:
        super().__init__(widget=forms.Textarea({"rows": rows, "dir": "auto"}), **options)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class Language(forms.CharField):
    default_validators = [
        RegexValidator(
            r"^[A-Za-z][A-Za-z0-9_-]{1,34}\Z", "Use a code such as de, pt-BR or zho_Hans."
        )
    ]


class Addresses(Text):
    def clean(self, value: Any) -> list[str]:
        addresses = str(super().clean(value)).replace(",", " ").replace(";", " ").split()
        for address in addresses:
            try:
                validate_email(address)
                MaxLengthValidator(254)(address)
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
        if not 1970 <= moment.year <= 9000:
            raise ValidationError(f"The year {moment.year} is out of range.")
        return moment.replace(second=0, microsecond=0)


def wall_clock(moment: datetime | None, zone: ZoneInfo) -> datetime | None:
    return moment and moment.astimezone(zone).replace(tzinfo=None, second=0, microsecond=0)


def instant(clock: datetime, zone: ZoneInfo, *, end_of_minute: bool = False) -> datetime:
    moment = clock.replace(tzinfo=zone)
    if moment.utcoffset() != moment.replace(fold=1).utcoffset():
        raise ValidationError(
            f"The clocks change then in {zone}, so {clock:%H:%M} comes twice or not at all."
        )
    return moment.replace(second=59, microsecond=999_999) if end_of_minute else moment


@cache
def time_zones() -> list[tuple[str, str]]:
    places = sorted(n for n in available_timezones() if "/" in n and not n.startswith("Etc/"))
    return [(n, schedule.zone_label(n)) for n in ("UTC", schedule.ANYWHERE_ON_EARTH, *places)]
