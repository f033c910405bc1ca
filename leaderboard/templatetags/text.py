"""Filters that write dates, numbers and Markdown."""

from datetime import datetime, timedelta

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

from leaderboard.jobs import health
from leaderboard.models import Job, Task
from leaderboard.rules import schedule
from scoring.tables.layout import decimals

register = template.Library()

# No raw HTML, and no images: they would load from another host.
_markdown = MarkdownIt("js-default").disable("image")
_FORMATS = {"text": "plain text", "jsonl": "JSON Lines"}


@register.filter
def markdown(text: str) -> SafeString:
    tokens = _markdown.parse(text)
    for token in tokens:
        token.attrs.pop("style", None)  # a table's alignment, which the page's policy forbids
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + 1, 6)}"  # the page has its own h1
    return SafeString(_markdown.renderer.render(tokens, _markdown.options, {}))


@register.filter
def moment(value: datetime, task: Task) -> SafeString:
    """In the task's time zone. A script adds the reader's own."""
    offset = value.astimezone(task.zone).utcoffset() or timedelta()
    return format_html(
        '<time datetime="{}" data-offset="{}">{}</time>',
        value.isoformat(timespec="seconds"),
        offset // timedelta(minutes=1),
        schedule.written(value, task),
    )


@register.filter
def phase(task: Task) -> str:
    return schedule.phase(task)


@register.filter
def zone(task: Task) -> str:
    return schedule.zone_label(task.time_zone)


@register.filter
def lang(code: str) -> str:
    return code.replace("_", "-")


@register.filter
def format_name(format: str) -> str:
    return _FORMATS.get(format, format.upper())


@register.filter
def fixed(value: float, places: int = 2) -> str:
    return f"{value:z.{places}f}".replace("-", "−")


@register.filter
def score(value: float) -> str:
    return fixed(value, decimals([value]))


@register.filter
def signed(value: float, places: int = 2) -> str:
    return f"{value:+z.{places}f}".replace("-", "−")


@register.filter
def percent(share: float) -> str:
    """Never 0% or 100% unless it is exactly that."""
    rounded = round(100 * share)
    if 1e-9 < share < 1 - 1e-9 and rounded in (0, 100):
        return "<1%" if rounded == 0 else ">99%"
    return f"{rounded}%"


@register.filter
def p_value(p: float) -> str:
    return f"{p:.3f}" if p >= 0.001 else f"{p:.5f}"


@register.filter
def rank_range(rank: list[int]) -> str:
    return str(rank[0]) if rank[0] == rank[1] else f"{rank[0]}–{rank[1]}"


@register.filter
def up_to(count: int) -> range:
    return range(1, count + 1)


@register.filter
def why_stalled(job: Job) -> str:
    return health.why_stalled([job])
