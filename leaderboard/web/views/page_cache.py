"""Visitors without an account all get the same ranking page, so it is rendered once for many."""

import threading
import time
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any

from django.contrib import messages
from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.functions import JSONObject
from django.http import HttpRequest, HttpResponse
from django.utils.cache import set_response_etag

from leaderboard.config.lru import LruCache
from leaderboard.models import Event, Job, Task, TestSet
from leaderboard.rules import schedule

# A change shows at once. Only the note on how far scoring has come can be this old.
SECONDS = 2

_pages: LruCache[tuple[bytes, str]] = LruCache(30)


def shared_page(
    request: HttpRequest, task: str, test_set: str, render: Callable[[], HttpResponse]
) -> HttpResponse:
    """Return the page from `render`, or the copy that an earlier visitor got if it still holds.

    `render` decides who may see the page. What it refuses is never kept.
    """
    if request.user.is_authenticated or messages.get_messages(request):
        return render()
    stamp = _stamp(task, test_set)
    if stamp is None:
        return render()

    def content_and_etag() -> tuple[bytes, str]:
        response = render()
        set_response_etag(response)
        return response.content, response["ETag"]

    key = request.get_full_path(), stamp, time.monotonic() // SECONDS
    content, etag = _pages.get(key, content_and_etag)
    return HttpResponse(content, headers={"ETag": etag})


def _stamp(task_slug: str, test_set_slug: str) -> Hashable | None:
    """Return a value that changes when the page does, or None if there is no such page yet.

    Whatever changes the page is logged, has the test set ranked again, or is a date that passes.
    """
    for row in _stamp_query(task_slug, test_set_slug, threading.get_ident()).all():
        if row.ranking_job:
            dates = {name: getattr(row, f"task__{name}") for name in Task.DATES}
            phase = schedule.phase(Task(**dates))
            job = tuple(row.ranking_job.values())
            return row.task__created_at, row.task__visibility, phase, row.last_event, job
    return None


@lru_cache(256)
def _stamp_query(task_slug: str, test_set_slug: str, thread_id: int) -> QuerySet[TestSet, Any]:
    """Return the one query behind a stamp. Building it takes longer than running it.

    Each thread keeps its own, as Django changes a subquery while it compiles it.
    """
    last_event = Event.objects.filter(task=OuterRef("task")).order_by("-pk").values("pk")[:1]
    job_fields = {name: name for name in ("state", "claims", "again", "requested_at")}
    ranking_job = Job.objects.filter(kind=Job.Kind.RANK, target=OuterRef("pk")).values(
        fields=JSONObject(**job_fields)
    )
    task_fields = [f"task__{name}" for name in ("created_at", "visibility", *Task.DATES)]
    return (
        TestSet.objects.filter(task__slug=task_slug, slug=test_set_slug)
        .annotate(last_event=Subquery(last_event), ranking_job=Subquery(ranking_job))
        .order_by()
        .values_list(*task_fields, "last_event", "ranking_job", named=True)
    )
