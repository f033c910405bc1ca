"""How the pages write numbers, counts and dates. Most of these are also template filters."""

from datetime import datetime, timedelta

from django.utils.html import format_html
from django.utils.safestring import SafeString

from leaderboard.models import Task
from leaderboard.rules import schedule
from scoring.wording import counted
from scoring.wording import p_value as p_value

_FORMAT_NAMES = {
    "text": "plain text",
    "jsonl": "JSON Lines",
    "excel": "Excel",
    "parquet": "Parquet",
}
_ROUNDING_ERROR = 1e-9


def counted_or_no(count: int, noun: str) -> str:
    return counted(count, noun) if count else f"no {noun}s"


def entries(count: int) -> str:
    return "1 entry" if count == 1 else f"{count:,} entries"


def fixed(value: float, places: int = 2) -> str:
    """Return the number with a true minus sign, and never as minus zero."""
    return f"{value:z.{places}f}".replace("-", "−")


def signed(value: float, places: int = 2) -> str:
    return f"{value:+z.{places}f}".replace("-", "−")


def percent(share: float) -> str:
    """Return a whole percentage, which is never 0% or 100% unless the share is exactly that."""
    rounded = round(100 * share)
    if rounded == 0 and share > _ROUNDING_ERROR:
        return "<1%"
    if rounded == 100 and share < 1 - _ROUNDING_ERROR:
        return ">99%"
    return f"{rounded}%"


def moment(value: datetime, task: Task) -> SafeString:
    """Return a `<time>` in the task's time zone. site.js adds the reader's own time to it."""
    offset = value.astimezone(task.zone).utcoffset() or timedelta()
    return format_html(
        '<time datetime="{}" data-offset="{}">{}</time>',
        value.isoformat(timespec="seconds"),
        offset // timedelta(minutes=1),
        schedule.written(value, task),
    )


def format_name(format: str) -> str:
    return _FORMAT_NAMES.get(format, format.upper())
