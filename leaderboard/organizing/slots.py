"""Giving a team back the slot of its quotas that an entry has used, and taking that back."""

from django.db import transaction
from django.utils import timezone

from leaderboard.models import Submission, User
from leaderboard.participating.entry_changes import steps
from leaderboard.rules import audit, entries, quotas, schedule
from scoring.errors import InputError


def why_no_slot(entry: Submission) -> str:
    """Return why the entry has used no slot that could be given back."""
    if entry.team.of_organizers:
        return "A baseline uses no quota."
    if not quotas.has_quota(entry.test_set.phase):
        return "There is no quota, so there is no slot to give back."
    if entry.pk in entries.failed(entry.test_set):
        return "The entry could not be scored, so it uses no quota."
    return ""


@transaction.atomic
def give_back(user: User, entry: Submission) -> str:
    """Let the entry count for no quota, and return the sentences that say so."""
    steps.lock(entry)
    if entry.slot_given_back:
        return "The slot was already given back, so nothing has changed."
    if reason := why_no_slot(entry):
        raise InputError(reason)
    event = f"Gave back the slot of {entries.described(entry)}."
    left = _save(user, entry, event, is_given_back=True)
    text = f"The organizers no longer count {steps.named_for_team(entry)} for your team's quota."
    steps.tell_team(entry, "A slot is given back", text, left)
    return steps.joined("The slot is given back.", left)


@transaction.atomic
def take_back(user: User, entry: Submission) -> str:
    """Let the entry count again, and return the sentences that say so. Later entries stay."""
    steps.lock(entry)
    if not entry.slot_given_back:
        return "The slot is not given back, so nothing has changed."
    event = f"Counted {entries.described(entry)} for the quota again."
    left = _save(user, entry, event, is_given_back=False)
    text = f"The organizers count {steps.named_for_team(entry)} for your team's quota again."
    steps.tell_team(entry, "An entry counts for the quota again", text, left)
    return steps.joined("The entry counts for the quota again.", left)


def _save(user: User, entry: Submission, event: str, *, is_given_back: bool) -> str:
    """Store and log the change, and return a sentence on what the team can still send."""
    entry.slot_given_back = is_given_back
    entry.save(update_fields=["slot_given_back"])
    audit.record(user, entry.test_set, event)
    now = timezone.now()
    if closed := schedule.why_closed(entry.test_set.phase, entry.team, now):
        return f"The team cannot submit now. {closed}"
    left = quotas.allowance(entry.test_set, entry.team, now).in_words
    return f"Left for the team in this test set: {left}." if left else ""
