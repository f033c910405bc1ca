"""Withdrawing an entry, and undoing that. Organizers can do both for a team, which is told."""

from datetime import datetime

from django.db import transaction

from leaderboard.models import Submission
from leaderboard.participating.entry_changes import returning, steps
from leaderboard.rules import entries
from leaderboard.rules.access import Role


@transaction.atomic
def withdraw(role: Role, entry: Submission, at: datetime) -> str:
    """Take the entry out of the running, as asked in a request that was received at `at`."""
    steps.lock_if_open(role, entry, at)
    if entry.withdrawn:
        return "The entry was already withdrawn, so nothing has changed."
    event = f"Withdrew {entries.described(entry)}."
    on_primary = steps.save(role.user, entry, {"withdrawn": True}, event)
    if not role.owns(entry.team):
        text = f"The organizers have withdrawn {steps.named_for_team(entry)}."
        steps.tell_team(entry, "An entry is withdrawn", text, on_primary)
    return steps.joined("The entry is withdrawn.", on_primary)


@transaction.atomic
def undo(role: Role, entry: Submission, at: datetime) -> str:
    """Take the withdrawal back, as asked in a request that was received at `at`."""
    steps.lock_if_open(role, entry, at)
    if not entry.withdrawn:
        return "The entry is not withdrawn, so nothing has changed."
    event = f"Undid the withdrawal of {entries.described(entry)}."
    on_primary = returning.bring_back(role.user, entry, {"withdrawn": False}, event)
    outcome = steps.joined(returning.what_keeps_it_out(entry), on_primary)
    if not role.owns(entry.team):
        text = f"The organizers have undone the withdrawal of {steps.named_for_team(entry)}."
        steps.tell_team(entry, "A withdrawal is undone", text, outcome)
    return steps.joined("The withdrawal is undone.", outcome)
