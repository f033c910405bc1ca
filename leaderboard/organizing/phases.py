"""Adding, changing and deleting a task's phases, and moving a test set from one to another.

Bad values raise ValidationError by field.
"""

from collections.abc import Mapping
from copy import copy

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from leaderboard.evaluation import rankings
from leaderboard.jobs import queue
from leaderboard.models import Job, Phase, Submission, Task, TestSet, User
from leaderboard.organizing import public_parts
from leaderboard.organizing.phase_changes import (
    PhaseChange,
    problems_by_itself,
    problems_in_its_task,
)
from leaderboard.organizing.removal import losses
from leaderboard.rules import audit, locks, phase_names, schedule, slugs, splits
from scoring.errors import InputError

MOST_PHASES = 12


def proposed(task: Task) -> Phase:
    """Return a phase to start a new one from: unsaved, unnamed, and with the last one's quotas."""
    last = task.phases.latest("pk")
    return Phase(
        task=task, slug="", title="", quota_total=last.quota_total, quota_daily=last.quota_daily
    )


@transaction.atomic
def add(user: User | None, phase: Phase) -> Phase:
    """Save a new phase of the task that it names."""
    if locks.lock(phase.task).phases.count() >= MOST_PHASES:
        raise InputError(f"A task can have {MOST_PHASES} phases at most.")
    if problems := problems_by_itself(phase) or problems_in_its_task(phase):
        raise ValidationError(problems)
    phase.save()
    slugs.take_over(phase)
    audit.record(user, phase, f"Added the phase “{phase}”.")
    return phase


@transaction.atomic
def change(
    user: User | None,
    phase: Phase,
    values: Mapping[str, object],
    *,
    reopen_after_release: bool = False,
) -> Phase:
    """Set some of `Phase.SETTINGS`, log each change, and return the phase as it now is.

    Dates that let teams submit again after the references were released are refused, unless
    `reopen_after_release` says that this is meant.
    """
    before = locks.lock_phase(phase)
    phase_change = PhaseChange.of(before, values, before.task)
    if problems := phase_change.problems():
        raise ValidationError(problems)
    phase_change.save(user, reopen_after_release=reopen_after_release)
    rankings.request_all(phase)
    return phase_change.after


@transaction.atomic
def reveal_now(user: User, phase: Phase) -> Phase:
    """Bring the results date forward to this moment, which also ends submissions."""
    phase = locks.lock_phase(phase)
    now = timezone.now()
    if schedule.revealed(phase):
        return phase
    if not schedule.has_opened(phase):
        raise InputError(f"The {phase_names.subject(phase)} has not opened yet.")
    running = phase.extensions.filter(until__gt=now)
    for extension in running.select_related("team"):
        until = schedule.written(extension.until, phase.task)
        event = f"Ended the extension of the team “{extension.team}”, which ran until {until}."
        audit.record(user, phase, event)
    running.update(until=now)
    return change(user, phase, {"results_at": now, "deadline": min(phase.deadline or now, now)})


def why_not_deletable(phase: Phase) -> str:
    if not phase_names.has_several(phase.task):
        return "A task needs at least one phase."
    if phase.publications.exists():
        return "This phase has published findings, so it cannot be deleted."
    if TestSet.all_in(phase).exists():
        return "This phase has test sets. Move them to another phase, or delete them, first."
    return ""


@transaction.atomic
def delete(user: User | None, phase: Phase) -> None:
    phase = locks.lock_phase(phase)
    if reason := why_not_deletable(phase):
        raise InputError(reason)
    audit.record(user, phase.task, f"Deleted the phase “{phase}”.")
    phase.delete()


@transaction.atomic
def move_test_set(user: User | None, test_set: TestSet, phase: Phase) -> None:
    """Put the test set under another phase's rules, unless teams or findings rely on its own."""
    phase = locks.lock_phase(phase)
    # This lock is stronger than `locks.lock`: it also holds up a submission that points here.
    stored = TestSet.objects.select_for_update().get(pk=test_set.pk)
    if stored.phase == phase:
        return
    if stored.submissions.filter(Submission.ACTIVE, team__of_organizers=False).exists():
        raise InputError(f"Teams have entered “{test_set}”, so it must stay in its phase.")
    if losses.findings_with(stored):
        raise InputError(f"“{test_set}” is in published findings, so it must stay in its phase.")
    new_split = copy(stored.split)
    new_split.pk, new_split.secret = None, splits.new_secret()
    test_set.phase = phase
    test_set.split = public_parts.share_or_save(new_split, phase)
    test_set.save(update_fields=["phase", "split"])
    test_set.submissions.update(after_results=False)  # Those were the other phase's results.
    audit.record(
        user, test_set, f"Moved the test set from the phase “{stored.phase}” to “{phase}”."
    )
    rankings.request(test_set)
    queue.request(Job.Kind.OVERALL, test_set.task_id)
