"""Two systems side by side. Each part is worked out when it is first asked for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.comparison import blocks, slices
from scoring.comparison.blocks import BlockForm, ComparedSegment
from scoring.comparison.compared import ComparedPair, Setting
from scoring.comparison.ngrams import Advantages, NgramTally
from scoring.comparison.slices import Estimate, Slice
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
# This holds a small test set in all three forms.
_BLOCKS_KEPT = 64


@dataclass(frozen=True)
class Side:
    """One of the two systems. Its output and its statistics cover the scored segments."""

    name: str
    output: Sequence[str]
    statistics: NDArray[Any]


@dataclass(frozen=True)
class Texts:
    """The test set, with an item in each sequence for each scored segment.

    `numbers` holds the place of each in the whole test set, counted from 1. Sources and
    references are only read in their order, so they may be loaded as they are needed.
    """

    numbers: Sequence[int]
    references: Sequence[Sequence[str]]
    sources: Sequence[str] | None = None
    documents: Sequence[str] | None = None
    domains: Sequence[str] | None = None
    source_lang: str = ""
    target_lang: str = ""
    audio: Sequence[str] | None = None  # links, file names or ids, in the place of sources


@dataclass(frozen=True)
class ScoresBySegment:
    """Each segment's score for `a` and for `b`, and the lead of `a`."""

    a: Floats
    b: Floats
    lead: Floats


class Comparison(ComparedPair):
    """Two systems by one metric. `shared` says which segments have a score for both."""

    def __init__(self, metric: Metric, a: Side, b: Side, texts: Texts, method: Method) -> None:
        has_texts = bool(texts.sources), bool(texts.references)
        languages = texts.source_lang, texts.target_lang
        super().__init__(metric, Setting(a.name, b.name, *has_texts, *languages))
        self.a, self.b = a, b
        self.texts = texts
        self.method = replace(method, resamples=min(method.resamples, MOST_RESAMPLES))
        self.shared: NDArray[np.bool_] = np.ones(len(texts.numbers), bool)
        if isinstance(metric, Mean):
            # The second column of a mean's statistics is 0 for a segment that was not rated.
            self.shared = has_score(a.statistics) & has_score(b.statistics)
        self._block = lru_cache(_BLOCKS_KEPT)(self._write_block)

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
        texts = self.texts.sources or next(iter(self.texts.references), None)
        return self._slices(slices.by_length(texts)) if texts else []

    @cached_property
    def ngrams(self) -> Advantages:
        """Count them in the shared segments, which are those that a reader can look up."""
        tally = NgramTally()
        if self.texts.references:
            for tokens in self.blocks(BlockForm.TOKENS, self.block_numbers):
                tally.add(blocks.read_sides(tokens))
        return tally.advantages()

    @cached_property
    def leads(self) -> Floats:
        return self._scores.lead[self.shared]

    @cached_property
    def bounds(self) -> list[int]:
        texts = self.texts
        lengths = np.zeros(len(self.shared), np.int64)
        for side in filter(None, (self.a.output, self.b.output, texts.sources, *texts.references)):
            lengths += np.fromiter(map(len, side), np.int64, len(lengths))
        return blocks.block_bounds(lengths[self.shared].tolist())

    def blocks(self, form: BlockForm, numbers: Sequence[int]) -> Iterator[bytes]:
        return (self._block(form, number) for number in numbers)

    def segments_of_block(self, number: int) -> list[ComparedSegment]:
        start, stop = self.bounds[number : number + 2]
        return list(map(self.segment, range(start, stop)))

    def segment(self, place: int) -> ComparedSegment:
        at, texts, scores = self._indexes[place], self.texts, self._scores
        return ComparedSegment(
            number=texts.numbers[at],
            domain=texts.domains[at] if texts.domains else None,
            source=texts.sources[at] if texts.sources else None,
            audio=texts.audio[at] if texts.audio else None,
            references=[side[at] for side in texts.references],
            a=self.a.output[at],
            b=self.b.output[at],
            score_a=float(scores.a[at]),
            score_b=float(scores.b[at]),
            lead=float(scores.lead[at]),
        )

    def _write_block(self, form: BlockForm, number: int) -> bytes:
        return blocks.write_block(form, self.segments_of_block(number), self.tokenization)

    @cached_property
    def _indexes(self) -> list[int]:
        """Return where the segment at each place stands among all scored segments."""
        indexes: list[int] = np.flatnonzero(self.shared).tolist()
        return indexes

    @cached_property
    def _scores(self) -> ScoresBySegment:
        a = self.metric.segment_scores(self.a.statistics)
        b = self.metric.segment_scores(self.b.statistics)
        return ScoresBySegment(a, b, lead=a - b if self.metric.higher_is_better else b - a)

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
