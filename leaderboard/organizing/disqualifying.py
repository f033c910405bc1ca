"""Disqualifying an entry, correcting the reason, and reinstating it. The team is told of each."""

from django.db import transaction

from leaderboard.jobs import failures
from leaderboard.models import Submission, User
from leaderboard.models.validators import validate_fields
from leaderboard.participating.entry_changes import returning, steps
from leaderboard.rules import audit, entries


@transaction.atomic
def disqualify(user: User, entry: Submission, reason: str) -> str:
    """Take the entry out of the running, or with an empty reason let it back in.

    Return the sentences that say what was done.
    """
    validate_fields(Submission(disqualified_for=reason), ["disqualified_for"])
    steps.lock(entry)
    if reason == entry.disqualified_for:
        state = "was already disqualified for that reason" if reason else "is not disqualified"
        return f"The entry {state}, so nothing has changed."
    if not reason:
        return _reinstate(user, entry)
    if entry.disqualified_for:
        return _correct_reason(user, entry, reason)
    event = f"Disqualified {entries.described(entry)}: “{reason}”."
    on_primary = steps.save(user, entry, {"disqualified_for": reason}, event)
    text = f"The organizers have disqualified {steps.named_for_team(entry)}."
    steps.tell_team(entry, "An entry is disqualified", text, reason, on_primary)
    return steps.joined("The entry is disqualified.", on_primary)


def _correct_reason(user: User, entry: Submission, reason: str) -> str:
    entry.disqualified_for = reason
    entry.save(update_fields=["disqualified_for"])
    event = f"Changed the reason for disqualifying {entries.described(entry)} to “{reason}”."
    audit.record(user, entry.test_set, event)
    text = f"The organizers have corrected why {steps.named_for_team(entry)} is disqualified."
    steps.tell_team(entry, "The reason for a disqualification is corrected", text, reason)
    return "The reason is corrected."


def _reinstate(user: User, entry: Submission) -> str:
    # One that stays withdrawn is fitted to the task when that is undone.
    save = steps.save if entry.withdrawn else returning.bring_back
    event = f"Reinstated {entries.described(entry)}."
    on_primary = save(user, entry, {"disqualified_for": ""}, event)
    failures.retry_scoring(Submission.objects.filter(pk=entry.pk))
    outcome = steps.joined(returning.what_keeps_it_out(entry), on_primary)
    text = f"The organizers have reinstated {steps.named_for_team(entry)}."
    steps.tell_team(entry, "An entry is reinstated", text, outcome)
    return steps.joined("The entry is reinstated.", outcome)
