"""Visitors without an account all get the same ranking page, so it is rendered once for many."""

import time
from collections.abc import Callable

from django.contrib import messages
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.cache import set_response_etag

from leaderboard.config.lru import LruCache
from leaderboard.models import Job

# A change shows at once. Only the note on how far scoring has come can be this old.
SECONDS = 2

# Whatever changes the page is logged, has the test set ranked again, or is a date that passes.
# Building this query with the ORM would take longer than all the rest of the request.
_STAMP = """
    SELECT task.created_at, task.visibility,
        task.opens_at <= %s, task.deadline < %s, task.results_at <= %s,
        (SELECT max(id) FROM leaderboard_event WHERE task_id = task.id),
        job.state, job.claims, job.again, job.requested_at
    FROM leaderboard_task task
    JOIN leaderboard_testset test_set ON test_set.task_id = task.id
    JOIN leaderboard_job job ON job.kind = %s AND job.target = test_set.id
    WHERE task.slug = %s AND test_set.slug = %s
"""

_pages: LruCache[tuple[bytes, str]] = LruCache(30)


def shared_page(
    request: HttpRequest, task: str, test_set: str, render: Callable[[], HttpResponse]
) -> HttpResponse:
    """`render` decides who may see the page. What it refuses is never kept."""
    if request.user.is_authenticated or messages.get_messages(request):
        return render()
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    with connection.cursor() as cursor:
        cursor.execute(_STAMP, [now, now, now, Job.Kind.RANK.value, task, test_set])
        stamp = cursor.fetchone()
    if stamp is None:
        return render()

    def make() -> tuple[bytes, str]:
        response = render()
        set_response_etag(response)
        return response.content, response["ETag"]

    key = request.get_full_path(), stamp, time.monotonic() // SECONDS
    content, etag = _pages.get(key, make)
    return HttpResponse(content, headers={"ETag": etag})
