"""How a drawn test set compares with its corpus."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from scoring.testsets.filters import blank_rows, copied_rows
from scoring.testsets.plan import COPIES_LABEL, DUPLICATES_LABEL, EMPTY_LABEL, Plan
from scoring.testsets.profile import LENGTH_EDGES, LengthCounts
from scoring.testsets.rows import Rows
from scoring.testsets.text import sentence_keys
from scoring.wording import counted, listed, plural

PUBLIC_CORPUS = (
    "If this corpus is public, participants can look the references up, and their systems may "
    "have been trained on them. Draw a competitive test set from unpublished text."
)
_POSITION_BINS = 20
_LENGTH_TOLERANCE = 0.2  # A mean length may differ from the corpus's by this share.
_NOTABLE_DOMAIN = 0.05  # A domain with this share of the corpus should be in the test set.


@dataclass(frozen=True)
class Removed:
    """How many segments one reason ruled out. The label completes the words "segments with"."""

    name: str
    label: str
    count: int


@dataclass(frozen=True)
class Histogram:
    """The numbers of segments in some bins, in the corpus and in the test set.

    A bin runs from its edge up to, but not including, the next.
    """

    edges: list[int]
    corpus: list[int]
    sample: list[int]


@dataclass(frozen=True)
class Lengths(Histogram):
    """The lengths of one side's segments, in characters."""

    side: str
    corpus_mean: float
    sample_mean: float


@dataclass(frozen=True)
class Domain:
    """A domain, with its numbers of segments in the corpus and in the test set."""

    name: str
    corpus: int
    sample: int


@dataclass(frozen=True)
class Report:
    """How a test set was drawn and how it compares with its corpus, as sites store it."""

    description: str
    corpus_segments: int
    available: int
    """The number of segments that the filters and earlier draws left."""
    segments: int
    documents: int | None
    """The number of documents that the drawn segments come from."""
    removed: list[Removed]
    positions: Histogram
    """Its bins are ranges of rows, counted from 0, and `corpus` counts only the available ones."""
    lengths: list[Lengths]
    """There is one for each side."""
    domains: list[Domain]
    """The corpus's largest domain comes first."""
    warnings: list[str]

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        fields = dict(data)
        fields["removed"] = [Removed(**removed) for removed in data["removed"]]
        fields["positions"] = Histogram(**data["positions"])
        fields["lengths"] = [Lengths(**lengths) for lengths in data["lengths"]]
        fields["domains"] = [Domain(**domain) for domain in data["domains"]]
        return cls(**fields)


def compare_positions(available: NDArray[np.bool_], rows: NDArray[np.int64]) -> Histogram:
    """Count the available rows and the drawn `rows` in equal parts of the corpus."""
    bins = min(_POSITION_BINS, len(rows))
    edges = [at * len(available) // bins for at in range(bins + 1)]
    corpus = [int(np.count_nonzero(available[low:high])) for low, high in pairwise(edges)]
    sample = np.diff(rows.searchsorted(edges)).tolist()
    return Histogram(edges, corpus, sample)


def compare_lengths(side: str, corpus: LengthCounts, texts: Sequence[str]) -> Lengths:
    """Set the drawn texts' lengths beside the corpus's, in the range of bins that it fills."""
    sample = LengthCounts()
    sample.add(texts)
    used = np.flatnonzero(corpus.bins)
    low, high = int(used[0]), int(used[-1]) + 1
    return Lengths(
        edges=LENGTH_EDGES[low : high + 1],
        corpus=corpus.bins[low:high].tolist(),
        sample=sample.bins[low:high].tolist(),
        side=side,
        corpus_mean=corpus.mean(),
        sample_mean=sample.mean(),
    )


def compare_domains(corpus: Mapping[str, int], drawn: Sequence[str]) -> list[Domain]:
    sample = Counter(drawn)
    return [Domain(name, count, sample[name]) for name, count in Counter(corpus).most_common()]


def flaws(rows: Rows) -> Iterator[str]:
    """Yield a warning for each kind of drawn row that a filter would have kept out."""
    keys = [sentence_keys(side) for side in rows.sides]
    flawed_by_label = {
        EMPTY_LABEL: blank_rows(rows.sides),
        COPIES_LABEL: copied_rows(keys),
        DUPLICATES_LABEL: _came_before(keys[0]),
    }
    for label, is_flawed in flawed_by_label.items():
        lines = [str(rows.lines[at]) for at in np.flatnonzero(is_flawed)]
        if lines:
            yield (
                f"The test set has {counted(len(lines), 'segment')} with {label} "
                f"(corpus {plural('line', len(lines))} {listed(lines)}). A filter can leave such "
                "segments out."
            )


def _came_before(keys: Sequence[str]) -> NDArray[np.bool_]:
    """Return whether each key equals an earlier one. An empty key never does."""
    seen = set()
    came_before = []
    for key in keys:
        came_before.append(key in seen)
        if key:
            seen.add(key)
    return np.array(came_before, bool)


def skews(plan: Plan, lengths: Sequence[Lengths], domains: Sequence[Domain]) -> Iterator[str]:
    """Yield a warning for each way in which the test set does not stand for the corpus."""
    if plan.method == "consecutive":
        yield (
            "Consecutive segments share topics and authors, so their scores can lie far from "
            "the whole corpus's. A stride of the same size is more reliable."
        )
    source = lengths[0]
    if abs(source.sample_mean - source.corpus_mean) > _LENGTH_TOLERANCE * source.corpus_mean:
        yield (
            f"The test set's sources have {source.sample_mean:,.0f} characters on average, "
            f"against {source.corpus_mean:,.0f} in the corpus."
        )
    notable = _NOTABLE_DOMAIN * sum(domain.corpus for domain in domains)
    missing = [
        repr(domain.name) for domain in domains if domain.sample == 0 and domain.corpus >= notable
    ]
    if missing:
        noun = plural("domain", len(missing))
        yield f"The test set has nothing from the {noun} {listed(missing)}."
