"""Registering, joining and leaving teams, and what organizers decide about them."""

from datetime import datetime
from itertools import count

from django.db import transaction

from leaderboard.evaluation import rankings
from leaderboard.models import Membership, Task, Team, User
from leaderboard.models.tasks import new_invitation
from leaderboard.rules import access, audit, emails, schedule
from leaderboard.rules.access import Role
from scoring.errors import InputError

ORGANIZERS = "Organizers"


def of_organizers(task: Task) -> Team:
    return task.teams.get_or_create(of_organizers=True, defaults={"name": ORGANIZERS})[0]


@transaction.atomic
def for_submitting(role: Role) -> Team:
    """The visitor's team. Where nobody has to register, a first upload makes a team of one."""
    if role.organizes:
        return of_organizers(role.task)
    if role.team:
        return role.team
    _lock(role.task)
    if membership := role.task.memberships.filter(user=role.user).first():
        return membership.team
    username = role.user.username[:140]
    names = (username if number == 1 else f"{username} {number}" for number in count(1))
    return register(role, next(name for name in names if not _is_taken(role.task, name)))


@transaction.atomic
def register(
    role: Role, name: str, *, accepts_terms: bool = False, anonymous: bool = False
) -> Team:
    task = role.task
    _lock(task)
    _require_free(role, accepts_terms)
    _require_name(task, name)
    state = Team.Approval.PENDING if task.needs_approval else Team.Approval.APPROVED
    team = task.teams.create(name=name, state=state, anonymous=anonymous)
    _add(role, team, f"Registered the team “{name}”.")
    if task.needs_approval:
        emails.awaits_approval(team)
    return team


@transaction.atomic
def join(role: Role, team: Team, *, accepts_terms: bool = False) -> None:
    """Move into `team`, out of another one only if that has submitted nothing."""
    _lock(role.task)
    if role.team == team:
        return
    if role.membership:
        leave(role)
    _require_free(role, accepts_terms)
    _add(role, team, f"Joined the team “{team}”.")


@transaction.atomic
def leave(role: Role) -> None:
    if role.membership is None:
        return
    team = Team.objects.select_for_update(no_key=True).get(pk=role.membership.team_id)
    if team.submissions.exists() or team.state == Team.Approval.DECLINED:
        # Or else a new team would be a way to a new quota, or around a refusal.
        raise InputError(f"Only an organizer can take you out of the team “{team}” now.")
    audit.record(role.user, role.task, f"Left the team “{team}”.")
    _remove(role.membership)


@transaction.atomic
def remove_member(user: User, membership: Membership) -> None:
    team = membership.team
    audit.record(user, team.task, f"Removed {membership.user} from the team “{team}”.")
    renew_invitation(team)  # they know the old link
    _remove(membership)


def accept_terms(role: Role) -> None:
    role.task.memberships.filter(user=role.user).update(
        accepted_terms=access.terms_digest(role.task)
    )
    audit.record(role.user, role.task, "Accepted the terms.")


@transaction.atomic
def rename(role: Role, team: Team, name: str, anonymous: bool) -> None:
    _lock(role.task)
    if name != team.name:
        if name.casefold() != team.name.casefold():
            _require_name(role.task, name)
        audit.record(role.user, role.task, f"Renamed the team “{team}” to “{name}”.")
    team.name, team.anonymous = name, anonymous
    team.save(update_fields=["name", "anonymous"])
    for test_set in role.task.test_sets.all():
        rankings.request(test_set)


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


@transaction.atomic
def extend(user: User, team: Team, until: datetime | None) -> None:
    task = team.task
    if until and (task.deadline is None or until <= task.deadline):
        when = schedule.written(task.deadline, task) if task.deadline else "so set that first"
        raise InputError(f"An extension must end after the task's deadline, {when}.")
    if until and task.results_at and task.results_at < until:
        results = schedule.written(task.results_at, task)
        raise InputError(f"An extension must end before the results date, {results}.")
    if until and until.year > 9000:
        raise InputError(f"The year {until.year} is out of range.")
    team.extension = until
    team.save(update_fields=["extension"])
    if until:
        when = schedule.written(until, task)
        audit.record(user, task, f"Extended the deadline of the team “{team}” to {when}.")
        emails.extended(team, when)
    else:
        audit.record(user, task, f"Took back the extension of the team “{team}”.")


def _lock(task: Task) -> None:
    """One change of teams at a time. `no_key` leaves others free to add rows that point here."""
    Task.objects.select_for_update(no_key=True).only("pk").get(pk=task.pk)


def _is_taken(task: Task, name: str) -> bool:
    names = [ORGANIZERS, *task.teams.values_list("name", flat=True)]
    return name.casefold() in map(str.casefold, names)


def _require_name(task: Task, name: str) -> None:
    if _is_taken(task, name):
        raise InputError(
            f"The name “{name}” is taken. To join that team, ask a member for its invitation link."
        )


def _require_free(role: Role, accepts_terms: bool) -> None:
    if role.organizes:
        raise InputError("Organizers see the references, so they cannot be in a team.")
    if role.task.memberships.filter(user=role.user).exists():
        raise InputError("You are already in a team of this task.")
    if role.task.terms and not accepts_terms:
        raise InputError("Accept the task's terms to take part.")


def _add(role: Role, team: Team, event: str) -> None:
    role.membership = team.memberships.create(
        task=role.task, user=role.user, accepted_terms=access.terms_digest(role.task)
    )
    audit.record(role.user, role.task, event)


def _remove(membership: Membership) -> None:
    team = membership.team
    membership.delete()
    if not team.memberships.exists() and not team.submissions.exists():
        team.delete()
