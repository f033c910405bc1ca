"""What a scorer reports on the entry that it has claimed.

Each function returns whether the scorer still held the claim. If not, as when a report comes late
or twice, nothing changes. A claim holds past the end of its lease, until another scorer takes it.
"""

import numpy as np
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from leaderboard.evaluation import arrays, rankings, versions
from leaderboard.models import LiveScores, Task
from leaderboard.organizing.live import claims, presence
from leaderboard.rules import locks
from scoring.errors import InputError
from scoring.metrics.mean import LARGEST_SCORE
from scoring.wording import counted


def renew(task: Task, process: str, claim_id: int) -> bool:
    presence.note_work(task, process)
    return bool(_held(task, process).filter(pk=claim_id).update(lease_until=claims.lease_end()))


def store_scores(task: Task, process: str, claim_id: int, scores: list[float]) -> bool:
    """Store a score for each scored segment. Wrong ones are refused, and fail the entry."""
    row = _held(task, process).select_related("version__test_set").filter(pk=claim_id).first()
    if row is None:
        return False
    if fault := _fault_of(scores, row.version.scored_count):
        store_failure(task, process, claim_id, fault)
        raise InputError(fault)
    table = np.zeros((row.version.test_set.segment_count, 2))
    positions = versions.scored_positions(row.version)
    table[positions, 0], table[positions, 1] = scores, 1
    npy = arrays.pack(table)
    return _finish(task, process, claim_id, step=LiveScores.Step.DONE, npy=npy, error="")


def store_failure(
    task: Task, process: str, claim_id: int, error: str, *, timed_out: bool = False
) -> bool:
    """Fail the entry. Its first timeout fails it for this scorer alone, which may have hung."""
    is_first_timeout = timed_out and _held(task, process).filter(pk=claim_id, error="").exists()
    holder = process if is_first_timeout else ""
    return _finish(task, process, claim_id, step=LiveScores.Step.FAILED, error=error, holder=holder)


@transaction.atomic
def leave(task: Task, process: str) -> bool:
    """Let other scorers have this one's entry at once. It does not count as an attempt."""
    locks.lock(task)
    presence.note_departure(task, process)
    now = timezone.now()
    return bool(_held(task, process).update(holder="", lease_until=now, attempts=F("attempts") - 1))


def _held(task: Task, process: str) -> QuerySet[LiveScores]:
    return LiveScores.objects.filter(
        holder=process, step=LiveScores.Step.CLAIMED, version__test_set__task=task
    )


def _fault_of(scores: list[float], segments: int) -> str:
    if len(scores) != segments:
        return (
            f"The scorer sent {counted(len(scores), 'score')} for {counted(segments, 'segment')}."
        )
    for number, score in enumerate(scores, 1):
        if not abs(score) <= LARGEST_SCORE:
            return f"The scorer sent {score} as score no. {number}, which cannot be ranked."
    return ""


@transaction.atomic
def _finish(task: Task, process: str, claim_id: int, **outcome: object) -> bool:
    locks.lock(task)
    row = _held(task, process).select_related("version__test_set").filter(pk=claim_id).first()
    if row is None:
        return False
    LiveScores.objects.filter(pk=row.pk).update(finished_at=timezone.now(), **outcome)
    rankings.request(row.version.test_set)
    return True
