"""Two systems side by side. Each part is worked out when it is first asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.comparison import ngrams, slices
from scoring.comparison.search import Query, Search, fold
from scoring.comparison.tokens import Phrase, Tokenization, tokenization_of
from scoring.inference import Entry, Method, ScoredTestSet
from scoring.inference.averaging import DomainMap, map_domains
from scoring.inference.field import Floats, line_up
from scoring.inference.resampling import bootstrap
from scoring.inference.units import choose_units
from scoring.inference.wording import TOO_FEW_TO_BOOTSTRAP
from scoring.metrics import Metric
from scoring.metrics.mean import Mean, has_score

# The verdict comes from the ranking. These resamples only draw pictures, and a reader waits.
MOST_RESAMPLES = 2000


@dataclass(frozen=True)
class Side:
    """One of the two systems. Its output and its statistics cover the scored segments."""

    name: str
    output: Sequence[str]
    statistics: NDArray[Any]


@dataclass(frozen=True)
class Texts:
    """The test set, with an item in each sequence for each scored segment.

    `numbers` holds the place of each in the whole test set, counted from 1.
    """

    numbers: Sequence[int]
    references: Sequence[Sequence[str]]
    sources: Sequence[str] | None = None
    documents: Sequence[str] | None = None
    domains: Sequence[str] | None = None
    source_lang: str = ""
    target_lang: str = ""


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, value: float, replicates: Floats) -> "Estimate":
        low, high = np.quantile(replicates, [0.025, 0.975]).tolist()
        return cls(float(value), low, high)


@dataclass(frozen=True)
class Slice:
    """How the two systems score on some of the segments.

    A lead above 0 favours `a`, also where lower scores are better. `leads` holds the lead in each
    resample.
    """

    label: str
    segments: int
    a: Estimate
    b: Estimate
    lead: Estimate
    leads: Floats


@dataclass(frozen=True)
class ScoresBySegment:
    """Each segment's score for `a` and for `b`, and the lead of `a`."""

    a: Floats
    b: Floats
    lead: Floats


