"""Deleting an account. What its teams submitted stays, so no ranking changes."""

from django.db import transaction

from leaderboard.models import User
from scoring.errors import InputError

DONE = "Your account is deleted."


def why_not(user: User) -> str:
    """Return what would be left with nobody to run it, or nothing if the account can go."""
    others = User.objects.exclude(pk=user.pk)
    if user.is_superuser and not others.filter(is_superuser=True).exists():
        return "You are this site's only operator. Make another one in the admin first."
    for task in user.organized_tasks.all():
        if not others.filter(organized_tasks=task).exists():
            return f"You are the only organizer of “{task}”. Add another, or delete it, first."
    return ""


@transaction.atomic
def delete(user: User) -> None:
    # The locks keep two organizers from leaving a task at once.
    list(user.organized_tasks.select_for_update(no_key=True, of=["self"]).values("pk"))
    if reason := why_not(user):
        raise InputError(reason)
    teams = [membership.team for membership in user.memberships.select_related("team")]
    user.delete()
    for team in teams:
        team.delete_if_unused()
