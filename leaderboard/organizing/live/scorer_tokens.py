"""Making and revoking the tokens that can only score, and finding the task that one is for."""

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404

from leaderboard.accounts import tokens
from leaderboard.models import ScorerToken, Task, User
from leaderboard.rules import audit, locks, slugs


@transaction.atomic
def make(user: User, task: Task, name: str, form_key: str = "") -> str:
    """Make a token and return it. The same `form_key` gives the same token, and makes no other."""
    locks.lock(task)
    count = task.scorer_tokens.count()
    token = tokens.issue_for_scorer(user, task, name, form_key)
    if task.scorer_tokens.count() > count:
        audit.record(user, task, f"Made the scorer token “{name}”.")
    return token


@transaction.atomic
def revoke(user: User, task: Task, token_id: int) -> None:
    locks.lock(task)
    for token in task.scorer_tokens.filter(pk=token_id):
        audit.record(user, task, f"Revoked the scorer token “{token}”.")
        token.delete()


def task_of(token: ScorerToken, task_slug: str) -> Task:
    """Return the token's task if the slug leads there, and refuse while it is archived."""
    task = token.task
    if task.slug != task_slug and slugs.task_at(task_slug) != task:
        raise Http404("There is no such task.")
    if task.archived:
        raise PermissionDenied("The task is archived, so its scorer tokens do not work.")
    return task
