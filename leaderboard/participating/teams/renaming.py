"""A team's name and its choice of anonymity."""

from django.db import transaction

from leaderboard.evaluation import rankings
from leaderboard.models import Task, Team
from leaderboard.models.names import fold_name
from leaderboard.models.validators import validate_fields
from leaderboard.participating.teams import confirmation, locking, names, stakes
from leaderboard.rules import audit, emails, phase_names, schedule
from leaderboard.rules.access import Role
from scoring.errors import InputError


def why_name_is_fixed(team: Team) -> str:
    """Return why only organizers can rename the team, or nothing if its members can."""
    if phase := stakes.final_phase(team):
        where = phase_names.within(phase)
        return f"The ranking{where} is final, so only an organizer can rename the team."
    return ""


def why_anonymity_is_fixed(task: Task) -> str:
    """Return why no team can choose. The choice never hides a name in results that are out."""
    if task.anonymity != Task.Anonymity.OPTIONAL:
        return "This task does not let teams choose whether their entries are anonymous."
    if all(schedule.revealed(phase) for phase in task.phases.all()):
        return "The results are out, so entries can no longer be anonymous."
    return ""


@transaction.atomic
def rename(
    role: Role,
    team: Team,
    name: str | None = None,
    anonymous: bool | None = None,
    *,
    confirmed: bool = False,
) -> bool:
    """Set the values that are given, and return whether that changed anything.

    An organizer who renames a team in a final ranking must confirm it.
    """
    team = locking.lock(team)
    changes = []
    if name is not None and name != team.name:
        _require_may_rename(role, team, name, confirmed)
        changes.append(f"Renamed the team “{team}” to “{name}”.")
        team.name = name
    if anonymous is not None and anonymous != team.anonymous:
        if reason := why_anonymity_is_fixed(team.task):
            raise InputError(reason)
        shown = "anonymous until the results date" if anonymous else "show their names"
        changes.append(f"Made the entries of the team “{team}” {shown}.")
        team.anonymous = anonymous
    if not changes:
        return False
    validate_fields(team, ["name"])
    team.save(update_fields=["name", "anonymous"])
    for change in changes:
        audit.record(role.user, role.task, change)
    if role.organizes:
        text = "\n\n".join(["An organizer has changed your team's settings:", *changes])
        emails.tell_team(team, "Your team has changed", text)
    rankings.request_all(role.task)  # Equal scores are put in order by name.
    return True


def _require_may_rename(role: Role, team: Team, name: str, confirmed: bool) -> None:
    if reason := why_name_is_fixed(team):
        if not role.organizes:
            raise InputError(reason)
        confirmation.require(stakes.about_final_ranking(team), confirmed)
    if fold_name(name) != fold_name(team.name):
        names.require_free(team.task, name, "Choose another.")
