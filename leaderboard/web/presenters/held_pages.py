"""The pages that ask about a held file, and reminders of held files."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from leaderboard.models import HeldUpload, Task, TestSet
from leaderboard.participating.uploading import columns, doubtful, holding
from leaderboard.participating.uploading.doubtful import DoubtfulEntry
from leaderboard.participating.wanted_output import documents_of
from leaderboard.rules import quotas, schedule
from leaderboard.rules.access import PhaseRole, Role
from leaderboard.web.presenters.elements import Link, Notice
from scoring.formats import Selection
from scoring.formats.checks import gravity

_SEGMENTS_SHOWN = 3


@dataclass(frozen=True)
class DoubtPage:
    file_name: str
    system_name: str
    received_at: datetime
    looks_wrong: bool
    reading: str
    first_segments: list[str]
    is_by_document: bool
    shown_choice: str
    columns_url: str  # unless the file is plain and no choice was made
    warnings: list[Notice]  # the grave ones first
    until: str  # the last minute in which it can be confirmed
    consequences: list[str]


@dataclass(frozen=True)
class ColumnsPage:
    held: HeldUpload
    file_name: str
    notices: list[Notice]  # on the time that is left
    can_go_back: bool  # to the review


def columns_page(
    role: PhaseRole, held: HeldUpload, file_name: str, *, is_read: bool
) -> ColumnsPage:
    until = last_whole_minute(doubtful.confirm_until(role, held), role.task)
    notice = Notice(f"You can submit this file until {until}.")
    return ColumnsPage(held, file_name, [notice], can_go_back=is_read)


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
    has_columns = entry.output.reading or doubtful.selection_of(asked.held) != Selection()
    return DoubtPage(
        file_name=entry.upload.name,
        system_name=entry.submission.name,
        received_at=asked.held.received_at,
        looks_wrong=bool(gravity.grave(entry.output.warnings)),
        reading=entry.output.reading,
        first_segments=entry.output.segments[:_SEGMENTS_SHOWN],
        is_by_document=documents_of(entry.output) is not None,
        shown_choice=columns.mark_of_choices(asked.held),
        columns_url=asked.held.columns_url() if has_columns else "",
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
