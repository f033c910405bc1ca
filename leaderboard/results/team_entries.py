"""Where all of a team's entries in a phase stand, by the same queries for any number of them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Q

from leaderboard.evaluation.board_ranking import BoardRanking
from leaderboard.models import Job, Submission, Team, TestSet, TestSetRanking
from leaderboard.results.activity import Activity
from leaderboard.results.status import BoardSnapshot, Standing
from leaderboard.rules import entries, quotas, schedule
from leaderboard.rules.access import PhaseRole
from scoring.inference import RankedSystem

_Places = dict[str, dict[str, RankedSystem]]  # by metric, and then by the entry's id


@dataclass(frozen=True)
class TeamInTestSet:
    test_set: TestSet
    standings: list[Standing]  # latest first, and by the official metric alone
    allowance: quotas.Allowance


def in_phase(role: PhaseRole, team: Team, at: datetime) -> list[TeamInTestSet]:
    """Return the team's entries and quota in each test set, with the scores that are public now."""
    phase = role.phase
    entered: dict[int, list[Submission]] = defaultdict(list)
    for entry in team.submissions.filter(test_set__phase=phase).defer("description"):
        entered[entry.test_set_id].append(entry)
    # As for one test set, the jobs are read before the versions and the rankings.
    jobs = _jobs(role, team, entered)
    without_text = phase.test_sets.defer("meta", "origin", "example")
    test_sets = list(without_text.prefetch_related("versions"))
    places = _places(role, [test_set for test_set in test_sets if test_set.pk in entered])
    primary_systems = set(phase.primary_systems.filter(team=team).values_list("pk", flat=True))
    is_standing = schedule.is_standing(phase, at)

    found = []
    for test_set in test_sets:
        test_set.task = role.task
        own, activity = entered[test_set.pk], Activity(jobs[test_set.pk])
        for entry in own:
            entry.test_set = test_set
        has_failures = any(job.failed for job in activity.scoring_jobs)
        failed = entries.failed(test_set) if has_failures else set()
        sound = [entry for entry in own if entry.pk not in failed]
        running = [entry for entry in sound if entry.active]
        counted = [entry for entry in sound if not entry.slot_given_back]
        primaries = entries.primaries_in(phase, primary_systems, running)
        board = BoardSnapshot(role, test_set.version, activity, places[test_set.pk])
        standings = [_standing(board, entry, entry.pk in primaries) for entry in own]
        times = [entry.received_at for entry in counted if entry.after_results == is_standing]
        found.append(TeamInTestSet(test_set, standings, quotas.left_after(phase, times, at)))
    return found


def _standing(board: BoardSnapshot, entry: Submission, is_primary: bool) -> Standing:
    outcome = board.outcome(entry, entry.test_set.version.measures[0])
    return Standing(entry, [outcome], board.jobs_of(entry), is_primary, flag="")


def _jobs(
    role: PhaseRole, team: Team, entered: dict[int, list[Submission]]
) -> dict[int, list[Job]]:
    """Return, by test set, the jobs that the team's entries wait for or that have failed them."""
    test_set_of = {entry.pk: entry.test_set_id for own in entered.values() for entry in own}
    own_ids = team.submissions.filter(test_set__phase=role.phase).values("pk")
    scoring = Q(kind__in=Job.SCORING_KINDS, target__in=own_ids)
    ranking = Q(kind=Job.Kind.RANK, target__in=list(entered))
    jobs = defaultdict(list)
    for job in Job.objects.filter(scoring | ranking, state__in=[*Job.UNFINISHED, Job.State.FAILED]):
        if job.kind == Job.Kind.RANK:
            jobs[job.target].append(job)
        elif job.target in test_set_of:  # Otherwise its entry came in a moment ago.
            jobs[test_set_of[job.target]].append(job)
    return jobs


def _places(role: PhaseRole, test_sets: Iterable[TestSet]) -> dict[int, _Places]:
    """Return each test set's ranking of all entries by its official metric, without names."""
    shown_by_metric = defaultdict(list)
    for test_set in test_sets:
        shown_by_metric[test_set.version.measures[0].name].append(test_set.shown_version.pk)
    places: dict[int, _Places] = defaultdict(dict)
    rows = TestSetRanking.objects.filter(
        segments=role.default_part or "", systems=entries.Filter().key
    )
    for metric, versions in shown_by_metric.items():
        wanted = rows.filter(metric=metric, version__in=versions)
        for test_set_id, summary in wanted.values_list("version__test_set", "summary"):
            systems = BoardRanking.from_summary(summary).systems
            places[test_set_id][metric] = {system.id: system for system in systems}
    return places
