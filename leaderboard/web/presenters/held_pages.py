"""The page that asks whether to submit a file with a grave warning, and reminders of held files."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from leaderboard.models import Task, TestSet
from leaderboard.participating.uploading import doubtful, holding
from leaderboard.participating.uploading.doubtful import DoubtfulEntry
from leaderboard.rules import quotas, schedule
from leaderboard.rules.access import PhaseRole, Role
from leaderboard.web.presenters.elements import Link, Notice
from scoring.formats.checks import gravity


@dataclass(frozen=True)
class DoubtPage:
    file_name: str
    system_name: str
    received_at: datetime
    warnings: list[Notice]  # the grave ones first
    until: str  # the last minute in which it can be confirmed
    consequences: list[str]


def doubt_page(role: PhaseRole, asked: DoubtfulEntry) -> DoubtPage:
    entry, consequences = asked.entry, []
    if schedule.is_standing(role.phase, asked.at):
        consequences.append("The results are out, so the entry will not be official.")
    if not role.organizes and (
        left := quotas.allowance(entry.test_set, role.team, asked.at).in_words
    ):
        consequences.append(
            f"Submitting it uses one of your team's remaining submissions ({left})."
        )
    return DoubtPage(
        file_name=entry.upload.name,
        system_name=entry.submission.name,
        received_at=asked.held.received_at,
        warnings=graded_notices(entry.output.warnings),
        until=last_whole_minute(doubtful.confirm_until(role, asked.held), role.task),
        consequences=consequences,
    )


def graded_notices(warnings: Sequence[str]) -> list[Notice]:
    """Return a notice for each warning that a check has just given, the grave ones first."""
    grave = gravity.grave(warnings)
    others = [Notice(warning, "warning") for warning in warnings if warning not in grave]
    return [Notice(warning, "error") for warning in grave] + others


def last_whole_minute(limit: datetime, task: Task) -> str:
    """Return the limit in words. A time is written to the minute, and read as its end."""
    return schedule.written(limit + timedelta(microseconds=1) - timedelta(minutes=1), task)


def reminders(role: Role, test_set: TestSet | None = None) -> list[Notice]:
    """Remind a visitor of each upload that waits, or only of the one for a test set."""
    if not role.visitor.is_authenticated:
        return []
    waiting = holding.own(role).select_related("task", "test_set").order_by("pk")
    notices = []
    for held in waiting.filter(test_set=test_set) if test_set else waiting:
        what = f"file for {held.test_set}" if held.test_set else "upload"
        text = f"Your last {what} is not submitted yet, and a new one would replace it."
        notices.append(Notice(text, "warning", Link("Review it", held.get_absolute_url())))
    return notices
