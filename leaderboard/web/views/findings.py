"""Publishing the findings, and their permanent page."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST, require_safe

from leaderboard.models import Archive
from leaderboard.organizing.findings import publishing
from leaderboard.rules.access import Role
from leaderboard.web.downloads import download
from leaderboard.web.presenters import findings_page
from leaderboard.web.views.base import for_organizers, for_readers, render_page
from scoring.errors import InputError


@require_POST
@for_organizers
def publish(request: HttpRequest, role: Role) -> HttpResponse:
    try:
        return redirect(publishing.publish(role.user, role.task))
    except InputError as error:
        messages.error(request, str(error))
        return redirect("manage", role.task.slug)


@require_safe
@for_readers
def findings(request: HttpRequest, role: Role, number: int) -> HttpResponse:
    publication = get_object_or_404(role.task.publications, number=number)
    page = findings_page.present(role, publication)
    return render_page(request, role, "rankings/findings.html", page=page)


@require_safe
@for_readers
def archive(request: HttpRequest, role: Role, number: int) -> HttpResponse:
    role.require_data()
    found = get_object_or_404(Archive, publication__task=role.task, publication__number=number)
    return download(f"{role.task.slug}-findings-{number}.zip", found.content, "application/zip")
