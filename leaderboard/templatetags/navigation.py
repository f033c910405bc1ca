"""Tags for links, and for the parts of a page that keep themselves up to date."""

import json
from urllib.parse import urlencode, urlsplit

from django import template
from django.conf import settings
from django.template import Context
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from leaderboard.config import reuse
from leaderboard.web.presenters import addresses, phase_parts, task_parts

_REFRESH_TIMEOUT_MILLISECONDS = 30_000

register = template.Library()

register.simple_tag(phase_parts.tabs, name="phase_tabs")
register.simple_tag(phase_parts.url, name="phase_url")
register.simple_tag(reuse.shared(task_parts.result_links))
register.simple_tag(task_parts.role_links)


@register.simple_tag(takes_context=True)
def absolute(context: Context, path: str) -> str:
    """Return the whole address of a path, for a link that is copied and passed on."""
    return addresses.absolute(context["request"], path)


@register.simple_tag(takes_context=True)
def next_query(context: Context) -> str:
    """Return the query string that brings a visitor back to this page after signing in."""
    request = context["request"]
    is_signing_in = request.path.startswith("/accounts/")
    path = request.GET.get("next") if is_signing_in else request.path
    if not path or path == "/":
        return ""
    return f"?{urlencode({'next': path})}"


@register.simple_tag(takes_context=True)
def tab(
    context: Context, text: str, route: str, *arguments: str, is_root: bool = False
) -> SafeString:
    """Return a link to the route, which is marked on its own page and on the pages under it.

    All other tabs lie under the one that `is_root`, so that is marked only on its own page.
    """
    path, shown = reverse(route, args=arguments), context["request"].path
    if shown == path:
        return format_html('<a href="{}" aria-current="page">{}</a>', path, text)
    if shown.startswith(path) and not is_root:
        return format_html('<a href="{}" aria-current="true">{}</a>', path, text)
    return format_html('<a href="{}">{}</a>', path, text)


@register.filter
def path_of(url: str) -> str:
    return urlsplit(url).path


@register.simple_tag
def has_mail_server() -> bool:
    return bool(settings.HAS_MAIL_SERVER)


@register.simple_tag(takes_context=True)
def refreshing(context: Context, busy: bool, seconds: int = 1, id: str = "live") -> SafeString:
    """Return the attributes of a part of a page that fetches itself again while work goes on.

    htmx only does the asking, and refresh.js handles the answer. htmx puts a class on the
    "indicator" during each request, which would be the part itself if no other were named.
    """
    if not busy:
        return format_html('id="{}"', id)
    return format_html(
        'id="{id}" data-refreshing hx-get="{url}" hx-trigger="every {seconds}s" hx-swap="none" '
        'hx-sync="this:drop" hx-request="{options}" hx-indicator="#refresh-notice"',
        id=id,
        url=context["request"].get_full_path(),
        seconds=seconds,
        options=json.dumps({"timeout": _REFRESH_TIMEOUT_MILLISECONDS}),
    )
