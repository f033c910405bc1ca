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
from leaderboard.models import Event, Job, Phase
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
    query = _stamp_query(task_slug, test_set_slug, threading.get_ident())
    phase = next(iter(query.all()), None)  # `first()` would build the query anew, to order it.
    if phase is None or phase.ranking_job is None:
        return None
    task, ranking_job = phase.task, tuple(phase.ranking_job.values())
    return task.created_at, task.visibility, schedule.stage(phase), phase.last_event, ranking_job


@lru_cache(256)
def _stamp_query(task_slug: str, test_set_slug: str, thread_id: int) -> QuerySet[Any]:
    """Return a query for the test set's phase, with the task's last event and the ranking job.

    To build the query for each request would halve the pages that we serve in a second. The
    cache is keyed by `thread_id` too, because Django changes a subquery while it compiles it.
    """
    events = Event.objects.filter(task=OuterRef("task")).order_by("-pk")
    jobs = Job.objects.filter(kind=Job.Kind.RANK, target=OuterRef("test_sets"))
    job_state = JSONObject(
        state="state", claims="claims", again="again", requested_at="requested_at"
    )
    return (
        Phase.objects.filter(task__slug=task_slug, test_sets__slug=test_set_slug)
        .select_related("task")
        .only("task__created_at", "task__visibility", *Phase.DATES)
        .annotate(
            last_event=Subquery(events.values("pk")[:1]),
            ranking_job=Subquery(jobs.values(json=job_state)),
        )
        .order_by()
    )
