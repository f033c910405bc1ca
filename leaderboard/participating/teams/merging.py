"""Merging one team into another. `merge_plan` works out what that does."""

from django.db import transaction

from leaderboard.evaluation import rankings
from leaderboard.models import Submission, Team, User
from leaderboard.participating.teams import confirmation, locking
from leaderboard.participating.teams.confirmation import Confirmed
from leaderboard.participating.teams.merge_plan import MergePlan
from leaderboard.rules import audit, emails
from scoring.errors import InputError


@transaction.atomic
def merge(user: User, source: Team, target: Team, *, confirmed: Confirmed = False) -> None:
    """Merge two teams as an organizer, who may do so in a phase that has closed too."""
    plan = MergePlan(locking.lock(source), locking.lock(target))
    if plan.refusal:
        raise InputError(plan.refusal)
    confirmation.require(plan.consequences, confirmed)
    carry_out(user, plan, by="An organizer")


def carry_out(user: User, plan: MergePlan, *, by: str) -> None:
    """Do what the plan says, and tell the members. The caller holds the task's and teams' locks."""
    source, target = plan.source, plan.target
    consequences = plan.consequences  # The plan must read everything before anything changes.
    _settle_primaries(plan)
    _move_systems(plan)
    source.submissions.update(team=target)
    for extension in plan.extensions:
        target.extensions.update_or_create(
            phase=extension.phase, defaults={"until": extension.until}
        )
    source.memberships.update(team=target)
    source.raters.update(team=target)
    target.former_members.add(*source.former_members.all())
    merged = f"the team “{source}” into “{target}”."
    audit.record(user, plan.task, " ".join([f"Merged {merged}", *consequences[1:]]))
    text = "\n\n".join([f"{by} has merged {merged}", *consequences])
    emails.tell_team(target, "Two teams are merged", text)
    source.delete()
    rankings.request_all(plan.task)


def _settle_primaries(plan: MergePlan) -> None:
    primaries = plan.primaries
    plan.source.submissions.exclude(pk__in=[one.pk for one in primaries.kept]).update(chosen=False)
    Submission.objects.filter(pk__in=[one.pk for one in primaries.pinned]).update(chosen=True)
    for system, phase in primaries.unchosen:
        system.primary_in.remove(phase)


def _move_systems(plan: MergePlan) -> None:
    """Move the systems that have entries. One that has lost them all gives up its name."""
    source, target = plan.source, plan.target
    source.systems.filter(submissions=None).delete()
    for system, name in plan.new_names.items():
        entered = system.submissions.all()
        following = [one.pk for one in entered if "name" not in one.differences_from(system)]
        entered.filter(pk__in=following).update(name=name)
        system.name = name
        system.save()
    arriving_names = source.systems.values("folded_name")
    target.systems.filter(submissions=None, folded_name__in=arriving_names).delete()
    source.systems.update(team=target)
