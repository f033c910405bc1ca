"""Two systems side by side. Each part is worked out when it is first asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.comparison import ngrams, slices
from scoring.inference import Entry, Method, Pair, RatedPair, ScoredTestSet
from scoring.inference.field import Floats, line_up
from scoring.inference.resampling import bootstrap
from scoring.inference.units import choose_units
from scoring.inference.wording import TOO_FEW_TO_BOOTSTRAP
from scoring.metrics import Metric
from scoring.metrics.mean import Mean

# The verdict comes from the ranking. These resamples only draw pictures, and a reader waits.
MOST_RESAMPLES = 2000


@dataclass(frozen=True)
class Side:
    name: str
    output: Sequence[str]
    statistics: NDArray[Any]


@dataclass(frozen=True)
class Texts:
    """The test set: an item for each scored segment."""

    numbers: Sequence[int]
    references: Sequence[Sequence[str]]
    sources: Sequence[str] | None = None
    documents: Sequence[str] | None = None
    domains: Sequence[str] | None = None
    source_lang: str = ""
    target_lang: str = ""


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    @classmethod
    def of(cls, value: float, replicates: Floats) -> "Estimate":
        return cls(float(value), *np.quantile(replicates, [0.025, 0.975]).tolist())


@dataclass(frozen=True)
class Slice:
    """A lead above 0 favours `a`, also where lower scores are better."""

    label: str
    segments: int
    a: Estimate
    b: Estimate
    lead: Estimate
    leads: Floats


class Comparison:
    def __init__(self, metric: Metric, a: Side, b: Side, texts: Texts, method: Method) -> None:
        self.metric, self.a, self.b, self.texts = metric, a, b, texts
        self.method = replace(method, resamples=min(method.resamples, MOST_RESAMPLES))
        self.shared: NDArray[np.bool_] = np.ones(len(texts.numbers), bool)
        if isinstance(metric, Mean):
            self.shared = (a.statistics[:, 1] > 0) & (b.statistics[:, 1] > 0)

    @cached_property
    def whole(self) -> Slice | None:
        return self._slice("All", self.shared) if self.shared.any() else None

    @cached_property
    def by_domain(self) -> list[Slice]:
        return self._slices(slices.by_domain(self.texts.domains or ()))

    @cached_property
    def by_length(self) -> list[Slice]:
        """By the source's length, or by the reference's where there is no source."""
        return self._slices(slices.by_length(self.texts.sources or self.texts.references[0]))

    @cached_property
    def ngrams(self) -> tuple[list[ngrams.Ngram], list[ngrams.Ngram]]:
        if not self.texts.references:
            return [], []
        return ngrams.advantages(self.a.output, self.b.output, self.texts.references)

    @cached_property
    def segment_scores(self) -> Floats:
        """For each segment: a's score, b's, and a's lead."""
        a, b = (self.metric.segment_scores(side.statistics) for side in (self.a, self.b))
        return np.column_stack([a, b, a - b if self.metric.higher_is_better else b - a])

    def find(self, query: str = "", order: str = "a") -> list[int]:
        """The places of the segments that hold `query`: a's best first, b's, or as they come."""
        places = np.flatnonzero(self.shared)
        if order in ("a", "b"):
            leads = self.segment_scores[places, 2]
            places = places[np.argsort(-leads if order == "a" else leads, kind="stable")]
        sides = [self.a.output, self.b.output, *self.texts.references, self.texts.sources]
        wanted = query.strip().casefold()
        return [
            at
            for at in places.tolist()
            if not wanted or any(wanted in side[at].casefold() for side in sides if side)
        ]

    def _slices(self, masks: slices.Slices) -> list[Slice]:
        shared = {label: mask & self.shared for label, mask in masks.items()}
        return [
            self._slice(k, mask) for k, mask in shared.items() if mask.sum() >= TOO_FEW_TO_BOOTSTRAP
        ]

    def _slice(self, label: str, mask: NDArray[np.bool_]) -> Slice:
        entries = [Entry(key, key, s.statistics[mask]) for key, s in (("a", self.a), ("b", self.b))]
        documents = list(compress(self.texts.documents or (), mask)) or None
        # A slice keeps the whole test set's unit, unless it has too few documents to resample.
        few = len(set(documents or ())) < TOO_FEW_TO_BOOTSTRAP and mask is not self.shared
        method = replace(self.method, unit="segment" if few else self._unit)
        field = line_up([ScoredTestSet(self.metric, entries, "", documents)], method)
        order = [0, 1] if field.entries[0].id == "a" else [1, 0]
        scores, replicates = field.scores[order], bootstrap(field)[order]
        leads = field.sign * (replicates[0] - replicates[1])
        a, b = map(Estimate.of, scores, replicates)
        lead = Estimate.of(field.sign * (scores[0] - scores[1]), leads)
        return Slice(label, int(mask.sum()), a, b, lead, leads)

    @cached_property
    def _unit(self) -> str:
        documents = list(compress(self.texts.documents or (), self.shared)) or None
        return choose_units(self.method.unit, int(self.shared.sum()), documents).kind


def verdict(pair: Pair, label: str, decimals: int = 2) -> str:
    """Say in one sentence whether the pair's two systems differ."""
    if isinstance(pair, RatedPair) and pair.segments == 0:
        return f"{pair.a} and {pair.b} were not rated on any common segment."
    ahead, behind = (pair.a, pair.b) if pair.delta >= 0 else (pair.b, pair.a)
    gap = f"{abs(pair.delta):.{decimals}f} {label}"
    if isinstance(pair, RatedPair):
        gap += f" on the {pair.segments:,} segments that both have"
    p = f"p = {pair.p:.{3 if pair.p >= 0.001 else 5}f}"
    if pair.significant:
        return f"{ahead} is significantly better than {behind}, by {gap} ({p})."
    if not pair.delta:
        return f"{ahead} and {behind} have the same {label}, so they are tied ({p})."
    return (
        f"{ahead} and {behind} are statistically tied: {ahead}'s lead of {gap} may be chance ({p})."
    )
