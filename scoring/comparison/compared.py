"""What a page needs of two systems, whether that is worked out on demand or was stored."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from scoring.comparison import blocks
from scoring.comparison.blocks import BlockForm, ComparedSegment
from scoring.comparison.ngrams import Advantages
from scoring.comparison.search import Query, Search, fold
from scoring.comparison.slices import Slice
from scoring.comparison.tokens import Phrase, Tokenization, tokenization_of
from scoring.inference.field import Floats
from scoring.metrics import Metric

# A reader who pages through the hits of a search, or orders them anew, does not search again.
_SEARCHES_KEPT = 16


@dataclass(frozen=True)
class Setting:
    """Who is compared, and on what kind of test set."""

    a_name: str
    b_name: str
    has_sources: bool
    has_references: bool
    source_lang: str
    target_lang: str


class ComparedPair(ABC):
    """Two systems by one metric, on the segments that have a score for both.

    A *place* counts those segments from 0.
    """

    def __init__(self, metric: Metric, setting: Setting) -> None:
        self.metric = metric
        self.setting = setting
        self._places_with = lru_cache(_SEARCHES_KEPT)(self._scan)

    @property
    @abstractmethod
    def whole(self) -> Slice | None:
        """Return the slice of all these segments, or None if there are none."""

    @property
    @abstractmethod
    def by_domain(self) -> list[Slice]:
        """Return a slice for each of the largest domains."""

    @property
    @abstractmethod
    def by_length(self) -> list[Slice]:
        """Return a slice for each range of lengths."""

    @property
    @abstractmethod
    def ngrams(self) -> Advantages:
        """Return the n-grams that `a` gets right more often, and those that `b` does."""

    @property
    @abstractmethod
    def leads(self) -> Floats:
        """Return the lead of `a` at each place."""

    @property
    @abstractmethod
    def bounds(self) -> list[int]:
        """Return the place at which each block starts, and then the number of places."""

    @abstractmethod
    def blocks(self, form: BlockForm, numbers: Sequence[int]) -> Iterator[bytes]:
        """Yield the blocks that have these numbers, which count from 0 and rise."""

    @property
    def block_numbers(self) -> range:
        return range(len(self.bounds) - 1)

    @cached_property
    def tokenization(self) -> Tokenization:
        return tokenization_of(self.metric, self.setting.target_lang)

    @property
    def about_tokens(self) -> str:
        """Return the sentences that say which tokens the n-grams count."""
        return self.tokenization.description

    @cached_property
    def phrases(self) -> list[Phrase]:
        """Return the tokens of each of the listed n-grams."""
        ahead_in_a, ahead_in_b = self.ngrams
        return [ngram.phrase for ngram in (*ahead_in_a, *ahead_in_b)]

    def search(self, query: Query) -> Search:
        """Return the search that answers the query.

        A text that is one of the listed n-grams, as it is printed, also finds that n-gram's
        tokens. The tokenizer may have rewritten them, so that no segment holds the text itself.
        """
        if isinstance(query, Phrase):
            return Search("", [query], self.tokenization)
        folded = fold(query)
        phrases = [phrase for phrase in self.phrases if fold(phrase.text) == folded]
        return Search(folded, phrases, self.tokenization)

    def find(self, query: Query = "", order: str = "a") -> list[int]:
        """Return the places of the segments that the query finds, or all without one.

        The order "a" or "b" puts that system's largest leads first. Any other keeps the test
        set's order.
        """
        places = np.flatnonzero(self._found_by(self.search(query)))
        if order in ("a", "b"):
            leads = self.leads[places]
            places = places[np.argsort(-leads if order == "a" else leads, kind="stable")]
        ordered: list[int] = places.tolist()
        return ordered

    def segments(self, places: Sequence[int]) -> list[ComparedSegment]:
        """Return the segments at these places. Only the blocks that hold them are read."""
        places_in = defaultdict(list)
        for place in sorted(places):
            places_in[bisect_right(self.bounds, place) - 1].append(place)
        numbers = list(places_in)
        segment_at: dict[int, ComparedSegment] = {}
        for number, block in zip(numbers, self.blocks(BlockForm.SHOWN, numbers), strict=True):
            lines = [place - self.bounds[number] for place in places_in[number]]
            found = blocks.read_segments(block, lines)
            segment_at.update(zip(places_in[number], found, strict=True))
        return [segment_at[place] for place in places]

    def _found_by(self, search: Search) -> NDArray[np.bool_]:
        found = [
            self._places_with(BlockForm.TOKENS, blocks.as_whole_tokens(phrase))
            for phrase in search.phrases
        ]
        if search.folded_text:
            found.append(self._places_with(BlockForm.FOLDED, search.folded_text))
        return np.logical_or.reduce(found) if found else np.ones(len(self.leads), bool)

    def _scan(self, form: BlockForm, wanted: str) -> NDArray[np.bool_]:
        """Return whether the segment at each place has the text, in this form of its block."""
        found = np.zeros(len(self.leads), bool)
        for start, block in zip(self.bounds, self.blocks(form, self.block_numbers), strict=False):
            found[start:][blocks.lines_with(wanted.encode(), block)] = True
        return found
