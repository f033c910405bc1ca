"""Ranking by outside scores, where not every system need be rated on every segment."""

from __future__ import annotations

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from scoring.inference.averaging import Domains
from scoring.inference.entries import Entry, ScoredTestSet
from scoring.inference.field import FEWEST_UNITS_IN_A_DOMAIN, Field, Floats, line_up
from scoring.inference.gaps import Mask, has_gaps, on_shared_segments, rated, without_unrated
from scoring.inference.method import Method
from scoring.inference.pairs import RatedPair
from scoring.inference.pairwise import Pairs
from scoring.inference.ranking import (
    INTERVAL_QUANTILES,
    RankedSystem,
    Ranking,
    RatedSystem,
    assemble_ranking,
    find_groups,
    rank_means,
    rank_ranges,
)
from scoring.inference.resampling import Progress, bootstrap
from scoring.inference.wording import FEW_UNITS, TOO_FEW_TO_BOOTSTRAP
from scoring.wording import counted

if TYPE_CHECKING:
    from scoring.metrics import Metric

_GAPS = (
    "The systems were rated on different segments. A score and its interval rest on the system's "
    "own segments; each pair is tested on the segments that both have, and its direction is that "
    "of this paired difference."
)


def rank_ratings(
    metric: Metric,
    entries: Sequence[Entry],
    *,
    signature: str,
    documents: Sequence[str] | None = None,
    domains: Domains = None,
    method: Method = Method(),  # noqa: B008 (frozen)
    progress: Progress | None = None,
) -> Ranking:
    """Rank as `rank_statistics` does, by a `Mean`. A system without any rating is left out."""
    test_set = without_unrated(ScoredTestSet(metric, entries, "", documents, domains), method)
    if not has_gaps(test_set):
        return rank_means([test_set], signature=signature, method=method, progress=progress)

    whole = line_up([test_set], method).with_sound_test()
    pairs = _test_pairs(whole, progress)
    systems = _rated_systems(whole, pairs)
    ranking = assemble_ranking(whole, signature, systems, list(pairs))
    return replace(
        ranking,
        description=[_describe_gaps(whole), *ranking.description],
        warnings=[*_warnings(pairs), *_lacking_domains(whole), *ranking.warnings],
    )


def _describe_gaps(whole: Field) -> str:
    if whole.method.test == "wilcoxon":
        return _GAPS
    in_a_domain = f", or {FEWEST_UNITS_IN_A_DOMAIN} in a domain" if whole.domain_maps else ""
    return f"{_GAPS} Below {TOO_FEW_TO_BOOTSTRAP} shared units{in_a_domain}, by randomization."


def _rated_systems(whole: Field, pairs: Sequence[RatedPair]) -> list[RankedSystem]:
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
        alone = on_shared_segments(whole, [entry])
        low, high = np.quantile(bootstrap(alone), INTERVAL_QUANTILES).tolist()
        segments = alone.segments
        system = RankedSystem(entry.id, entry.name, score, (low, high), group, rank)
        systems.append(RatedSystem(**vars(system), segments=segments, untested=untested[entry.id]))
    return systems


def _test_pairs(whole: Field, progress: Progress | None) -> list[RatedPair]:
    """Test each pair of systems on the segments that both have."""
    method = whole.method
    matchups = list(combinations(whole.entries, 2))
    max_t = MaxTOverPairs(method, len(matchups)) if method.correction == "max-t" else None
    known = {} if max_t else {(one.a_id, one.b_id): one for one in _pairs_rated_alike(whole)}
    pairs = []
    for number, (a, b) in enumerate(matchups):
        if (a.id, b.id) in known:
            pairs.append(known[a.id, b.id])
        elif (shared := rated(a) & rated(b)).any():
            field = on_shared_segments(whole, [a, b])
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


def _pairs_rated_alike(whole: Field) -> Iterator[RatedPair]:
    """Test at once the systems that have the same segments. One by one would give the same."""
    by_segments = defaultdict(list)
    for entry in whole.entries:
        by_segments[rated(entry).tobytes()].append(entry)
    for alike in (entries for entries in by_segments.values() if len(entries) > 2):
        field = on_shared_segments(whole, alike)
        found, segments = Pairs(field, bootstrap(field)).compare(), int(rated(alike[0]).sum())
        numbers = np.column_stack([found.delta, found.wins, found.ties, found.p]).tolist()
        for (a, b), (delta, wins, ties, p) in zip(
            combinations(field.entries, 2), numbers, strict=True
        ):
            yield _rated_pair(a, b, delta, wins, ties, p, segments)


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


def _lacking_domains(whole: Field) -> list[str]:
    """Return warnings of the systems and the pairs whose mean is over only some of the domains."""
    if not whole.domain_maps:
        return []
    domains = whole.domain_maps[0].rows.values()
    masks = [rated(entry) for entry in whole.entries]

    def lacks_one(mask: Mask) -> bool:
        return bool(mask.any()) and not all(mask[rows].any() for rows in domains)

    warnings = []
    if systems := sum(map(lacks_one, masks)):
        warnings.append(
            f"For {systems:,} of the {len(masks):,} systems, some domain has no rating. Such a "
            "score is the mean over the other domains, which may be easier or harder."
        )
    if pairs := sum(lacks_one(a & b) for a, b in combinations(masks, 2)):
        warnings.append(
            f"In {counted(pairs, 'pair')}, the two systems share no segment of some domain, so "
            "they are tested on the other domains."
        )
    return warnings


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
