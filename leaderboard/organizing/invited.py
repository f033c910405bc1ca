"""The people who have accepted a task's invitation."""

from django.db import transaction

from leaderboard.models import Task, User
from leaderboard.rules import access, audit, emails, locks
from scoring.errors import InputError


def why_not_inviting(task: Task) -> str:
    return access.NO_REGISTRATION if task.archived else ""


@transaction.atomic
def accept(user: User, task: Task) -> None:
    if reason := why_not_inviting(locks.lock(task)):
        raise InputError(reason)
    task.invited.add(user)


@transaction.atomic
def take_back(user: User, task: Task, person: User) -> None:
    """End the access that the invitation gave. Refuse a team's member, who would keep it."""
    task = locks.lock(task)
    if not task.invited.contains(person):
        raise InputError("That person has no invitation to take back.")
    if membership := task.memberships.filter(user=person).first():
        raise InputError(
            f"{person} sees the task as a member of “{membership.team}”. "
            "Remove them from that team first."
        )
    could_see_it = access.sees_task(person, task)
    task.invited.remove(person)
    audit.record(user, task, f"Took back the invitation of {person}.")
    if could_see_it and not access.sees_task(person, task):
        text = f"The organizers have taken back your invitation to “{task}”."
        emails.tell_outsider(person, task, "Your invitation is taken back", text)
