"""Whom the rankings of a plan hold. The preview and the job both ask here, so that they agree.

Statistics are never changed or deleted, so a system that has them now still has them in the job.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from leaderboard.evaluation import kinds, overall
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.models import Measure
from leaderboard.models.plans import PlannedSystem, PlannedTestSet


@dataclass(frozen=True)
class Coverage:
    """Which of a test set's planned systems have the scores of one measure, and which do not."""

    measure: Measure
    scored: list[PlannedSystem]
    unscored: list[PlannedSystem]


def coverage(planned: PlannedTestSet, scored_part: ScoredPart) -> list[Coverage]:
    """Return the coverage of each of the version's measures, the official one first."""
    ids = [system.id for system in planned.systems]
    found = []
    for measure in scored_part.version.measures:
        statistics = kinds.kind_of(measure).statistics(scored_part, only=ids)
        scored = [system for system in planned.systems if system.id in statistics]
        unscored = [system for system in planned.systems if system.id not in statistics]
        found.append(Coverage(measure, scored, unscored))
    return found


def lacking(coverages: Sequence[Coverage], scored_part: ScoredPart) -> list[PlannedSystem]:
    """Return the systems without a score that a worker could compute. Findings must have it."""
    computed = kinds.scored_by_workers(scored_part.version)
    systems = [system for one in coverages if one.measure in computed for system in one.unscored]
    return list(dict.fromkeys(systems))


def contenders(test_sets: Sequence[PlannedTestSet]) -> dict[str, str]:
    """Return the name of each team and baseline that is in any of the test sets, by contender."""
    names: dict[str, str] = {}
    for planned in test_sets:
        for system in planned.systems:
            names.setdefault(system.contender, system.name if system.baseline else system.team)
    return names


def overall_fields(
    test_sets: Sequence[PlannedTestSet], scored_parts: Sequence[ScoredPart]
) -> list[overall.Lineup]:
    """Return a lineup for each metric by which anyone can be ranked across all these test sets."""
    entered = [
        overall.EnteredTestSet(scored_part, {one.contender: one.id for one in planned.systems})
        for planned, scored_part in zip(test_sets, scored_parts, strict=True)
    ]
    lineups = overall.line_ups(entered, contenders(test_sets), missing_counts_as_worst=False)
    return [one for one in lineups if one.ranked and not one.not_counted and overall.is_fair(one)]
