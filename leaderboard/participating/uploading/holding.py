"""Keeping an upload while its sender looks it over, and the time that it then counts from."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from leaderboard.accounts import ratelimit
from leaderboard.models import HeldFile, HeldUpload, Phase, TestSet, User
from leaderboard.participating import submitting
from leaderboard.participating.uploading import columns, plan, sending
from leaderboard.participating.uploading.choices import TestSetChoices
from leaderboard.participating.uploading.plan import UploadPlan
from leaderboard.rules import disclosure, locks, schedule, slugs
from leaderboard.rules.access import Role
from scoring.errors import InputError
from scoring.formats import File, Selection

# Files that came before a deadline can be confirmed for this long after they came.
REVIEW_MINUTES = 15
KEPT_HOURS = 24
GONE = "That upload no longer waits. It was submitted, discarded or replaced, or it is a day old."


def hold(role: Role, sent: Sequence[File], typed: dict[str, Any], at: datetime) -> HeldUpload:
    """Keep the files, in place of the visitor's upload for all test sets that still waits."""
    TestSetChoices.of(role, at, typed.get("phase", ""))  # This refuses if no test set is open.
    submitting.count_upload(role)
    plan.unpacked(sent)  # This refuses an archive that is damaged or past a limit.
    rows = []
    for file in sent:
        with file.reading() as stream:
            rows.append(HeldFile(name=file.name, content=stream.read()))
    return keep(role, None, rows, typed, at)


@transaction.atomic
def keep(
    role: Role,
    test_set: TestSet | None,
    rows: Sequence[HeldFile],
    typed: dict[str, Any],
    at: datetime,
    selections: Mapping[int, Selection] | None = None,
) -> HeldUpload:
    """Store the files in place of the visitor's earlier ones for that test set, or for all.

    The same upload sent again keeps its address, so a page that shows it still holds.
    """
    locks.lock(User(pk=role.user.pk))  # A request holds only a stand-in for its account.
    earlier = own(role).filter(test_set=test_set)
    held = earlier.first()
    chosen = columns.to_store(selections or {})
    if held and held.typed == typed and _contents(held.files.all()) == _contents(rows):
        held.received_at, held.selections = at, held.selections | chosen
        earlier.update(received_at=at, selections=held.selections)
        return held
    earlier.delete()
    held = earlier.create(
        task=role.task,
        user=role.user,
        test_set=test_set,
        typed=typed,
        selections=chosen,
        received_at=at,
    )
    held.files.add(*rows, bulk=False)
    return held


def _contents(rows: Iterable[HeldFile]) -> list[tuple[str, bytes]]:
    return [(row.name, bytes(row.content)) for row in rows]


def discard(held: HeldUpload) -> bool:
    """Delete the files, and return whether they were still there."""
    deleted, _ = HeldUpload.objects.filter(pk=held.pk).delete()
    return bool(deleted)


def release(held: HeldUpload) -> None:
    """Let go of files that have just been submitted, or refuse if another request came first."""
    if not discard(held):
        raise InputError(GONE)


def own(role: Role) -> QuerySet[HeldUpload]:
    """Return the visitor's uploads that wait in this task. A team knows of no hidden test set."""
    waiting = HeldUpload.objects.filter(task=role.task, user=role.user)
    return waiting if role.organizes else waiting.exclude(test_set__hidden=True)


def review(role: Role, held: HeldUpload, picked: Mapping[str, str], now: datetime) -> UploadPlan:
    """Return the plan for the held files. Those for no open test set are left out unless picked."""
    choices = TestSetChoices.of(role, time_of_receipt(role, held, now), held.typed.get("phase", ""))
    ratelimit.spend("review", role.user.pk)
    sent = [File.from_bytes(row.name, bytes(row.content)) for row in held.files.all()]
    chosen = columns.chosen_for(held)
    return plan.make(choices, sent, skip_unmatched=True, picked=picked, by_file=chosen)


def remember(held: HeldUpload, made: UploadPlan, retyped: Mapping[str, Any]) -> None:
    """Keep the changes on the page of the review, for a visitor who leaves it to choose columns."""
    HeldUpload.objects.filter(pk=held.pk).update(retyped=retyped, picks=made.overrulings)


@transaction.atomic
def confirm(
    held: HeldUpload, made: UploadPlan, details: sending.UploadDetails
) -> list[submitting.Receipt]:
    """Submit what the plan places, and let go of the files."""
    if made.choices.at == held.received_at:
        _require_as_sent(held, details)
    receipts = sending.submit(made, details)
    release(held)
    return receipts


def _require_as_sent(held: HeldUpload, details: sending.UploadDetails) -> None:
    """Refuse to let a team pick its track or its primary system once it has seen all rivals."""
    sent = sending.UploadDetails.from_form(held.typed)
    if (details.name, details.track, details.primary) == (sent.name, sent.track, sent.primary):
        return
    track = f", in the track “{sent.track}”" if sent.track else ""
    primary = "chosen" if sent.primary else "not chosen"
    raise InputError(
        f"The deadline has passed, so these files count only as they came: named “{sent.name}”"
        f"{track}, and {primary} as your primary system. You can rename the system afterwards."
    )


def time_of_receipt(role: Role, held: HeldUpload, now: datetime) -> datetime:
    """Return the time that the upload counts from, if it is confirmed `now`.

    That is now, unless a deadline has passed during the review and there is still time to confirm.
    """
    limits = []
    for phase in _phases_of(role, held):
        end = schedule.deadline(phase, role.team) or phase.results_at
        if end and held.received_at <= end < now:
            limits.append(confirm_by(role, held, phase))
    is_in_time = bool(limits) and all(limit and now <= limit for limit in limits)
    return held.received_at if is_in_time and not role.organizes else now


def confirm_by(role: Role, held: HeldUpload, phase: Phase) -> datetime | None:
    """Return the last moment to confirm the upload for the phase, or None if it has no deadline.

    The time for a review ends when the results or the references come out, since those would tell
    which of the files to keep. It also ends with the findings, which could not hold the entries.
    """
    deadline = schedule.deadline(phase, role.team)
    if deadline is None or deadline < held.received_at:
        return None
    ends = [held.received_at + timedelta(minutes=REVIEW_MINUTES)]
    published_since = phase.publications.filter(created_at__gt=held.received_at)
    ends += published_since.values_list("created_at", flat=True)
    if phase.results_at:
        ends.append(phase.results_at)
    elif phase.releases_data and disclosure.scores_are_final(phase):
        ends.append(schedule.last_deadline(phase))
    if phase.data_was_released:
        ends.append(deadline)
    return max(deadline, min(ends))


def _phases_of(role: Role, held: HeldUpload) -> list[Phase]:
    chosen = held.test_set.phase.slug if held.test_set else held.typed.get("phase")
    phases = list(role.task.phases.all())
    return [phase for phase in phases if not chosen or phase == slugs.find(phases, chosen)]


def discard_abandoned() -> None:
    """Delete the uploads that nobody has confirmed. The sweeper calls this."""
    old = HeldUpload.objects.filter(received_at__lt=timezone.now() - timedelta(hours=KEPT_HOURS))
    if old.exists():  # On SQLite, even a deletion of nothing takes the write lock.
        old.delete()
