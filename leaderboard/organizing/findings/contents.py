"""Whom the rankings of a plan hold. The preview and the job both ask here, so that they agree.

The job refuses a plan whose revisions no longer hold, so it finds the statistics that are here now.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from leaderboard.evaluation import kinds, overall
from leaderboard.evaluation.rated_only import ranks_rated_entries
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.models import Measure
from leaderboard.models.plans import FindingsPlan, PlannedSystem, PlannedTestSet
from leaderboard.results.labels import Label
from leaderboard.results.overall_labels import told_apart, tracks_in_words


@dataclass(frozen=True)
class Coverage:
    """Which of a test set's planned systems have the scores of one measure, and which do not."""

    measure: Measure
    scored: list[PlannedSystem]
    unscored: list[PlannedSystem]

    @property
    def scored_ids(self) -> list[int]:
        return [system.id for system in self.scored]


def coverage(planned: PlannedTestSet, scored_part: ScoredPart) -> list[Coverage]:
    """Return the coverage of each of the version's measures, the official one first."""
    ids = [system.id for system in planned.systems]
    found = []
    for measure in scored_part.version.measures:
        statistics = kinds.kind_of(measure).statistics(scored_part, only=ids)
        meant = planned.systems if ranks_rated_entries(measure) else planned.scored_systems
        scored = [system for system in meant if system.id in statistics]
        unscored = [system for system in meant if system.id not in statistics]
        found.append(Coverage(measure, scored, unscored))
    return found


def lacking(coverages: Sequence[Coverage], scored_part: ScoredPart) -> list[PlannedSystem]:
    """Return the systems without a score that a worker could compute. Findings must have it."""
    computed = kinds.scored_by_workers(scored_part.version)
    systems = [system for one in coverages if one.measure in computed for system in one.unscored]
    return list(dict.fromkeys(systems))


def with_track(track: str, test_sets: Sequence[PlannedTestSet]) -> list[PlannedTestSet]:
    """Return those of the test sets that have an entry in this track."""
    return [one for one in test_sets if any(system.track == track for system in one.systems)]


def overall_rows(plan: FindingsPlan, track: str) -> dict[str, dict[str, PlannedSystem]]:
    """Return the entries of each row of an overall table, by contender and then by test set.

    No track stands for all of them. A baseline without a track is in every track's table, on the
    test sets that the track has entered.
    """
    rows: dict[str, dict[str, PlannedSystem]] = {}
    for planned in with_track(track, plan.counting) if track else plan.counting:
        for system in planned.systems:
            if track in ("", system.track) or (system.baseline and not system.track):
                rows.setdefault(system.contender, {})[planned.slug] = system
    return rows


def overall_labels(plan: FindingsPlan, track: str) -> dict[str, Label]:
    """Return the label of each row of an overall table, by contender."""
    entry_counts: Counter[str] = Counter()
    for planned in plan.test_sets:
        of_teams = (system for system in planned.systems if not system.baseline)
        entry_counts.update({system.team: system.team_entries or 0 for system in of_teams})
    labels = {}
    for contender, by_slug in overall_rows(plan, track).items():
        own = list(by_slug.values())
        tracks = tracks_in_words([system.track for system in own])
        if baseline := overall.baseline_name(contender):
            is_rated = all(system.rated_only for system in own)
            labels[contender] = Label(baseline, track=tracks, baseline=True, rated_only=is_rated)
        else:
            labels[contender] = Label(
                name=own[0].team,
                team=own[0].team,
                track=tracks,
                team_entries=entry_counts[own[0].team] or None,
                system_names=tuple(dict.fromkeys(one.entered_as or one.name for one in own)),
            )
    return told_apart(labels)


def overall_lineups(
    plan: FindingsPlan, scored_parts: Sequence[ScoredPart], track: str
) -> list[overall.Lineup]:
    """Return a lineup for each metric that gets a table. There is a part for each test set."""
    rows = overall_rows(plan, track)
    entered = [
        overall.EnteredTestSet(
            scored_part,
            {one: own[planned.slug].id for one, own in rows.items() if planned.slug in own},
            rated_only=frozenset(system.id for system in planned.systems if system.rated_only),
        )
        for planned, scored_part in zip(plan.test_sets, scored_parts, strict=True)
        if plan.overall and planned.counts_overall
    ]
    names = {contender: label.name for contender, label in overall_labels(plan, track).items()}
    lineups = overall.line_ups(entered, names, plan.missing_counts_as_worst)
    return [lineup for lineup in lineups if len(lineup.legs) > 1 and overall.is_fair(lineup)]
