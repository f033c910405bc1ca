"""The health check and the status page, which are for the site's operator."""

from dataclasses import asdict

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from leaderboard.config import restore_lock
from leaderboard.jobs import failures, health
from leaderboard.models import Job, User
from leaderboard.rules import outbox
from leaderboard.web.presenters import job_lines, status_page
from leaderboard.web.views.base import number, posted, reporting, sign_in_first
from scoring.wording import counted

_NOT_FAILED = "Nothing was done, as this is no longer among the failed jobs: {}."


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
    user = request.user
    if request.method != "POST":
        return render(request, "status.html", {"page": status_page.present(user, request.GET)})
    if posted(request, "discard"):
        if count := outbox.discard_unsent():
            messages.success(request, f"Discarded {counted(count, 'unsent email')}.")
        else:
            messages.info(request, "No email was waiting, so none was discarded.")
    else:
        job = get_object_or_404(Job, pk=number(request.POST.get("job")))
        act = _dismiss if posted(request, "dismiss") else _retry
        with reporting(request):
            act(request, user, job)
    return redirect(request.get_full_path())


def _retry(request: HttpRequest, user: User, job: Job) -> None:
    if retried := failures.retry(Job.objects.filter(pk=job.pk)):
        messages.success(request, job_lines.queued_again(retried, user))
    else:
        messages.info(request, _NOT_FAILED.format(job_lines.describe([job], user)[0].text))


def _dismiss(request: HttpRequest, user: User, job: Job) -> None:
    [line] = job_lines.describe([job], user)
    if failures.dismiss(job):
        messages.success(request, f"Dismissed: {line.text}.")
    else:
        messages.info(request, _NOT_FAILED.format(line.text))