class Comparison:
    """Two systems by one metric. `shared` says which segments have a score for both."""

    def __init__(self, metric: Metric, a: Side, b: Side, texts: Texts, method: Method) -> None:
        self.metric = metric
        self.a, self.b = a, b
        self.texts = texts
        self.method = replace(method, resamples=min(method.resamples, MOST_RESAMPLES))
        self.shared: NDArray[np.bool_] = np.ones(len(texts.numbers), bool)
        if isinstance(metric, Mean):
            # The second column of a mean's statistics is 0 for a segment that was not rated.
            self.shared = has_score(a.statistics) & has_score(b.statistics)

    @cached_property
    def whole(self) -> Slice | None:
        """Return the slice of all the shared segments, or None if there are none.

        It is averaged as the ranking is. Each other slice is scored over its segments at once.
        """
        if not self.shared.any():
            return None
        domains = map_domains(self.texts.domains, self.method)
        return self._slice("All", self.shared, self._unit, domains)

    @cached_property
    def by_domain(self) -> list[Slice]:
        return self._slices(slices.by_domain(self.texts.domains or ()))

    @cached_property
    def by_length(self) -> list[Slice]:
        """Return slices by the source's length, or by the reference's where there is no source."""
        return self._slices(slices.by_length(self.texts.sources or self.texts.references[0]))

    @cached_property
    def tokenization(self) -> Tokenization:
        return tokenization_of(self.metric, self.texts.target_lang)

    @cached_property
    def ngrams(self) -> tuple[list[ngrams.Ngram], list[ngrams.Ngram]]:
        """Return the n-grams that `a` gets right more often, and those that `b` does.

        They are counted in the shared segments, which are those that a reader can look up.
        """
        if not self.texts.references:
            return [], []
        a, b, *references = (list(compress(side, self.shared)) for side in self._tokenized)
        return ngrams.advantages(a, b, references)

    @cached_property
    def phrases(self) -> list[Phrase]:
        """Return the tokens of each of those n-grams."""
        ahead_in_a, ahead_in_b = self.ngrams
        return [ngram.phrase for ngram in (*ahead_in_a, *ahead_in_b)]

    @cached_property
    def segment_scores(self) -> ScoresBySegment:
        a = self.metric.segment_scores(self.a.statistics)
        b = self.metric.segment_scores(self.b.statistics)
        return ScoresBySegment(a, b, lead=a - b if self.metric.higher_is_better else b - a)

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
        """Return the places of the shared segments that the query finds, or all without one.

        The order "a" or "b" puts that system's largest leads first. Any other keeps the test
        set's order.
        """
        places = np.flatnonzero(self.shared)
        if order in ("a", "b"):
            leads = self.segment_scores.lead[places]
            places = places[np.argsort(-leads if order == "a" else leads, kind="stable")]
        ordered: list[int] = places.tolist()
        search = self.search(query)
        if not search.folded_text and not search.phrases:
            return ordered
        found = self._places_found(search)
        return [at for at in ordered if at in found]

    def _places_found(self, search: Search) -> set[int]:
        found: set[int] = set()
        if search.folded_text:
            for side in self._folded:
                found.update(at for at, text in enumerate(side) if search.folded_text in text)
        for phrase in search.phrases:
            whole_tokens = f" {phrase.spaced} "
            for side in self._tokenized:
                found.update(at for at, text in enumerate(side) if whole_tokens in f" {text} ")
        return found

    @property
    def _translations(self) -> list[Sequence[str]]:
        return [self.a.output, self.b.output, *self.texts.references]

    @cached_property
    def _tokenized(self) -> list[list[str]]:
        """Return both outputs and then the references, with a space between any two tokens."""
        return [self.tokenization.spaced(side) for side in self._translations]

    @cached_property
    def _folded(self) -> list[list[str]]:
        """Return the outputs, the references and the source, as a search for text reads them."""
        return [list(map(fold, side)) for side in (*self._translations, self.texts.sources or ())]

    def _slices(self, masks: slices.Masks) -> list[Slice]:
        """Return a slice for each mask that has enough shared segments to resample."""
        found = []
        for label, mask in masks.items():
            shared = mask & self.shared
            if shared.sum() < TOO_FEW_TO_BOOTSTRAP:
                continue
            # A slice keeps the whole test set's unit, unless it has too few documents to resample.
            documents = set(self._documents(shared) or ())
            unit = "segment" if len(documents) < TOO_FEW_TO_BOOTSTRAP else self._unit
            found.append(self._slice(label, shared, unit))
        return found

    def _slice(
        self, label: str, mask: NDArray[np.bool_], unit: str, domains: DomainMap | None = None
    ) -> Slice:
        entries = [
            Entry("a", "a", self.a.statistics[mask]),
            Entry("b", "b", self.b.statistics[mask]),
        ]
        own_domains = domains.only(mask) if domains else None
        part = ScoredTestSet(self.metric, entries, "", self._documents(mask), own_domains)
        field = line_up([part], replace(self.method, unit=unit))
        # The field has the better system first.
        a_then_b = [0, 1] if field.entries[0].id == "a" else [1, 0]
        score_a, score_b = field.scores[a_then_b]
        replicates_a, replicates_b = bootstrap(field)[a_then_b]
        leads = field.sign * (replicates_a - replicates_b)
        return Slice(
            label=label,
            segments=int(mask.sum()),
            a=Estimate.of(score_a, replicates_a),
            b=Estimate.of(score_b, replicates_b),
            lead=Estimate.of(field.sign * (score_a - score_b), leads),
            leads=leads,
        )

    @cached_property
    def _unit(self) -> str:
        """Return the unit by which all the shared segments are resampled."""
        segments = int(self.shared.sum())
        return choose_units(self.method.unit, segments, self._documents(self.shared)).kind

    def _documents(self, mask: NDArray[np.bool_]) -> list[str] | None:
        """Return the document id of each segment in the mask, or None if there are no ids."""
        return list(compress(self.texts.documents or (), mask)) or None
