"""Deleting an account. What its teams submitted stays, so no ranking changes."""

from django.db import transaction

from leaderboard.models import User
from scoring.errors import InputError

DONE = "Your account is deleted."


@transaction.atomic
def delete(user: User) -> None:
    """Delete the account, unless that would leave the site or a task with nobody to run it."""
    others = User.objects.exclude(pk=user.pk)
    if user.is_superuser and not others.filter(is_superuser=True).exists():
        raise InputError("You are this site's only operator. Make another one in the admin first.")
    for task in user.organized_tasks.select_for_update(no_key=True, of=["self"]):
        if not others.filter(organized_tasks=task).exists():
            raise InputError(f"You are the only organizer of “{task}”. Add another one first.")
    teams = [membership.team for membership in user.memberships.select_related("team")]
    user.delete()
    for team in teams:
        team.delete_if_unused()
