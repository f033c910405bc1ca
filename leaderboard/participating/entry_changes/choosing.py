"""A team's choice of its primary entry for one test set."""

from datetime import datetime

from django.db import transaction

from leaderboard.models import Submission
from leaderboard.participating.entry_changes import steps
from leaderboard.rules import entries
from leaderboard.rules.access import Role
from scoring.errors import InputError


def why_not_primary(entry: Submission) -> str:
    """Return why the entry cannot be chosen, whoever asks."""
    if not entry.active or entry.pk in entries.failed(entry.test_set):
        return "Only an entry that is in the running can be the primary one."
    if entry.after_results:
        return "An entry that came after the results cannot be a primary one."
    if entry.team.of_organizers:
        return "All of the organizers' baselines count as primary."
    return ""


def reach(entry: Submission) -> str:
    """Return words such as "for this test set, in the track “open”", as far as they are needed."""
    limits = []
    if entry.test_set.task.test_sets.count() > 1:
        limits.append("for this test set")
    if entry.track and entry.test_set.phase.primary_in_each_track:
        limits.append(f"in the track “{entry.track}”")
    return ", ".join(limits)


@transaction.atomic
def choose(role: Role, entry: Submission, at: datetime) -> str:
    """Make it the team's choice, as asked in a request that was received at `at`."""
    steps.lock_if_open(role, entry, at)
    if reason := why_not_primary(entry):
        raise InputError(reason)
    primary_system = steps.joined("the team's primary system", reach(entry))
    is_only_choice = entry.chosen and not has_chosen_rival(entry, entry.track)
    if is_only_choice:
        return f"This was already chosen as {primary_system}."
    entries.make_primary(role.user, entry)
    if not role.owns(entry.team):
        text = f"The organizers have chosen {steps.named_for_team(entry)} as primary."
        steps.tell_team(entry, "A primary entry is chosen", text)
    return f"This is now {primary_system}."


@transaction.atomic
def undo(role: Role, entry: Submission, at: datetime) -> str:
    """Take the team's choice back, as asked in a request that was received at `at`."""
    steps.lock_if_open(role, entry, at)
    if not entry.chosen:
        return "This entry is not chosen, so nothing has changed."
    event = f"Undid the choice of {entries.described(entry)}."
    on_primary = steps.save(role.user, entry, {"chosen": False}, event)
    if not role.owns(entry.team):
        text = f"The organizers have undone the choice of {steps.named_for_team(entry)}."
        steps.tell_team(entry, "The choice of a primary entry is undone", text, on_primary)
    return steps.joined("The choice is undone.", on_primary)


def has_chosen_rival(entry: Submission, track: str) -> bool:
    """Return whether the team has chosen another entry, with which it competes in that track."""
    rivals = entries.competing(entry, track).exclude(pk=entry.pk)
    return rivals.filter(Submission.ACTIVE, chosen=True).exists()
