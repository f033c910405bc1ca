"""Tags for links, and for the parts of a page that keep themselves up to date."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from django import template
from django.conf import settings
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from leaderboard.models import Measure
from leaderboard.results.visible import RankingQuery

register = template.Library()

Context = Mapping[str, Any]


@register.simple_tag(takes_context=True)
def absolute(context: Context, path: str) -> str:
    request = context["request"]
    return settings.SITE_URL + path if settings.SITE_URL else str(request.build_absolute_uri(path))


@register.simple_tag(takes_context=True)
def next_query(context: Context) -> str:
    """For a link to signing in, so that it comes back to this page."""
    request = context["request"]
    path = request.GET.get("next") if request.path.startswith("/accounts/") else request.path
    return f"?{urlencode({'next': path})}" if path and path != "/" else ""


@register.simple_tag
def view_query(view: RankingQuery, measure: Measure | None = None) -> str:
    return view.query_string(measure)


@register.simple_tag(takes_context=True)
def tab(context: Context, text: str, route: str, *arguments: str) -> SafeString:
    path = reverse(route, args=arguments)
    current = mark_safe(' aria-current="page"' if path == context["request"].path else "")
    return format_html('<a href="{}"{}>{}</a>', path, current, text)


@register.simple_tag
def has_mail_server() -> bool:
    return bool(settings.HAS_MAIL_SERVER)


@register.simple_tag(takes_context=True)
def refreshing(context: Context, busy: object, seconds: int = 1, id: str = "live") -> SafeString:
    """Attributes for the part of a page that fetches itself again while work goes on."""
    if not busy:
        return format_html('id="{}"', id)
    return format_html(
        'id="{0}" hx-get="{1}" hx-trigger="every {2}s" hx-select="#{0}" hx-swap="outerHTML"',
        id,
        context["request"].get_full_path(),
        seconds,
    )
