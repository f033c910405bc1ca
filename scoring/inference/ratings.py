"""Ranking by outside scores, where not every system need be rated on every segment."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, compress
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from scoring.inference.field import Entry, Field, Floats, ScoredTestSet, line_up
from scoring.inference.method import Method
from scoring.inference.pairwise import Pairs
from scoring.inference.ranking import (
    RankedSystem,
    Ranking,
    RatedPair,
    RatedSystem,
    find_groups,
    rank_ranges,
    rank_statistics,
)
from scoring.inference.resampling import Progress, bootstrap
from scoring.inference.units import choose_units
from scoring.inference.wording import FEW_UNITS, TOO_FEW_TO_BOOTSTRAP, describe, find_warnings

if TYPE_CHECKING:
    from scoring.metrics import Metric

Mask = NDArray[np.bool_]

_GAPS = (
    "The systems were rated on different segments. A score and its interval rest on the system's "
    "own segments; each pair is tested on the segments that both have, and its direction is that "
    f"of this paired difference. Below {TOO_FEW_TO_BOOTSTRAP} shared units, by randomization."
)


def rated(entry: Entry) -> Mask:
    return np.asarray(entry.statistics[:, 1] > 0)


def rank_ratings(
    metric: Metric,
    entries: Sequence[Entry],
    *,
    signature: str,
    documents: Sequence[str] | None = None,
    method: Method = Method(),  # noqa: B008 (frozen)
    progress: Progress | None = None,
) -> Ranking:
    """As `rank_statistics`, for a `Mean`. A system without any rating is left out."""
    entries = [entry for entry in entries if rated(entry).any()]
    if entries:
        entries, documents = _cut(entries, documents, np.any(list(map(rated, entries)), axis=0))
    if all(rated(entry).all() for entry in entries):
        return rank_statistics(
            metric,
            entries,
            signature=signature,
            documents=documents,
            method=method,
            progress=progress,
        )

    whole = line_up([ScoredTestSet(metric, entries, "", documents)], method)
    pairs = _test_pairs(whole, documents, progress)
    beats = np.zeros((len(entries), len(entries)), bool)
    for (a, b), pair in zip(combinations(range(len(entries)), 2), pairs, strict=True):
        beats[(a, b) if pair.delta > 0 else (b, a)] = pair.significant
    systems: list[RankedSystem] = []
    places = zip(whole.scores.tolist(), find_groups(beats), rank_ranges(beats), strict=True)
    for entry, (score, group, rank) in zip(whole.entries, places, strict=True):
        own = _field(whole, [entry], documents)
        low, high = np.quantile(bootstrap(own), [0.025, 0.975]).tolist()
        count = own.draws[0].segments
        systems.append(RatedSystem(entry.id, entry.name, score, (low, high), group, rank, count))
    units = whole.draws[0]
    return Ranking(
        metric=metric.name,
        label=metric.label,
        higher_is_better=metric.higher_is_better,
        signature=signature,
        method=replace(method, unit=units.kind),
        units=units.count,
        systems=systems,
        pairs=list(pairs),
        description=[_GAPS, *describe(method, [units], 1)],
        warnings=[*_warnings(pairs), *find_warnings(method, [units], 1)],
    )


def _cut(
    entries: Sequence[Entry], documents: Sequence[str] | None, mask: Mask
) -> tuple[list[Entry], list[str] | None]:
    kept = [replace(entry, statistics=entry.statistics[mask]) for entry in entries]
    return kept, list(compress(documents, mask)) if documents else None


def _field(whole: Field, entries: Sequence[Entry], documents: Sequence[str] | None) -> Field:
    """These entries on the segments that they all have."""
    kept, names = _cut(entries, documents, np.all(list(map(rated, entries)), axis=0))
    method = whole.method
    if choose_units(method.unit, len(kept[0].statistics), names).count < TOO_FEW_TO_BOOTSTRAP:
        method = replace(method, test="randomization")
    return line_up([ScoredTestSet(whole.metric, kept, "", names)], method)


def _test_pairs(
    whole: Field, documents: Sequence[str] | None, progress: Progress | None
) -> list[RatedPair]:
    method = whole.method
    everyone = list(combinations(whole.entries, 2))
    pairs = []
    leads: Floats = np.zeros(len(everyone))
    largest: Floats = np.zeros(method.resamples)
    for at, (a, b) in enumerate(everyone):
        shared = rated(a) & rated(b)
        delta, wins, ties, p = 0.0, 0.0, 1.0, 1.0
        if shared.any():
            field = _field(whole, [a, b], documents)
            test = Pairs(field, bootstrap(field))
            delta, wins, ties, p = (float(value[0]) for value in vars(test.compare()).values())
            if field.entries[0].id != a.id:
                delta, wins = -delta or 0.0, max(0.0, round(1 - wins - ties, 12))
            if method.correction == "max-t":
                # Pairs on other segments count as independent, which errs on the safe side
                # (Šidák 1967). Pairs on the same segments keep their common resamples.
                shuffle = np.random.default_rng([method.seed, zlib.crc32(shared.tobytes())])
                spread = test.spread()
                largest = np.maximum(largest, shuffle.permutation(test.largest_noise(spread)))
                leads[at] = test.standardized_leads(spread)[0]
        names = a.name, b.name, a.id, b.id
        pairs.append(RatedPair(*names, delta, wins, ties, p, False, int(shared.sum()), delta < 0))
        if progress:
            progress((at + 1) / len(everyone))
    if method.correction == "max-t":
        reached = len(largest) - np.searchsorted(np.sort(largest), leads)
        corrected = ((reached + 1) / (method.resamples + 1)).tolist()
        pairs = [replace(pair, p=p) for pair, p in zip(pairs, corrected, strict=True)]
    return [replace(pair, significant=pair.p <= method.alpha) for pair in pairs]


def _warnings(pairs: Sequence[RatedPair]) -> list[str]:
    counts = {
        "share no segment, and so cannot be told apart": sum(not p.segments for p in pairs),
        f"share fewer than {FEW_UNITS} segments, so their tests are rough": sum(
            0 < p.segments < FEW_UNITS for p in pairs
        ),
        "are in the opposite order on the segments that they share": sum(
            p.disagrees for p in pairs
        ),
    }
    return [
        f"In {count:,} of the {len(pairs):,} pairs, the two systems {what}."
        for what, count in counts.items()
        if count
    ]
