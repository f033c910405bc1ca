"""Ranking by outside scores, where not every system need be rated on every segment."""

from __future__ import annotations

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, compress
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from scoring.inference.entries import Entry, ScoredTestSet
from scoring.inference.field import Field, Floats, line_up
from scoring.inference.method import Method
from scoring.inference.pairwise import Pairs
from scoring.inference.ranking import (
    INTERVAL_QUANTILES,
    RankedSystem,
    Ranking,
    RatedPair,
    RatedSystem,
    assemble_ranking,
    find_groups,
    rank_ranges,
    rank_statistics,
)
from scoring.inference.resampling import Progress, bootstrap
from scoring.inference.units import choose_units
from scoring.inference.wording import FEW_UNITS, TOO_FEW_TO_BOOTSTRAP

if TYPE_CHECKING:
    from scoring.metrics import Metric

Mask = NDArray[np.bool_]

_GAPS = (
    "The systems were rated on different segments. A score and its interval rest on the system's "
    "own segments; each pair is tested on the segments that both have, and its direction is that "
    f"of this paired difference. Below {TOO_FEW_TO_BOOTSTRAP} shared units, by randomization."
)


def rated(entry: Entry) -> Mask:
    """Return, for each segment, whether the system has a rating for it."""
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
    """Rank as `rank_statistics` does, by a `Mean`. A system without any rating is left out."""
    entries, documents = without_unrated(entries, documents)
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
    systems = _rated_systems(whole, documents, pairs)
    ranking = assemble_ranking(whole, signature, systems, list(pairs))
    return replace(
        ranking,
        description=[_GAPS, *ranking.description],
        warnings=[*_warnings(pairs), *ranking.warnings],
    )


def without_unrated(
    entries: Sequence[Entry], documents: Sequence[str] | None
) -> tuple[Sequence[Entry], Sequence[str] | None]:
    """Return the entries and the document ids, less the systems and segments without any rating."""
    entries = [entry for entry in entries if rated(entry).any()]
    if not entries:
        return entries, documents
    return _keep_segments(entries, documents, np.any([rated(entry) for entry in entries], axis=0))


def _rated_systems(
    whole: Field, documents: Sequence[str] | None, pairs: Sequence[RatedPair]
) -> list[RankedSystem]:
    """Place the systems by the pairs' tests, and resample each on its own segments."""
    count = len(whole.entries)
    beats = np.zeros((count, count), bool)
    for (a, b), pair in zip(combinations(range(count), 2), pairs, strict=True):
        winner, loser = (a, b) if pair.delta > 0 else (b, a)
        beats[winner, loser] = pair.significant
    apart = [pair for pair in pairs if pair.segments == 0]
    untested = Counter(system_id for pair in apart for system_id in (pair.a_id, pair.b_id))
    systems: list[RankedSystem] = []
    for entry, score, group, rank in zip(
        whole.entries, whole.scores.tolist(), find_groups(beats), rank_ranges(beats), strict=True
    ):
        alone = on_shared_segments(whole, [entry], documents)
        low, high = np.quantile(bootstrap(alone), INTERVAL_QUANTILES).tolist()
        segments = alone.draws[0].segments
        system = RankedSystem(entry.id, entry.name, score, (low, high), group, rank)
        systems.append(RatedSystem(**vars(system), segments=segments, untested=untested[entry.id]))
    return systems


def _keep_segments(
    entries: Sequence[Entry], documents: Sequence[str] | None, mask: Mask
) -> tuple[list[Entry], list[str] | None]:
    kept = [replace(entry, statistics=entry.statistics[mask]) for entry in entries]
    return kept, list(compress(documents, mask)) if documents else None


def on_shared_segments(
    whole: Field, entries: Sequence[Entry], documents: Sequence[str] | None
) -> Field:
    """Line up these entries on the segments on which all of them were rated."""
    shared = np.all([rated(entry) for entry in entries], axis=0)
    entries, documents = _keep_segments(entries, documents, shared)
    method = whole.method
    units = choose_units(method.unit, len(entries[0].statistics), documents)
    if units.count < TOO_FEW_TO_BOOTSTRAP:
        method = replace(method, test="randomization")
    return line_up([ScoredTestSet(whole.metric, entries, "", documents)], method)


