"""Publishing: deciding whether the findings can be frozen, and fixing what they rest on."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace

from django.db import transaction

from leaderboard.evaluation import overall
from leaderboard.evaluation.kinds import kind_of
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.jobs import queue
from leaderboard.models import Job, Publication, Submission, Task, TestSet, User
from leaderboard.models.plans import FindingsPlan, PlannedSystem, PlannedTestSet
from leaderboard.results.activity import Activity
from leaderboard.rules import access, audit, entries, locks, splits
from scoring.errors import InputError

FEWEST_RESAMPLES = 10_000


@transaction.atomic
def publish(user: User, task: Task) -> Publication:
    """Fix what the findings rest on now, and ask a worker to compute them.

    If nothing has changed since the last findings, those are returned.
    """
    task = locks.lock(task)
    if reason := why_not(task):
        raise InputError(reason)
    plan = _plan(task)
    last = task.publications.defer("results").first()
    if last and last.plan == plan:
        if last.results is None:
            queue.request(Job.Kind.PUBLISH, last.pk)
        return last
    number = last.number + 1 if last else 1
    publication = task.publications.create(number=number, plan_json=asdict(plan))
    audit.record(user, task, f"Published findings no. {publication.number}.")
    queue.request(Job.Kind.PUBLISH, publication.pk)
    return publication


def why_not(task: Task) -> str:
    """Return why the task's findings cannot be published now, or nothing if they can."""
    if task.visibility == Task.Visibility.DRAFT:
        return "A draft cannot be published."
    if not access.keeps_no_results_back(task):
        return "The findings show every score and name, so they must wait for the results date."
    for test_set in task.test_sets.all():
        if reason := _why_incomplete(test_set):
            return reason
    return ""


def _why_incomplete(test_set: TestSet) -> str:
    """Return what the test set's official ranking still lacks, or nothing if it is whole."""
    activity = Activity.of(test_set)
    task, version = test_set.task, test_set.version
    if activity.waiting:
        return f"{test_set} is still being scored."
    if not version.ready:
        return f"Version {version.number} of {test_set} is not complete yet."

    official = {entry.pk for entry in entries.official(test_set)}
    failed = official & {job.target for job in activity.scoring_jobs if job.failed}
    if failed:
        return (
            f"Primary entry no. {min(failed)} of {test_set} could not be scored. "
            "Try its job again, or disqualify it."
        )

    measure = version.measures[0]
    kind = kind_of(measure)
    final_part = ScoredPart.of(version, splits.final_part(task))
    if official and not kind.statistics(final_part, only=official):
        return f"No primary entry of {test_set} has {measure.label} scores. {kind.remedy} first."
    return ""


def _plan(task: Task) -> FindingsPlan:
    all_test_sets = [_plan_test_set(test_set) for test_set in task.test_sets.all()]
    entered = [test_set for test_set in all_test_sets if test_set.systems]
    if not entered:
        raise InputError("No test set has an entry yet.")
    return FindingsPlan(
        test_sets=entered,
        part=splits.final_part(task),
        percent=task.public_percent,
        overall=len(entered) == len(all_test_sets),
        live_board=task.board,
    )


def _plan_test_set(test_set: TestSet) -> PlannedTestSet:
    official = entries.official(test_set)
    entry_counts = entries.scored_by_team(test_set.submissions.all())
    systems = [
        PlannedSystem(
            id=entry.pk,
            name=name,
            team=entry.team.name,
            track=entry.track,
            baseline=entry.team.of_organizers,
            contender=overall.contender_of(entry),
            team_entries=entry_counts.get(entry.team_id),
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
    )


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
