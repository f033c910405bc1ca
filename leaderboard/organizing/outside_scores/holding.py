"""Keeping score files while an organizer looks at their preview."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from leaderboard.accounts import ratelimit
from leaderboard.models import HeldScores, HeldScoresFile, Task, User
from leaderboard.organizing.corrections.base import NoChangeError
from leaderboard.organizing.outside_scores.answers import ScoreAnswers
from leaderboard.organizing.outside_scores.reading import SentScores
from leaderboard.rules import locks
from scoring.formats import File

KEPT_HOURS = 24


def hold(user: User, task: Task, files: Sequence[File], answers: ScoreAnswers) -> HeldScores:
    """Keep the files, in the place of any others of this person's that wait in the task.

    The same files sent again keep their address, so a page that shows them still holds.
    """
    rows = []
    for file in files:
        with file.reading() as stream:
            rows.append(HeldScoresFile(name=file.name, content=stream.read()))
    with transaction.atomic():
        locks.lock(task)
        earlier = waiting(user, task)
        held = earlier.first()
        if held and _contents(list(held.files.all())) == _contents(rows):
            remember(held, answers)
            return held
        earlier.delete()
        held = earlier.create(task=task, user=user, answers=asdict(answers))
        held.files.add(*rows, bulk=False)
    return held


def _contents(rows: Sequence[HeldScoresFile]) -> list[tuple[str, bytes]]:
    return [(row.name, bytes(row.content)) for row in rows]


def waiting(user: User, task: Task) -> QuerySet[HeldScores]:
    return task.held_scores.filter(user=user)


def read(held: HeldScores) -> SentScores:
    """Read the files again. Each preview does that, so it is limited as other reviews are."""
    ratelimit.spend("review", held.user_id)
    files = [File.from_bytes(row.name, bytes(row.content)) for row in held.files.all()]
    if not files:
        raise gone()
    return SentScores.read(files)


def gone() -> NoChangeError:
    return NoChangeError(
        "Those files no longer wait. They were added or discarded, later ones took their place, or "
        f"they are over {KEPT_HOURS} hours old. The list of uploads shows what has been added."
    )


def remember(held: HeldScores, answers: ScoreAnswers) -> None:
    HeldScores.objects.filter(pk=held.pk).update(answers=asdict(answers), held_at=timezone.now())


def discard(held: HeldScores) -> None:
    HeldScores.objects.filter(pk=held.pk).delete()


def discard_abandoned() -> None:
    """Delete the files that nobody has confirmed. The sweeper calls this."""
    old = HeldScores.objects.filter(held_at__lt=timezone.now() - timedelta(hours=KEPT_HOURS))
    if old.exists():  # On SQLite, even a deletion of nothing takes the write lock.
        old.delete()