def _test_pairs(
    whole: Field, documents: Sequence[str] | None, progress: Progress | None
) -> list[RatedPair]:
    """Test each pair of systems on the segments that both have."""
    method = whole.method
    matchups = list(combinations(whole.entries, 2))
    max_t = MaxTOverPairs(method, len(matchups)) if method.correction == "max-t" else None
    pairs = []
    for number, (a, b) in enumerate(matchups):
        shared = rated(a) & rated(b)
        if shared.any():
            field = on_shared_segments(whole, [a, b], documents)
            test = Pairs(field, bootstrap(field))
            pairs.append(_tested_pair(a, b, test, int(shared.sum())))
            if max_t:
                max_t.add(number, test, shared)
        else:
            pairs.append(_rated_pair(a, b, delta=0.0, wins=0.0, ties=1.0, p=1.0, segments=0))
        if progress:
            progress((number + 1) / len(matchups))
    p_values = max_t.p_values() if max_t else [pair.p for pair in pairs]
    return [
        replace(pair, p=p, significant=p <= method.alpha)
        for pair, p in zip(pairs, p_values, strict=True)
    ]


def _tested_pair(a: Entry, b: Entry, test: Pairs, segments: int) -> RatedPair:
    """Run the test of two systems, and return its outcome as `a` sees it."""
    outcome = test.compare()
    delta, wins, ties = outcome.delta.item(), outcome.wins.item(), outcome.ties.item()
    if test.field.entries[0].id != a.id:
        # On the shared segments `b` comes first, so the outcome is turned around.
        delta = -delta if delta else 0.0  # A tie must not be printed as -0.0.
        wins = max(0.0, round(1 - wins - ties, 12))
    return _rated_pair(a, b, delta, wins, ties, outcome.p.item(), segments)


def _rated_pair(
    a: Entry, b: Entry, delta: float, wins: float, ties: float, p: float, segments: int
) -> RatedPair:
    """Return a pair whose significance is still to be decided, after any correction."""
    names = a.name, b.name, a.id, b.id
    return RatedPair(
        *names, delta, wins, ties, p, significant=False, segments=segments, disagrees=delta < 0
    )


class MaxTOverPairs:
    """The max-T correction for pairs that are tested one at a time, each on its own segments."""

    def __init__(self, method: Method, pairs: int) -> None:
        self._seed = method.seed
        self._leads: Floats = np.zeros(pairs)
        self.largest_noise: Floats = np.zeros(method.resamples)

    def add(self, number: int, test: Pairs, shared: Mask) -> None:
        # Pairs on other segments count as independent, which errs on the safe side (Šidák 1967).
        # Pairs on the same segments are shuffled alike, and so keep their common resamples.
        generator = np.random.default_rng([self._seed, zlib.crc32(shared.tobytes())])
        spread = test.spread()
        noise = generator.permutation(test.largest_noise(spread))
        self.largest_noise = np.maximum(self.largest_noise, noise)
        self._leads[number] = test.standardized_leads(spread)[0]

    def p_values(self) -> list[float]:
        resamples = len(self.largest_noise)
        reached = resamples - np.searchsorted(np.sort(self.largest_noise), self._leads)
        return [(count + 1) / (resamples + 1) for count in reached.tolist()]


def _warnings(pairs: Sequence[RatedPair]) -> list[str]:
    disjoint = sum(pair.segments == 0 for pair in pairs)
    rough = sum(0 < pair.segments < FEW_UNITS for pair in pairs)
    disagreeing = sum(pair.disagrees for pair in pairs)
    counts = {
        "share no segment, and so cannot be told apart": disjoint,
        f"share fewer than {FEW_UNITS} segments, so their tests are rough": rough,
        "are in the opposite order on the segments that they share": disagreeing,
    }
    return [
        f"In {count:,} of the {len(pairs):,} pairs, the two systems {what}."
        for what, count in counts.items()
        if count
    ]
