"""Creating a task and changing its settings."""

from collections.abc import Mapping
from copy import copy

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from leaderboard.evaluation import rankings
from leaderboard.models import Phase, Submission, Task, User
from leaderboard.models.tasks import ADDRESS_IS_TAKEN, new_invitation
from leaderboard.organizing import setting_changes
from leaderboard.organizing.phase_changes import PhaseChange, problems_by_itself
from leaderboard.rules import audit, locks, slugs

_BELONGS_TO_A_PHASE = "This task has several phases, and each has this setting for itself."


def create(user: User | None, task: Task, first_phase: Phase | None = None) -> Task:
    """Save a new task, with `user` as its organizer. Bad values raise ValidationError by field."""
    phase = first_phase or Phase()
    if problems := _problems(task) | problems_by_itself(phase):
        raise ValidationError(problems)
    with transaction.atomic():
        _save_at_new_address(task)
        task.phases.add(phase, bulk=False)
        if user:
            task.organizers.add(user)
        audit.record(user, task, "Created the task.")
    return task


def create_from(user: User | None, values: Mapping[str, object]) -> Task:
    """Save a new task from its slug, some of its settings, and some of its phase's rules."""
    own, rules = _part(values)
    return create(user, Task(**own), Phase(**rules))


@transaction.atomic
def change(
    user: User | None,
    task: Task,
    values: Mapping[str, object],
    *,
    reopen_after_release: bool = False,
) -> Task:
    """Set the slug or some of `Task.SETTINGS`, log each change, and return the task as it is.

    A task with one phase also takes `Phase.RULES`, as `phases.change` does. Bad values raise
    ValidationError by field.
    """
    own, rules = _part(values)
    before = locks.lock(task)
    task = copy(before)
    for name, value in own.items():
        setattr(task, name, value)
    # What a phase shows depends on its task too, so every one of them is looked at again.
    phase_changes = [PhaseChange.of(phase, rules, task) for phase in before.phases.all()]
    if rules and len(phase_changes) > 1:
        raise ValidationError(dict.fromkeys(rules, _BELONGS_TO_A_PHASE))
    problems = _problems(task)
    for phase_change in phase_changes:
        problems |= phase_change.problems()
    if problems:
        raise ValidationError(problems)
    if task.slug == before.slug:
        task.save()
    else:
        _save_at_new_address(task, before.slug)
        audit.record(user, task, f"Changed the address from {before.slug} to {task.slug}.")
    for _, sentence in setting_changes.describe(before, task, task):
        audit.record(user, task, sentence)
    for phase_change in phase_changes:
        phase_change.save(user, reopen_after_release=reopen_after_release)
    rankings.request_all(task)
    return task


def renew_invitation(user: User, task: Task) -> None:
    task.invitation = new_invitation()
    task.save(update_fields=["invitation"])
    audit.record(user, task, "Replaced the task's invitation link.")


def _save_at_new_address(task: Task, former_slug: str = "") -> None:
    try:
        with transaction.atomic():
            task.save()
            slugs.claim(task, former_slug)
    except IntegrityError:
        raise ValidationError({"slug": ADDRESS_IS_TAKEN}) from None


def _part(values: Mapping[str, object]) -> tuple[dict[str, object], dict[str, object]]:
    """Part the values into the task's own and its phase's rules."""
    own = {name: value for name, value in values.items() if name not in Phase.RULES}
    rules = {name: value for name, value in values.items() if name in Phase.RULES}
    return own, rules


def _problems(task: Task) -> setting_changes.Problems:
    """Check each value by itself, then against what the task holds."""
    problems = setting_changes.problems_with_fields(task)
    if problems or task.pk is None:
        return problems
    entered = Submission.objects.filter(test_set__task=task, withdrawn=False)
    if orphan := entered.exclude(track__in=["", *task.tracks]).first():
        advice = "To correct its name, use “Rename a track”."
        problems["tracks"] = [f"The track “{orphan.track}” has entries, so it must stay. {advice}"]
    if task.visibility == Task.Visibility.DRAFT and task.publications.exists():
        problems["visibility"] = ["The findings are published, so the task cannot be a draft."]
    return problems
