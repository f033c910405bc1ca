"""Registering, joining and leaving teams, and what organizers decide about them.

A change to who is in which team, or to a team's name, is made under the task's lock.
"""

from django.db import transaction

from leaderboard.evaluation import rankings
from leaderboard.models import Membership, Task, Team, User
from leaderboard.models.names import fold_name
from leaderboard.models.tasks import new_invitation
from leaderboard.models.validators import validate_fields
from leaderboard.rules import access, audit, emails, locks
from leaderboard.rules.access import Role
from scoring.errors import InputError

ORGANIZERS = "Organizers"


def of_organizers(task: Task) -> Team:
    """Return the team that the organizers' baselines belong to."""
    team, _ = task.teams.get_or_create(of_organizers=True, defaults={"name": ORGANIZERS})
    return team


@transaction.atomic
def for_submitting(role: Role) -> Team:
    """Return the visitor's team. Where nobody has to register, a first upload makes one."""
    if role.organizes:
        return of_organizers(role.task)
    if role.team:
        return role.team
    locks.lock(role.task)
    if membership := role.task.memberships.filter(user=role.user).first():
        return membership.team
    return register(role, _free_name(role.task, role.user.username))


@transaction.atomic
def register(
    role: Role, name: str, *, accepts_terms: bool = False, anonymous: bool = False
) -> Team:
    task = role.task
    locks.lock(task)
    _require_may_join(role, accepts_terms)
    _require_free_name(task, name)
    state = Team.Approval.PENDING if task.needs_approval else Team.Approval.APPROVED
    team = Team(task=task, name=name, state=state, anonymous=anonymous)
    validate_fields(team, ["name"])
    team.save()
    _add_member(role, team, f"Registered the team “{name}”.")
    if task.needs_approval:
        emails.awaits_approval(team)
    return team


@transaction.atomic
def join(role: Role, team: Team, *, accepts_terms: bool = False) -> None:
    """Move into `team`, out of another one only if that has submitted nothing."""
    locks.lock(role.task)
    if role.team == team:
        return
    if role.membership:
        leave(role)
    _require_may_join(role, accepts_terms)
    _add_member(role, team, f"Joined the team “{team}”.")


def can_be_left(team: Team) -> bool:
    """Return whether members may leave. A new team is no way to a quota, or around a refusal."""
    return team.state != Team.Approval.DECLINED and not team.submissions.exists()


@transaction.atomic
def leave(role: Role) -> None:
    if role.membership is None:
        return
    team = locks.lock(role.membership.team)
    if not can_be_left(team):
        raise InputError(f"Only an organizer can take you out of the team “{team}” now.")
    audit.record(role.user, role.task, f"Left the team “{team}”.")
    _end_membership(role.membership)


@transaction.atomic
def remove_member(user: User, membership: Membership) -> None:
    team = membership.team
    audit.record(user, team.task, f"Removed {membership.user} from the team “{team}”.")
    renew_invitation(team)  # The person who is removed knows the old link.
    _end_membership(membership)


def accept_terms(role: Role) -> None:
    role.task.memberships.filter(user=role.user).update(
        accepted_terms=access.terms_digest(role.task)
    )
    audit.record(role.user, role.task, "Accepted the terms.")


@transaction.atomic
def rename(role: Role, team: Team, name: str, anonymous: bool) -> None:
    locks.lock(role.task)
    if name != team.name:
        if fold_name(name) != fold_name(team.name):
            _require_free_name(role.task, name)
        audit.record(role.user, role.task, f"Renamed the team “{team}” to “{name}”.")
    team.name = name
    team.anonymous = anonymous
    validate_fields(team, ["name"])
    team.save(update_fields=["name", "anonymous"])
    rankings.request_all(role.task)  # Equal scores are put in order by name.


def renew_invitation(team: Team) -> None:
    team.invitation = new_invitation()
    team.save(update_fields=["invitation"])


@transaction.atomic
def decide(user: User, team: Team, approve: bool) -> None:
    state = Team.Approval.APPROVED if approve else Team.Approval.DECLINED
    if team.state != state:
        team.state = state
        team.save(update_fields=["state"])
        audit.record(user, team.task, f"{state.label} the team “{team}”.")
        emails.decided(team)


def _is_taken(task: Task, name: str) -> bool:
    names = [ORGANIZERS, *task.teams.values_list("name", flat=True)]
    return fold_name(name) in map(fold_name, names)


def _free_name(task: Task, username: str) -> str:
    """Return the username as a team's name, with a number after it if it is taken."""
    stem = username[:140]  # This leaves room for the number.
    name, number = stem, 1
    while _is_taken(task, name):
        number += 1
        name = f"{stem} {number}"
    return name


def _require_free_name(task: Task, name: str) -> None:
    if _is_taken(task, name):
        raise InputError(
            f"The name “{name}” is taken. To join that team, ask a member for its invitation link."
        )


def _require_may_join(role: Role, accepts_terms: bool) -> None:
    if role.organizes:
        raise InputError("Organizers see the references, so they cannot be in a team.")
    if role.task.memberships.filter(user=role.user).exists():
        raise InputError("You are already in a team of this task.")
    if role.task.terms and not accepts_terms:
        raise InputError("Accept the task's terms to take part.")


def _add_member(role: Role, team: Team, event: str) -> None:
    role.membership = team.memberships.create(
        task=role.task, user=role.user, accepted_terms=access.terms_digest(role.task)
    )
    audit.record(role.user, role.task, event)


def _end_membership(membership: Membership) -> None:
    membership.delete()
    membership.team.delete_if_unused()
