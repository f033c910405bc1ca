"""AutoRank with its constants held fixed, which makes it a metric like any other.

Its statistics are those of its parts, side by side, and its score is a weighted sum of theirs.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scoring.inference.averaging import DomainMap
from scoring.inference.field import Floats
from scoring.inference.missing import plain_score
from scoring.metrics.base import Metric, Scores, Statistics, divide
from scoring.metrics.mean import Mean

NAME, LABEL = "autorank", "AutoRank"
# A difference below this share of the scores is rounding error.
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Scale:
    """Where the systems of a field lie by one metric, once that is turned so higher is better."""

    sign: int
    median: float
    spread: float  # It is 0 if all systems have the same score.
    is_whole_range: bool  # The spread reaches down to the worst system, as the usual one is 0.

    @classmethod
    def of(cls, metric: Metric, scores: Floats) -> "Scale":
        sign = 1 if metric.higher_is_better else -1
        worst, quartile, median, best = np.quantile(sign * scores, [0, 0.25, 0.5, 1]).tolist()
        rounding = _ROUNDING * max(abs(worst), abs(best))
        if best - quartile > rounding:
            return cls(sign, median, best - quartile, is_whole_range=False)
        if best - worst > rounding:
            return cls(sign, median, best - worst, is_whole_range=True)
        return cls(sign, median, 0.0, is_whole_range=False)

    def applied_to(self, scores: Scores) -> Scores:
        return divide(self.sign * scores - self.median, np.array(self.spread))


@dataclass(frozen=True)
class ObservedPart:
    """One metric that AutoRank combines, with the scores of all systems in the field."""

    metric: Metric
    columns: int  # how many statistics the metric has for a segment
    scores: Floats

    @cached_property
    def scale(self) -> Scale:
        return Scale.of(self.metric, self.scores)


class AutoRank(Metric):
    """The AutoRank of one field, in which the best system gets 1 and the worst of N gets N.

    Without parts it stands for a field of nobody, and can score nothing.
    """

    name, label = NAME, LABEL
    higher_is_better = False
    slow = False

    def __init__(self, parts: Sequence[ObservedPart] = ()) -> None:
        super().__init__()
        self.parts = parts
        if not parts:
            return
        means = self._mean_of_scaled([part.scores for part in parts])
        systems, span = len(means), float(np.ptp(means))
        self._best = float(means.max())
        # Where the means are all equal, every system gets 1 by any factor.
        self._factor = (systems - 1) / (span if span > _ROUNDING else 1)
        self.worst_score = systems + 1  # A system that is missing comes after the last.

    def score(self, totals: Statistics) -> Scores:
        return self._combined([metric.score(own) for metric, own in self._split(totals)])

    def segment_scores(self, statistics: Statistics) -> Scores:
        return self._combined([one.segment_scores(own) for one, own in self._split(statistics)])

    def _combined(self, scores: Sequence[Scores]) -> Scores:
        return 1 + self._factor * (self._best - self._mean_of_scaled(scores))

    def _mean_of_scaled(self, scores: Sequence[Scores]) -> Scores:
        scaled = [part.scale.applied_to(own) for part, own in zip(self.parts, scores, strict=True)]
        mean: Scores = np.mean(scaled, axis=0)
        return mean

    def _split(self, statistics: Statistics) -> Iterator[tuple[Metric, Statistics]]:
        """Yield the metric that scores each part's columns, with those columns."""
        start = 0
        for part in self.parts:
            metric, columns = part.metric, part.columns
            if isinstance(metric, Mean):
                metric, columns = _MeanWithFallback(), _MeanWithFallback.COLUMNS
            yield metric, statistics[..., start : start + columns]
            start += columns


class _MeanWithFallback(Metric):
    """A mean of scores with gaps, which is the system's own mean in a resample that has none.

    A row has the statistics of a `Mean`, and then that fallback and a 1.
    """

    COLUMNS = 4

    def score(self, totals: Statistics) -> Scores:
        mean = divide(totals[..., 0], totals[..., 1])
        return np.where(totals[..., 1] > 0, mean, divide(totals[..., 2], totals[..., 3]))


def side_by_side(
    metrics: Sequence[Metric], tables: Sequence[Statistics], domain_map: DomainMap | None
) -> Statistics:
    """Return one system's statistics for `AutoRank`, from those that it has for each part.

    They depend on no other system. `domain_map` is there if scores are averaged by domain.
    """
    columns = [
        _with_fallback(metric, table, domain_map) if isinstance(metric, Mean) else table
        for metric, table in zip(metrics, tables, strict=True)
    ]
    return np.hstack(columns, dtype=np.float64)


def _with_fallback(metric: Mean, table: Statistics, domain_map: DomainMap | None) -> Statistics:
    """Return the statistics of a `Mean` as those of a `_MeanWithFallback`.

    A domain without any score falls back on the mean of the others, and so leaves that mean as it
    is. It then never varies, so the scores of the others are spread out to vary for it too.
    """
    sums, counts = table[:, 0].astype(np.float64), table[:, 1]
    overall = domain_map.score(metric, table) if domain_map else plain_score(metric, table)
    fallback = np.full(len(table), overall)
    domains = list(domain_map.rows.values()) if domain_map else []
    scored = [rows for rows in domains if counts[rows].any()]
    for rows in scored:
        fallback[rows] = plain_score(metric, table[rows])
        deviations = sums[rows] - counts[rows] * fallback[rows]
        sums[rows] += (len(domains) / len(scored) - 1) * deviations
    return np.column_stack([sums, counts, fallback, np.ones(len(table))])
