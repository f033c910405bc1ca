"""For the operator: the health check and the status page."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from leaderboard.jobs import health, queue
from leaderboard.models import Job
from leaderboard.web.views.base import number


@require_safe
def health_check(request: HttpRequest) -> HttpResponse:
    """200 while uploads can be accepted, which takes only the database."""
    try:
        queues = health.queues()
    except DatabaseError:
        return JsonResponse({"status": "the database does not answer"}, status=503)
    return JsonResponse({"status": "ok", "queues": {name: vars(q) for name, q in queues.items()}})


@login_required
def status(request: HttpRequest) -> HttpResponse:
    if not request.user.is_staff:
        raise PermissionDenied("This page is for the site's operator.")
    failed = Job.objects.filter(state=Job.State.FAILED).order_by("-requested_at")
    if request.method == "POST":
        job = get_object_or_404(Job, pk=number(request.POST.get("job")))
        queue.request(Job.Kind(job.kind), job.target)
        messages.success(request, f"The job “{job}” is queued again.")
        return redirect("status")
    unfinished = Job.objects.filter(state__in=Job.UNFINISHED).order_by("requested_at")
    context = {
        "queues": health.queues(),
        "workers": health.alive().order_by("queue", "name"),
        "oldest": unfinished.filter(state=Job.State.WAITING).first(),
        "running": unfinished.filter(state=Job.State.RUNNING),
        "stalled": health.why_stalled(unfinished[:500]),
        "failed": failed[:100],
    }
    return render(request, "status.html", context)
