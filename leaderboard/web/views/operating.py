"""The health check and the status page, which are for the site's operator."""

from dataclasses import asdict

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from leaderboard.config import restore_lock
from leaderboard.jobs import health, queue
from leaderboard.models import Job
from leaderboard.rules import outbox
from leaderboard.web.presenters import status_page
from leaderboard.web.views.base import number, posted, sign_in_first


@require_safe
def health_check(request: HttpRequest) -> HttpResponse:
    """Answer with 200 while uploads can be accepted, which takes a database that can be written."""
    try:
        if restore_lock.is_held():
            return JsonResponse({"status": "a backup is being restored"}, status=503)
        queues = health.queues()
    except DatabaseError:
        return JsonResponse({"status": "the database does not answer"}, status=503)
    counts = {name: asdict(queue_health) for name, queue_health in queues.items()}
    return JsonResponse({"status": "ok", "queues": counts})


@sign_in_first
def status(request: HttpRequest) -> HttpResponse:
    if not request.user.is_staff:
        raise PermissionDenied("This page is for the site's operator.")
    if posted(request, "discard"):
        outbox.discard_unsent()
        messages.success(request, "The unsent email is discarded.")
        return redirect("status")
    if request.method == "POST":
        job = get_object_or_404(Job, pk=number(request.POST.get("job")))
        queue.request(Job.Kind(job.kind), job.target)
        messages.success(request, f"The job “{job}” is queued again.")
        return redirect("status")
    return render(request, "status.html", {"page": status_page.present()})
