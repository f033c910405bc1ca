"""The part of a pair's page that shows text: the n-grams, and the segments with their search."""

from dataclasses import dataclass

from django.core.paginator import Page, Paginator
from django.http import QueryDict

from scoring.comparison.markup import Markup

_SEGMENTS_A_PAGE = 20
_PARAMS_OF_THE_SEARCH = ("q", "order", "page")


@dataclass(frozen=True)
class ComparedText:
    """The n-grams and a page of the segments, both of which give the references away."""

    ngrams: str  # markup
    search: str
    order: str
    kept_params: list[tuple[str, str]]  # which the search form must send again
    segments: list[str]  # markup
    paging: "Page[int]"


def present(markup: Markup, params: QueryDict) -> ComparedText:
    search, order = params.get("q", ""), params.get("order", "a")
    places = markup.comparison.find(search, order)
    paging = Paginator(places, _SEGMENTS_A_PAGE).get_page(params.get("page"))
    return ComparedText(
        ngrams=markup.ngrams(),
        search=search,
        order=order,
        kept_params=[
            (name, params.get(name, "")) for name in params if name not in _PARAMS_OF_THE_SEARCH
        ],
        segments=[markup.segment(place) for place in paging],
        paging=paging,
    )
