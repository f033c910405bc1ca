"""Letting an entry that was withdrawn or disqualified back into the running."""

from collections.abc import Mapping

from leaderboard.evaluation import statistics
from leaderboard.models import Submission, User
from leaderboard.participating.entry_changes import choosing, steps
from leaderboard.rules import entries
from scoring.errors import InputError


def why_not(entry: Submission) -> str:
    """Return why the task as it is now has no place for the entry."""
    tracks = entry.test_set.task.tracks
    if tracks and entry.track and entry.track not in tracks:
        return (
            f"The task no longer has the track “{entry.track}”. "
            "Give the entry another track, and it can come back."
        )
    if entry.derived and entries.active(entry.test_set).filter(derived=True).exists():
        return "A later consensus has taken its place."
    return ""


def adjusted(entry: Submission, values: Mapping[str, object]) -> dict[str, object]:
    """Return the values that bring it back, with those that fit it to what has changed since.

    It gives way to an entry that its team has chosen, and has no track if the task has none now.
    """
    track = entry.track if entry.test_set.task.tracks else ""
    is_chosen = entry.chosen and not choosing.has_chosen_rival(entry, track)
    return {**values, "track": track, "chosen": is_chosen}


def bring_back(user: User, entry: Submission, values: Mapping[str, object], event: str) -> str:
    """Do as `steps.save` does, and have the entry scored against the versions that it missed."""
    [field] = values
    if reason := why_not(entry):
        raise InputError(reason)
    # This comes first, as a worker too locks the entry's scoring job before the ranking job.
    if not what_keeps_it_out(entry, besides=field):
        statistics.request_missed(entry)
    return steps.save(user, entry, adjusted(entry, values), event)


def what_keeps_it_out(entry: Submission, *, besides: str = "") -> str:
    """Return a sentence on why it is not ranked, `besides` the field that is about to change."""
    if entry.disqualified_for and besides != "disqualified_for":
        return "It stays out of the ranking, as it is disqualified."
    if entry.withdrawn and besides != "withdrawn":
        return "It stays out of the ranking, as it is withdrawn."
    if entry.is_of_declined_team:
        return "It stays out of the ranking, as its team is declined."
    return ""
