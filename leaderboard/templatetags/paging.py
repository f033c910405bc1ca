"""Tags that show one page of a list, and link to its other pages."""

from collections.abc import Iterable
from typing import Any

from django import template
from django.core.paginator import Page
from django.db.models import QuerySet
from django.template import Context

from leaderboard.web.presenters import long_lists

register = template.Library()


@register.simple_tag(takes_context=True)
def paged(
    context: Context, rows: Iterable[Any], name: str, per_page: int = long_lists.ROWS_A_PAGE
) -> "Page[Any]":
    """Return one page of rows that need no more work. Others are paged by their presenter."""
    sliceable = rows if isinstance(rows, QuerySet) else list(rows)
    return long_lists.named_page(sliceable, name, context["request"].GET, per_page)


@register.simple_tag(takes_context=True)
def page_link(context: Context, page: "Page[Any]", number: int) -> str:
    return long_lists.link_to(page, number, context["request"].GET)
