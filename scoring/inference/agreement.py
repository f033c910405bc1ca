"""How often each metric puts two systems in the order that human ratings do.

Only the rankings' scores are read, so nothing is resampled. The interval is over systems. It allows
for the luck of the documents and of the raters too, as that is a part of each system's scores.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from math import comb, sqrt
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.inference import student
from scoring.inference.ranking import INTERVAL_QUANTILES, Ranking
from scoring.wording import listed

FEWEST_SYSTEMS = 3  # Two make one pair, which tells nothing of the next.

DESCRIPTION = (
    "Take any two systems that both people and a metric have scored. The metric agrees with people "
    "if it puts the same one ahead, or if both give the two equal scores. Guessing would agree "
    "half of the time.",
    "The 95% interval says what share to expect with other systems like these, rated as thoroughly "
    "on text like this. It is too narrow if many of the systems are variants of each other.",
    "Ratings are uncertain too, so even a perfect metric would miss some close pairs. A metric "
    "that does well here may do worse in other languages, or once systems are tuned to it.",
)
_OTHER_SYSTEMS = "The metrics have not all scored the same systems, so compare them with care."


@dataclass(frozen=True)
class PairwiseAccuracy:
    """One metric against the ratings, among the systems that both rank."""

    metric: str
    label: str
    systems: int
    pairs: int
    agreeing: int
    accuracy: float  # the share of the pairs that agree, from 0 to 1
    ci: tuple[float, float]  # 95% interval


@dataclass(frozen=True)
class Agreement:
    """The metrics, judged by one kind of human rating."""

    people: str  # the name of the ratings' metric
    label: str
    metrics: list[PairwiseAccuracy]  # the most accurate first
    warnings: list[str]

    @property
    def summary(self) -> str:
        """Return which metric agrees most often, and whether the intervals bear out its lead."""
        if not self.metrics:
            return f"No metric can be judged by {self.label} yet."
        best, *others = self.metrics
        low, high = best.ci
        result = (
            f"{best.label} orders {best.agreeing:,} of {best.pairs:,} pairs of systems as "
            f"{self.label} does. With other systems like these, expect {low:.0%} to {high:.0%}."
        )
        return " ".join([result, *_caveats(best, others)])

    def as_dict(self) -> dict[str, Any]:
        """Return it as plain lists, strings and numbers, ready for JSON."""
        return {
            "people": self.people,
            "label": self.label,
            "summary": self.summary,
            "description": list(DESCRIPTION),
            "warnings": list(self.warnings),
            "metrics": [asdict(one) | {"ci": list(one.ci)} for one in self.metrics],
        }


def judge_metrics(people: Ranking, rankings: Sequence[Ranking]) -> Agreement:
    """Hold each of the rankings against that by human ratings. Systems are matched by their ids."""
    by_people = _merits(people)
    judged, too_few, fields = [], [], set()
    for ranking in rankings:
        by_metric = _merits(ranking)
        ids = [system_id for system_id in by_people if system_id in by_metric]
        if len(ids) < FEWEST_SYSTEMS:
            too_few.append(ranking.label)
            continue
        fields.add(tuple(ids))
        judged.append(_accuracy(ranking, _order(by_people, ids) == _order(by_metric, ids)))
    warnings = [_OTHER_SYSTEMS] if len(fields) > 1 else []
    if too_few:
        warnings.append(
            f"Judging a metric takes {FEWEST_SYSTEMS} systems that it shares with {people.label}, "
            f"which leaves out {listed(too_few)}."
        )
    judged.sort(key=lambda one: -one.accuracy)
    return Agreement(people.metric, people.label, judged, warnings)


def _merits(ranking: Ranking) -> dict[str, float]:
    """Return each system's score by its id, with the sign that makes higher better."""
    sign = 1 if ranking.higher_is_better else -1
    return {system.id: sign * system.score for system in ranking.systems}


def _order(merits: dict[str, float], ids: Sequence[str]) -> NDArray[np.int8]:
    """Return an array whose [a, b] is 1 if a is ahead of b, -1 if it is behind, and else 0."""
    scores = np.array([merits[system_id] for system_id in ids])
    is_ahead = np.greater.outer(scores, scores).astype(np.int8)
    return is_ahead - is_ahead.T


def _accuracy(ranking: Ranking, agrees: NDArray[np.bool_]) -> PairwiseAccuracy:
    """Count the pairs. `agrees` has each of them twice, and each system with itself."""
    systems = len(agrees)
    by_system = agrees.sum(axis=1) - 1
    pairs, agreeing = comb(systems, 2), int(by_system.sum()) // 2
    share = agreeing / pairs
    interval = _wilson_interval(share, _independent_pairs(by_system, share), systems - 1)
    return PairwiseAccuracy(
        ranking.metric, ranking.label, systems, pairs, agreeing, share, interval
    )


def _independent_pairs(agreeing_by_system: NDArray[np.intp], share: float) -> float:
    """Return how many independent pairs would give a share that is as precise as this one.

    One system that a metric misjudges spoils many pairs, so the variance is the jackknife's over
    systems. The result is at least the number of pairs that share no system.
    """
    systems = len(agreeing_by_system)
    least, most = systems // 2, comb(systems, 2)
    without_each = (agreeing_by_system.sum() / 2 - agreeing_by_system) / comb(systems - 1, 2)
    variance = (systems - 1) * float(without_each.var())
    if variance == 0:
        return most
    return min(max(share * (1 - share) / variance, least), most)


def _wilson_interval(share: float, trials: float, freedom: int) -> tuple[float, float]:
    """Return Wilson's interval, with Student's t because `trials` is only an estimate."""
    t = student.from_normal(NormalDist().inv_cdf(INTERVAL_QUANTILES[1]), freedom)
    weight = t**2 / trials
    centre = (share + weight / 2) / (1 + weight)
    margin = sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    # At a share of 0 or 1, rounding could otherwise leave it just outside.
    return max(0.0, min(centre - margin, share)), min(1.0, max(centre + margin, share))


def _caveats(best: PairwiseAccuracy, others: Sequence[PairwiseAccuracy]) -> list[str]:
    if best.ci[0] <= 0.5:
        return ["That does not show it to be better than guessing."]
    if not others:
        return []
    if close := [other.label for other in others if other.ci[1] >= best.ci[0]]:
        return [f"No metric does better here, but {listed(close)} may be just as good."]
    return ["Its interval lies above that of every other metric here."]
