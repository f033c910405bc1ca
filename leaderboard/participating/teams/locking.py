"""Taking the locks for a change to a team, which may have been merged or deleted meanwhile."""

from leaderboard.models import Team
from leaderboard.rules import locks
from scoring.errors import InputError


def lock(team: Team) -> Team:
    """Lock the task and then the team, and return a fresh copy of the team with its task."""
    task = locks.lock(team.task)
    fresh = task.teams.select_for_update(no_key=True).filter(pk=team.pk).first()
    if fresh is None:
        raise InputError(f"The team “{team}” no longer exists.")
    return fresh
