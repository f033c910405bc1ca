"""Organizers' decisions about a whole team: approving, declining and deleting it."""

from django.db import transaction

from leaderboard.evaluation import rankings
from leaderboard.jobs import failures
from leaderboard.models import Team, User
from leaderboard.models.validators import validate_fields
from leaderboard.participating.teams import confirmation, locking, stakes
from leaderboard.participating.teams.confirmation import Confirmed
from leaderboard.rules import audit, emails
from scoring.errors import InputError
from scoring.wording import listed


def declining_consequences(team: Team) -> list[str]:
    sentences = ["The team cannot get the source or submit, and its link invites nobody."]
    if count := _entries_at_stake(team):
        sentences.append(f"This takes its {stakes.entries(count)} out of the rankings.")
        sentences += stakes.about_final_ranking(team)
    return [*sentences, "To undo this, approve the team."]


def approving_consequences(team: Team) -> list[str]:
    """Return what approving does to the rankings, which is nothing unless the team is declined."""
    count = _entries_at_stake(team) if team.state == Team.Approval.DECLINED else 0
    if not count:
        return []
    returning = f"Approving the team puts its {stakes.entries(count)} back into the rankings."
    return [returning, *stakes.about_final_ranking(team)]


def _entries_at_stake(team: Team) -> int:
    return team.submissions.filter(withdrawn=False, disqualified_for="").count()


@transaction.atomic
def decide(user: User, team: Team, approve: bool, reason: str | None = None) -> bool:
    """Approve or decline the team, and return whether that changed anything.

    The team sees the reason for which it is declined. With None, it keeps the one that it has.
    """
    if approve and reason:
        raise InputError("Only a team that is declined gets a reason.")
    team = locking.lock(team)
    state = Team.Approval.APPROVED if approve else Team.Approval.DECLINED
    if reason is None:
        reason = "" if approve else team.declined_for
    if (team.state, team.declined_for) == (state, reason):
        return False
    team.state, team.declined_for = state, reason
    validate_fields(team, ["declined_for"])
    team.save(update_fields=["state", "declined_for"])
    event = f"{state.label} the team “{team}”"
    audit.record(user, team.task, f"{event}: {reason}" if reason else f"{event}.")
    emails.decided(team, has_entries=_entries_at_stake(team) > 0)
    if team.submissions.exists():
        failures.retry_scoring(team.submissions.all())
        # The ranking job also asks for the scores that a correction since has left them without.
        rankings.request_all(team.task)
    return True


def why_no_deletion(team: Team) -> str:
    if team.submissions.exists():
        return "A team with entries cannot be deleted. Decline it, or merge it into another."
    return ""


def deletion_consequences(team: Team) -> list[str]:
    lost = "name, invitation link and extension"
    if not team.extensions.exists():
        lost = "name and invitation link"
    sentences = [f"This deletes the team “{team}” for good, with its {lost}."]
    if people := list(team.memberships.values_list("user__username", flat=True)):
        sentences.append(
            f"{listed(people)} will be in no team. Whoever still sees the task can register anew."
        )
    return sentences


@transaction.atomic
def delete(user: User, team: Team, *, confirmed: Confirmed = False) -> None:
    team = locking.lock(team)
    if reason := why_no_deletion(team):
        raise InputError(reason)
    confirmation.require(deletion_consequences(team), confirmed)
    people = [membership.user for membership in team.memberships.select_related("user")]
    audit.record(user, team.task, f"Deleted the team “{team}”.")
    team.delete()
    text = f"The organizers have deleted the team “{team}”, which had no entries."
    for person in people:
        emails.tell_outsider(person, team.task, "Your team is deleted", text)
