"""Visitors without an account all get the same ranking page, so it is rendered once for many."""

import time
from collections.abc import Callable, Hashable

from django.contrib import messages
from django.db.models import OuterRef, Subquery
from django.db.models.functions import JSONObject
from django.http import HttpRequest, HttpResponse
from django.utils.cache import set_response_etag

from leaderboard.config.lru import LruCache
from leaderboard.models import Event, Job, TestSet
from leaderboard.rules import schedule

# A change shows at once. Only the note on how far scoring has come can be this old.
SECONDS = 2

_last_event = Event.objects.filter(task=OuterRef("task")).order_by("-pk").values("pk")[:1]
_ranking_job = Job.objects.filter(kind=Job.Kind.RANK, target=OuterRef("pk")).values(
    json=JSONObject(state="state", claims="claims", again="again", requested_at="requested_at")
)
# This is built once, as building it would take longer than all the rest of a request.
_STAMPED_TEST_SETS = TestSet.objects.annotate(
    last_event=Subquery(_last_event), ranking_job=Subquery(_ranking_job)
)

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
    """Return a value that changes when the page does, from one query.

    Whatever changes the page is logged, has the test set ranked again, or is a date that passes.
    """
    found = (
        _STAMPED_TEST_SETS.filter(task__slug=task_slug, slug=test_set_slug)
        .select_related("task")
        .first()
    )
    if found is None or found.ranking_job is None:
        return None
    task = found.task
    return (
        task.created_at,
        task.visibility,
        schedule.phase(task),
        found.last_event,
        *found.ranking_job.values(),
    )
