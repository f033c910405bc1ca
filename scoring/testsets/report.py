"""How a drawn test set compares with its corpus."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from scoring.testsets.filters import blank_rows, copied_rows
from scoring.testsets.plan import Plan
from scoring.testsets.profile import LENGTH_EDGES, LengthCounts
from scoring.testsets.rows import Rows
from scoring.testsets.text import sentence_keys
from scoring.testsets.wording import counted, listed

PUBLIC_CORPUS = (
    "If this corpus is public, participants can look the references up, and their systems may "
    "have been trained on them. Draw a competitive test set from unpublished text."
)
_POSITION_BINS = 20
_LENGTH_TOLERANCE = 0.2
_NOTABLE_DOMAIN = 0.05


@dataclass(frozen=True)
class Removed:
    name: str
    label: str  # completes "segments with ..."
    count: int


@dataclass(frozen=True)
class Histogram:
    """A bin runs from its edge up to, but not including, the next."""

    edges: list[int]
    corpus: list[int]
    sample: list[int]


@dataclass(frozen=True)
class Lengths(Histogram):
    side: str
    corpus_mean: float
    sample_mean: float


@dataclass(frozen=True)
class Domain:
    name: str
    corpus: int
    sample: int


@dataclass(frozen=True)
class Report:
    description: str
    corpus_segments: int
    available: int  # what the filters and earlier draws left
    segments: int
    documents: int | None  # how many the drawn segments come from
    removed: list[Removed]
    positions: Histogram  # over 0-based rows; `corpus` counts the available ones
    lengths: list[Lengths]  # in characters, for each side
    domains: list[Domain]  # the corpus's largest first
    warnings: list[str]

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        parts: dict[str, Any] = {
            "removed": [Removed(**one) for one in data["removed"]],
            "positions": Histogram(**data["positions"]),
            "lengths": [Lengths(**one) for one in data["lengths"]],
            "domains": [Domain(**one) for one in data["domains"]],
        }
        return cls(**{**data, **parts})


def compare_positions(available: NDArray[np.bool_], rows: NDArray[np.int64]) -> Histogram:
    bins = min(_POSITION_BINS, len(rows))
    edges = [at * len(available) // bins for at in range(bins + 1)]
    corpus = [int(np.count_nonzero(available[low:high])) for low, high in pairwise(edges)]
    return Histogram(edges, corpus, np.diff(rows.searchsorted(edges)).tolist())


def compare_lengths(side: str, corpus: LengthCounts, texts: Sequence[str]) -> Lengths:
    sample = LengthCounts()
    sample.add(texts)
    used = np.flatnonzero(corpus.bins)
    low, high = int(used[0]), int(used[-1]) + 1
    counts = corpus.bins[low:high].tolist(), sample.bins[low:high].tolist()
    return Lengths(LENGTH_EDGES[low : high + 1], *counts, side, corpus.mean(), sample.mean())


def compare_domains(corpus: Mapping[str, int], drawn: Sequence[str]) -> list[Domain]:
    sample = Counter(drawn)
    return [Domain(name, count, sample[name]) for name, count in Counter(corpus).most_common()]


def flaws(rows: Rows) -> Iterator[str]:
    """What the filters would have kept out of the drawn rows."""
    keys = [sentence_keys(side) for side in rows.sides]
    first: dict[str, int] = {"": -1}
    repeated = [bool(key) and first.setdefault(key, at) != at for at, key in enumerate(keys[0])]
    for flawed, what in (
        (blank_rows(rows.sides), "an empty side"),
        (copied_rows(keys), "a target equal to the source"),
        (np.array(repeated), "a source that repeats an earlier one"),
    ):
        lines = [str(rows.lines[at]) for at in np.flatnonzero(flawed)]
        if lines:
            yield (
                f"The test set has {counted(len(lines), 'segment')} with {what} "
                f"(corpus line{'s' * (len(lines) > 1)} {listed(lines)}). A filter can leave such "
                "segments out."
            )


def skews(plan: Plan, lengths: Sequence[Lengths], domains: Sequence[Domain]) -> Iterator[str]:
    """Where the test set doesn't stand for the corpus."""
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
    missing = [repr(one.name) for one in domains if not one.sample and one.corpus >= notable]
    if missing:
        yield (
            f"The test set has nothing from the domain{'s' * (len(missing) > 1)} {listed(missing)}."
        )
