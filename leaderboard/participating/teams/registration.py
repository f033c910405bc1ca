"""Making a team, and accepting the task's terms."""

from django.db import transaction

from leaderboard.models import Task, Team
from leaderboard.models.validators import validate_fields
from leaderboard.participating.teams import names
from leaderboard.rules import access, audit, emails, locks
from leaderboard.rules.access import Role
from scoring.errors import InputError

NOT_FOR_ORGANIZERS = "Organizers see the references, so they cannot be in a team."


def of_organizers(task: Task) -> Team:
    """Return the team that the organizers' baselines belong to."""
    team, _ = task.teams.get_or_create(of_organizers=True, defaults={"name": names.ORGANIZERS})
    return team


@transaction.atomic
def for_submitting(role: Role) -> Team:
    """Return the visitor's team. Where nobody has to register, a first upload makes one."""
    if role.organizes:
        return of_organizers(role.task)
    if team := role.team:
        # Under the team's lock, nobody can leave it or merge it before the entry is stored.
        list(Team.objects.select_for_update(no_key=True).filter(pk=team.pk).values("pk"))
        if not team.memberships.filter(user=role.user).exists():
            raise InputError(
                f"Nothing was submitted, as you are no longer in the team “{team}”. Send it again."
            )
        return team
    locks.lock(role.task)
    if membership := role.task.memberships.filter(user=role.user).first():
        return membership.team
    return register(role, names.free(role.task, role.user.username))


@transaction.atomic
def register(
    role: Role, name: str, *, accepts_terms: bool = False, anonymous: bool = False
) -> Team:
    task = role.task
    if locks.lock(task).archived:
        raise InputError(access.NO_REGISTRATION)
    if role.organizes:
        raise InputError(NOT_FOR_ORGANIZERS)
    if task.memberships.filter(user=role.user).exists():
        raise InputError("You are already in a team of this task.")
    require_terms(task, accepts_terms)
    names.require_free(task, name, "To join that team, ask a member for its invitation link.")
    state = Team.Approval.PENDING if task.needs_approval else Team.Approval.APPROVED
    team = Team(task=task, name=name, state=state, anonymous=anonymous)
    validate_fields(team, ["name"])
    team.save()
    enrol(role, team)
    audit.record(role.user, task, f"Registered the team “{name}”.")
    if task.needs_approval:
        emails.awaits_approval(team)
    return team


def require_terms(task: Task, accepts_terms: bool) -> None:
    if task.terms and not accepts_terms:
        raise InputError("Accept the task's terms to take part.")


def enrol(role: Role, team: Team) -> None:
    """Make the visitor, who has accepted the terms, a member. The caller holds the task's lock."""
    values = {"team": team, "accepted_terms": access.terms_digest(role.task)}
    role.membership, _ = role.task.memberships.update_or_create(user=role.user, defaults=values)


@transaction.atomic
def accept_terms(role: Role) -> None:
    digest = access.terms_digest(role.task)
    owing = role.task.memberships.filter(user=role.user).exclude(accepted_terms=digest)
    if digest and owing.update(accepted_terms=digest):
        audit.record(role.user, role.task, "Accepted the terms.")
