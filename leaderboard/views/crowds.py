"""Visitors without an account all get the same ranking page, so it is rendered once for many."""

import time
from collections.abc import Callable

from django.contrib import messages
from django.db.models import Subquery
from django.http import HttpRequest, HttpResponse
from django.utils.cache import set_response_etag

from leaderboard import schedule
from leaderboard.access import Role
from leaderboard.models import Job
from leaderboard.recent import Recent

# A change shows at once. Only the note on how far scoring has come can be this old.
SECONDS = 2

_pages: Recent[tuple[bytes, str]] = Recent(30)


def shared_page(
    request: HttpRequest, role: Role, test_set_slug: str, render: Callable[[], HttpResponse]
) -> HttpResponse:
    if request.user.is_authenticated or messages.get_messages(request):
        return render()
    task = role.task
    # Whatever changes a ranking page is logged, or has the test set ranked again.
    job = Job.objects.filter(
        kind=Job.Kind.RANK, target__in=task.test_sets.filter(slug=test_set_slug).values("pk")
    )
    last_event = Subquery(task.events.values("pk")[:1])
    stamp = list(job.values_list("state", "claims", "again", "requested_at", last_event))
    if not stamp:
        return render()

    def make() -> tuple[bytes, str]:
        response = render()
        set_response_etag(response)
        return response.content, response["ETag"]

    settings = repr([getattr(task, field.attname) for field in task._meta.concrete_fields])
    key = request.get_full_path(), settings, schedule.phase(task), *stamp
    content, etag = _pages.get((key, time.monotonic() // SECONDS), make)
    return HttpResponse(content, headers={"ETag": etag})
