"""Baselines that come with a test set's files: in a bundle, a bulk draft or `deadheat import`."""

from collections.abc import Sequence

from leaderboard.models import Submission, TestSet, User
from leaderboard.organizing import repeats
from leaderboard.participating import new_entries, teams
from leaderboard.participating.new_entries import NewEntry
from leaderboard.participating.wanted_output import WantedOutput
from leaderboard.rules import audit
from scoring import formats

_BYTES_A_STATEMENT = 50 * 10**6  # PostgreSQL takes no statement of 1 GB.


def prepare(entry: Submission, output: formats.SystemOutput, wanted: WantedOutput) -> NewEntry:
    """Return the unsaved entry with its output's warnings. Call it in no transaction."""
    output = wanted.with_warnings(output)
    # The file itself is not kept, as one in WMT XML may hold the references and other systems.
    return NewEntry(entry, new_entries.as_upload(entry.name, output), output)


def enter_new(
    user: User | None, test_set: TestSet, prepared: Sequence[NewEntry]
) -> list[Submission]:
    """Enter and return those that the test set lacks. Call it in a transaction."""
    new = repeats.new_baselines(test_set, prepared)
    if not new:
        return []
    team = teams.of_organizers(test_set.task)
    entered = [one.submission for one in new]
    for entry in entered:
        entry.test_set, entry.team, entry.submitted_by = test_set, team, user
    at_once = 1 + _BYTES_A_STATEMENT // max(len(one.upload.content) + 1 for one in new)
    for start in range(0, len(new), at_once):
        new_entries.enter_all(new[start : start + at_once])
    audit.record(user, test_set, f"Imported {', '.join(map(str, entered))}.")
    return entered
