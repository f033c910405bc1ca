"""Who organizes a task."""

from django.db import transaction

from leaderboard.models import Task, User
from leaderboard.rules import audit, emails, locks
from scoring.errors import InputError


@transaction.atomic
def add(user: User | None, task: Task, name_or_email: str) -> User:
    """Make the named account an organizer, and return it. `user` is who does so."""
    newcomer = find_user(name_or_email)
    if locks.lock(task).organizers.contains(newcomer):
        return newcomer
    if task.memberships.filter(user=newcomer).exists():
        raise InputError(
            f"{newcomer} is in a team of this task, and organizers see the references. "
            "Remove them from the team first."
        )
    task.organizers.add(newcomer)
    audit.record(user, task, f"Made {newcomer} an organizer.")
    emails.made_organizer(newcomer, task)
    return newcomer


@transaction.atomic
def remove(user: User, task: Task, leaving: User) -> None:
    if not locks.lock(task).organizers.contains(leaving):
        return
    if not task.organizers.exclude(pk=leaving.pk).exists():
        raise InputError("A task needs an organizer. Add another one first.")
    task.organizers.remove(leaving)
    task.scorer_tokens.filter(user=leaving).delete()
    audit.record(user, task, f"Removed {leaving} as an organizer.")
    if leaving != user:
        text = f"{user} has removed you as an organizer of “{task}”."
        emails.tell_outsider(leaving, task, "You are no longer an organizer", text)


def find_user(name_or_email: str) -> User:
    """Return the active account with this username or verified email address.

    Anyone can sign up with any address, so one that is not verified names no account.
    """
    if "@" in name_or_email:
        what = "verified email address"
        email = name_or_email.lower()  # Addresses are stored in lower case.
        found = list(User.objects.filter(emailaddress__email=email, emailaddress__verified=True))
    else:
        what = "username"
        found = User.objects.meant_by(name_or_email)
    active = [user for user in found if user.is_active]
    if not active:
        raise InputError(f"No account has the {what} “{name_or_email}”.")
    if len(active) > 1:
        names = " and ".join(f"“{user}”" for user in active)
        raise InputError(f"There are accounts named {names}. Spell the one you mean exactly.")
    return active[0]
