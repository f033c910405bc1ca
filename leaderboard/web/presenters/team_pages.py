"""What a team's own page and the organizers' page of it say about the changes that they offer."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.urls import reverse

from leaderboard.models import Membership, Phase, Task, Team, User
from leaderboard.participating import extensions
from leaderboard.participating.teams import (
    confirmation,
    decisions,
    leaving,
    links,
    members,
    renaming,
    stakes,
)
from leaderboard.rules import disclosure
from leaderboard.web.presenters.elements import Link, Notice


@dataclass(frozen=True)
class StatedConsequences:
    """Sentences that stand above a button. Its form sends their digest as `seen`."""

    sentences: Sequence[str]

    @property
    def digest(self) -> str:
        return confirmation.digest(self.sentences)


@dataclass(frozen=True)
class OwnTeamChanges:
    why_not_inviting: str
    why_no_leaving: str
    can_bring_team: bool  # The visitor cannot leave, but may join another team with the entries.
    on_leaving: list[str]
    former_members: list[User]  # They have seen the team's entries, also anonymous ones.


@dataclass(frozen=True)
class ManagedTeamChanges:
    memberships: list[Membership]
    on_removing_last: StatedConsequences | None  # None unless the team has one member
    on_approving: list[str]
    on_declining: list[str]
    on_renaming: list[str]
    on_deleting: StatedConsequences
    why_no_deletion: str
    why_no_extension: str
    has_extension: bool
    extension_holds_data_back: bool


def fixed_settings(team: Team, *, for_organizers: bool = False) -> dict[str, str]:
    """Return why each of the settings that cannot be changed now is fixed, by its field."""
    reasons = {"name": "" if for_organizers else renaming.why_name_is_fixed(team)}
    if team.task.anonymity == Task.Anonymity.OPTIONAL:
        reasons["anonymous"] = renaming.why_anonymity_is_fixed(team.task)
    return {field: reason for field, reason in reasons.items() if reason}


def own(membership: Membership) -> OwnTeamChanges:
    team = membership.team
    on_leaving = [leaving.what_becomes_of_team(membership)]
    if leaving.is_only_way_in(team.task, membership.user):
        on_leaving.append("The task is by invitation, so you will need a link to see it again.")
    why_not_inviting = links.why_not_inviting(team)
    is_movable = not why_not_inviting and not stakes.final_phase(team)
    return OwnTeamChanges(
        why_not_inviting=why_not_inviting,
        why_no_leaving=leaving.why_not(membership),
        can_bring_team=is_movable and leaving.is_alone(membership),
        on_leaving=on_leaving,
        former_members=list(team.former_members.exclude(memberships__team=team).order_by("pk")),
    )


def managed(team: Team, phase: Phase) -> ManagedTeamChanges:
    memberships = list(team.memberships.select_related("user"))
    on_removing_last = None
    if len(memberships) == 1:
        on_removing_last = StatedConsequences(members.removal_consequences(memberships[0]))
    awaits_last_deadline = phase.releases_data and not phase.results_at
    return ManagedTeamChanges(
        memberships=memberships,
        on_removing_last=on_removing_last,
        on_approving=decisions.approving_consequences(team),
        on_declining=decisions.declining_consequences(team),
        on_renaming=stakes.about_final_ranking(team),
        on_deleting=StatedConsequences(decisions.deletion_consequences(team)),
        why_no_deletion=decisions.why_no_deletion(team),
        why_no_extension=extensions.why_no_extension(phase),
        has_extension=team.extensions.filter(phase=phase).exists(),
        extension_holds_data_back=awaits_last_deadline and disclosure.scores_are_final(phase),
    )


def on_extending_a_new_team(task: Task) -> str:
    """Return whether a team that is registered now can get an extension, and if not, why not."""
    phases = task.phases.exclude(deadline=None)
    reasons = [extensions.why_no_extension(phase) for phase in phases]
    if all(reasons):
        return reasons[-1] if reasons else ""
    return "You can give it an extension on the next page."


def after_account_deletion(user: User) -> list[Notice]:
    """Return what becomes of each team whose last member this person is."""
    notices = []
    for membership in user.memberships.select_related("team__task"):
        if not leaving.is_alone(membership):
            continue
        team, task = membership.team, membership.team.task
        last = f"You are the last member of “{team}” in “{task}”."
        if count := team.submissions.count():
            stays = (
                f"The team stays under that name, with its {stakes.entries(count)}. "
                "Only the task's organizers can then rename it or withdraw an entry."
            )
            link = Link("Go to the team.", reverse("team", args=[task.slug]))
            notices.append(Notice(f"{last} {stays}", "warning", link))
        else:
            notices.append(Notice(f"{last} It has no entries, so it is deleted too."))
    return notices
