"""Putting a task into the archive, and taking it out again."""

from django.db import transaction

from leaderboard.models import Task, User
from leaderboard.rules import audit, locks


@transaction.atomic
def set_archived(user: User, task: Task, archived: bool) -> bool:
    """Archive the task or undo that, and return whether that has changed anything."""
    stored = locks.lock_whole(task)  # An entry that is being saved gets in first.
    task.archived = archived
    if stored.archived == archived:
        return False
    task.save(update_fields=["archived"])
    audit.record(
        user, task, "Archived the task." if archived else "Took the task out of the archive."
    )
    return True
