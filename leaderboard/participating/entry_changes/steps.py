"""The steps that all changes to an entry's standing share."""

from collections.abc import Mapping
from datetime import datetime

from leaderboard.evaluation import rankings
from leaderboard.models import Submission, User
from leaderboard.rules import audit, emails, locks
from leaderboard.rules.access import Role
from leaderboard.rules.succession import TeamsEntries
from scoring.errors import InputError

_MAY_CHANGE = ["chosen", "withdrawn", "disqualified_for", "slot_given_back", "track"]


def why_fixed(role: Role, entry: Submission, at: datetime) -> str:
    """Return why the visitor could not change the entry's standing at that time."""
    reason = role.in_phase(entry.test_set.phase).why_no_change(entry, at)
    return f"{reason} Ask the organizers to change an entry." if reason else ""


def lock_if_open(role: Role, entry: Submission, at: datetime) -> None:
    """Take the locks, or refuse if the visitor could not change the entry at that time."""
    if reason := why_fixed(role, entry, at):
        raise InputError(reason)
    lock(entry)


def lock(entry: Submission) -> None:
    """Take the task's lock and the team's, and read what has changed while we waited for them."""
    entry.test_set.task.tracks = locks.lock(entry.test_set.task).tracks
    still_the_teams = Submission.objects.filter(pk=entry.pk, team=entry.team_id)
    if not still_the_teams.exists():
        raise InputError("The entry has just been deleted, or has gone to another team.")
    entry.team = locks.lock(entry.team)
    entry.refresh_from_db(fields=_MAY_CHANGE)


def save(user: User, entry: Submission, values: Mapping[str, object], event: str) -> str:
    """Store the values, log the event, and have the test set ranked again.

    Return the sentences on the team's primary entry, with which the log's line ends too.
    """
    on_primary = TeamsEntries(entry).supposing(values).told
    for field, value in values.items():
        setattr(entry, field, value)
    entry.save(update_fields=values)
    audit.record(user, entry.test_set, joined(event, on_primary))
    rankings.request(entry.test_set)
    return on_primary


def tell_team(entry: Submission, subject: str, *paragraphs: str) -> None:
    """Write to the entry's team about something that the organizers did to it."""
    if not entry.test_set.hidden:
        text = "\n\n".join(filter(None, paragraphs))
        emails.tell_team(entry.team, subject, text, entry.get_absolute_url())


def named_for_team(entry: Submission) -> str:
    return f"“{entry}” (no. {entry.pk}, for {entry.test_set})"


def joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
