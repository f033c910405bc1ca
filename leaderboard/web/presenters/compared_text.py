"""The part of a pair's page that shows text: the n-grams, and the segments with their search."""

from dataclasses import dataclass

from django.core.paginator import Page, Paginator
from django.http import QueryDict

from leaderboard.web.presenters.elements import params_except, with_params
from leaderboard.web.presenters.pair_errors import PairErrors, spelled_as_rated
from scoring.comparison.markup import Markup
from scoring.comparison.rated_errors import KEY_TO_ERRORS
from scoring.comparison.search import Query, Search
from scoring.comparison.tokens import Phrase

_SEGMENTS_A_PAGE = 20
_PARAMS_OF_THE_SEARCH = ("q", "ngram", "order", "page")


@dataclass(frozen=True)
class ComparedText:
    """The n-grams and a page of the segments, both of which give the references away."""

    ngrams: str  # markup, or nothing if there is no reference
    search: str
    ngram: Phrase | None  # if the reader followed its link
    all_segments_url: str
    order: str
    kept_params: list[tuple[str, str]]  # which the search form must send again
    segments: list[str]  # markup
    paging: "Page[int]"
    key_to_marks: str  # markup


def present(markup: Markup, params: QueryDict, errors: PairErrors | None) -> ComparedText:
    def link_attributes(phrase: Phrase) -> dict[str, str]:
        return {"href": _url_of_segments(params, phrase.spaced)}

    query, order = _query(params), params.get("order", "a")
    places = markup.comparison.find(query, order)
    search = markup.comparison.search(query)
    paging = Paginator(places, _SEGMENTS_A_PAGE).get_page(params.get("page"))
    return ComparedText(
        ngrams=markup.ngrams(link_attributes) if markup.has_references else "",
        search=query.text if isinstance(query, Phrase) else query,
        ngram=query if isinstance(query, Phrase) else None,
        all_segments_url=_url_of_segments(params, None),
        order=order,
        kept_params=params_except(params, _PARAMS_OF_THE_SEARCH),
        segments=_segments(markup, list(paging), search, errors),
        paging=paging,
        key_to_marks=f"{markup.key_to_marks} {KEY_TO_ERRORS}" if errors else markup.key_to_marks,
    )


def _segments(
    markup: Markup, places: list[int], search: Search, errors: PairErrors | None
) -> list[str]:
    segments = markup.comparison.segments(places)
    rated_by_number = errors.in_segments([one.number for one in segments]) if errors else {}
    written = []
    for segment in segments:
        rated = rated_by_number.get(segment.number, {})
        written.append(markup.segment(spelled_as_rated(segment, rated), search, rated))
    return written


def _query(params: QueryDict) -> Query:
    """Return a link's n-gram for as long as the search box shows it, or else the box's text."""
    phrase = Phrase.of(params.get("ngram", ""))
    text = params.get("q", phrase.text)
    return phrase if phrase.tokens and text == phrase.text else text


def _url_of_segments(params: QueryDict, ngram: str | None) -> str:
    """Return the address of the first page of the segments with this n-gram, or of all of them."""
    return with_params(params, ngram=ngram, q=None, page=None) + "#segments"
