"""Writing down the versions, segments, systems and methods that findings will rest on."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from leaderboard.evaluation import overall
from leaderboard.evaluation.board_ranking import fingerprint
from leaderboard.evaluation.kinds import kind_of
from leaderboard.models import Phase, Submission, TestSet, Version
from leaderboard.models.plans import FindingsPlan, PlannedSystem, PlannedTestSet
from leaderboard.organizing.findings.contents import with_track
from leaderboard.rules import entries, splits

FEWEST_RESAMPLES = 10_000


def plan_phase(phase: Phase, test_sets: Sequence[PlannedTestSet]) -> FindingsPlan:
    """Return the plan for those of the test sets that have a system."""
    counting = [test_set for test_set in test_sets if test_set.counts_overall]
    return FindingsPlan(
        test_sets=[test_set for test_set in test_sets if test_set.systems],
        part=splits.final_part(phase),
        percent=phase.public_percent,
        overall=True,
        live_board=phase.board,
        without_entries=[test_set.title for test_set in test_sets if not test_set.systems],
        missing_counts_as_worst=phase.missing_counts_as_worst,
        tracks=[track for track in phase.task.tracks if len(with_track(track, counting)) > 1],
    )


def plan_test_set(test_set: TestSet, official: Sequence[Submission]) -> PlannedTestSet:
    """Return the plan that ranks these entries on the test set's latest version."""
    entry_counts = entries.scored_by_team(test_set.submissions.filter(after_results=False))
    systems = [
        PlannedSystem(
            id=entry.pk,
            name=name,
            team=entry.team.name,
            track=entry.track,
            baseline=entry.team.of_organizers,
            contender=overall.contender_of(entry),
            team_entries=entry_counts.get(entry.team_id),
            entered_as=entry.name,
            rated_only=entry.rated_only,
        )
        for entry, name in zip(official, _unique_names(official), strict=True)
    ]
    resamples = max(FEWEST_RESAMPLES, test_set.method.resamples)
    return PlannedTestSet(
        slug=test_set.slug,
        title=test_set.title,
        version=test_set.version.pk,
        version_number=test_set.version.number,
        split=test_set.split_id,
        method=replace(test_set.method, resamples=resamples),
        systems=systems,
        counts_overall=test_set.counts_overall,
        revisions=revisions_of(test_set.version, systems),
        measures=[measure.name for measure in test_set.version.measures],
    )


def revisions_of(version: Version, systems: Sequence[PlannedSystem]) -> dict[str, str]:
    """Return, by a measure's name, a digest that changes whenever these systems' statistics do.

    A measure is left out while none of them has statistics that can change, as in early plans.
    """
    digests = {}
    for measure in version.measures:
        revisions = kind_of(measure).revisions(version)
        if own := {system.id: revisions[system.id] for system in systems if system.id in revisions}:
            digests[measure.name] = fingerprint(own)
    return digests


def _unique_names(official: Sequence[Submission]) -> list[str]:
    """Return names that a table can tell apart, as teams often give their systems the same one.

    A shared name gains its team's name, or else the entry's number.
    """
    plain = [entry.name for entry in official]
    with_team = [f"{entry.name} ({entry.team.name})" for entry in official]
    with_number = [f"{entry.name} ({entry.pk})" for entry in official]
    return _replace_shared(_replace_shared(plain, with_team), with_number)


def _replace_shared(names: Sequence[str], substitutes: Sequence[str]) -> list[str]:
    counts = Counter(name.casefold() for name in names)
    return [
        substitute if counts[name.casefold()] > 1 else name
        for name, substitute in zip(names, substitutes, strict=True)
    ]
