"""One page of a long list. `parts/pages.html` links to the others."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import QueryDict

from leaderboard.web.presenters.elements import with_params

Row = TypeVar("Row")

ROWS_A_PAGE = 50


class NamedPage(Page):  # type: ignore[type-arg]
    """A page of one of several lists, each of which has its own parameter in the query string."""

    name: str


def named_page(
    rows: Sequence[Row] | QuerySet[Any], name: str, params: QueryDict, per_page: int = ROWS_A_PAGE
) -> "Page[Row]":
    """Return the page that the parameter `name`-page asks for. `name` is a plural noun."""
    found = Paginator(rows, per_page).get_page(params.get(f"{name}-page"))
    page = NamedPage(list(found), found.number, found.paginator)
    page.name = name
    return page


def page_of(
    numbers: range, per_page: int, params: QueryDict, load: Callable[[Sequence[int]], list[Row]]
) -> "Page[Row]":
    """Return the page that `params` asks for, with the rows that `load` gives for its numbers."""
    paginator: Paginator[Any] = Paginator(numbers, per_page)
    page = paginator.get_page(params.get("page"))
    return Page(load(list(page)), page.number, paginator)


def link_to(page: "Page[Any]", number: int, params: QueryDict) -> str:
    """Return the query string that leads to another page of the same list."""
    parameter = f"{page.name}-page" if isinstance(page, NamedPage) else "page"
    return with_params(params, **{parameter: str(number)})
