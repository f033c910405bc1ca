"""Organizers' changes to who is in which team. Each one tells the people whom it concerns."""

from django.db import transaction

from leaderboard.models import Membership, Task, Team, User
from leaderboard.models.validators import validate_fields
from leaderboard.participating.teams import confirmation, leaving, links, locking, names, stakes
from leaderboard.participating.teams.confirmation import Confirmed
from leaderboard.rules import access, audit, emails, locks
from leaderboard.rules.access import Role
from scoring.errors import InputError


@transaction.atomic
def register_for(user: User, task: Task, latecomer: User, name: str = "") -> Team:
    """Register an approved team for someone else. Without a name, it gets their username."""
    task = locks.lock(task)
    if task.archived:
        raise InputError(access.NO_REGISTRATION)
    _require_may_take_part(task, latecomer)
    name = name or names.free(task, latecomer.username)
    names.require_free(task, name, "Choose another, or add this person on that team's page.")
    # They have not chosen yet, and a name that has been shown cannot be taken back.
    team = Team(task=task, name=name, anonymous=task.anonymity == Task.Anonymity.OPTIONAL)
    validate_fields(team, ["name"])
    team.save()
    team.memberships.create(task=task, user=latecomer, was_added=True)
    audit.record(user, task, f"Registered the team “{team}” for {latecomer}.")
    emails.added(latecomer, team, f"The organizers have registered the team “{team}” for you.")
    return team


@transaction.atomic
def add_member(user: User, team: Team, newcomer: User) -> bool:
    """Put someone into the team, and return False if they are in it already."""
    team = locking.lock(team)
    if team.memberships.filter(user=newcomer).exists():
        return False
    _require_may_take_part(team.task, newcomer)
    emails.tell_team(team, "A new member", f"The organizers have added {newcomer} to “{team}”.")
    team.memberships.create(task=team.task, user=newcomer, was_added=True)
    audit.record(user, team.task, f"Added {newcomer} to the team “{team}”.")
    emails.added(newcomer, team, f"The organizers have added you to the team “{team}”.")
    return True


def _require_may_take_part(task: Task, person: User) -> None:
    role = Role(person, task)
    if role.organizes:
        raise InputError(f"{person} sees the references as an organizer, so cannot be in a team.")
    if role.team:
        raise InputError(
            f"{person} is already in the team “{role.team}”. "
            "To move them, remove them from it first, or merge it into another."
        )


def removal_consequences(membership: Membership) -> list[str]:
    """Return what removing a team's last member does. For any other member there is nothing."""
    if not leaving.is_alone(membership):
        return []
    team, person = membership.team, membership.user
    sentences = [f"{person} is the last member of “{team}”. The team stays, with nobody in it."]
    if count := team.submissions.count():
        sentences.append(
            f"It keeps its {stakes.entries(count)}, and no ranking changes. "
            "Only an organizer can then change or withdraw what it has submitted."
        )
    if leaving.is_only_way_in(team.task, person):
        sentences.append(f"{person} no longer sees the task, which is by invitation.")
    elif not team.task.archived:
        sentences.append(f"{person} can then register another team, with a quota of its own.")
    return [*sentences, f"To undo this, add {person} to the team again."]


@transaction.atomic
def remove_member(user: User, membership: Membership, *, confirmed: Confirmed = False) -> None:
    """Take someone out of a team, which stays. Removing the last member must be confirmed."""
    team, person = locking.lock(membership.team), membership.user
    current = team.memberships.filter(user=person).first()
    if current is None:
        raise InputError(f"{person} is no longer in the team “{team}”.")
    if consequences := removal_consequences(current):
        confirmation.require(consequences, confirmed)
    current.delete()
    links.renew(team)  # The person who is removed knows the old link.
    audit.record(user, team.task, f"Removed {person} from the team “{team}”.")
    text = f"The organizers have removed you from the team “{team}”."
    emails.tell_outsider(person, team.task, "You are no longer in your team", text)
    text = f"The organizers have removed {person} from “{team}”. Its invitation link is new."
    emails.tell_team(team, "A member is removed", text)
