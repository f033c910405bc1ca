"""One page of a list that is too long to load whole."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from django.core.paginator import Page, Paginator
from django.http import QueryDict

Row = TypeVar("Row")


def page_of(
    numbers: range, per_page: int, params: QueryDict, load: Callable[[Sequence[int]], list[Row]]
) -> "Page[Row]":
    """Return the page that `params` asks for, with the rows that `load` gives for its numbers."""
    paginator: Paginator[Any] = Paginator(numbers, per_page)
    page = paginator.get_page(params.get("page"))
    return Page(load(list(page)), page.number, paginator)
