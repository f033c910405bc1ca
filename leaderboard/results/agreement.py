"""Which metric to trust, judged from the stored rankings that one visitor may see."""

from collections.abc import Sequence

from leaderboard.models import Measure, Version
from leaderboard.results.labelled import Result
from scoring.inference.agreement import Agreement, judge_metrics


def is_offered(version: Version) -> bool:
    """Return whether the version has human ratings, and a metric that they can judge."""
    return any(_judged_by(people, version) for people in version.measures)


def with_people(version: Version, results: Sequence[Result]) -> list[Agreement]:
    """Judge the metrics by each of the version's human ratings.

    There is a result for each of the version's measures, or none while the scores are hidden.
    """
    rankings = dict(zip(version.measures, (one.ranking for one in results), strict=False))
    return [
        judge_metrics(by_people, [rankings[measure] for measure in judged])
        for people, by_people in rankings.items()
        if (judged := _judged_by(people, version))
    ]


def _judged_by(people: Measure, version: Version) -> list[Measure]:
    """Return the metrics that these ratings can judge, which those made from them are not.

    A tie-break judges none. Its few systems were chosen for being too close to tell apart.
    """
    if not people.by_people or people.breaks_tie:
        return []
    return [one for one in version.measures if not one.by_people and people.name not in one.parts]
