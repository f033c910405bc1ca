"""Publishing the findings, and their permanent page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_safe

from leaderboard.models import Archive
from leaderboard.organizing.findings import publishing
from leaderboard.organizing.findings.preview import FindingsPreview
from leaderboard.rules.access import Role
from leaderboard.web.downloads import download
from leaderboard.web.presenters import findings_page, publish_page
from leaderboard.web.views.base import (
    for_organizers,
    for_readers,
    in_asked_phase,
    render_page,
    reporting,
)


@for_organizers
def publish(request: HttpRequest, role: Role) -> HttpResponse:
    """Show what the findings would hold, and publish that."""
    role = in_asked_phase(request, role)
    if request.method == "POST":
        with reporting(request):
            previewed = request.POST.get("previewed", "")
            return redirect(publishing.publish(role.user, role.phase, previewed))
        return redirect(request.get_full_path())
    page = publish_page.present(FindingsPreview(role.phase))
    return render_page(request, role, "manage/publish.html", page=page)


@require_safe
@for_readers
def findings(request: HttpRequest, role: Role, number: int) -> HttpResponse:
    publication = get_object_or_404(role.task.publications, number=number)
    role = role.in_phase(publication.phase)
    page = findings_page.present(role, publication)
    return render_page(request, role, "rankings/findings.html", page=page)


@require_safe
@for_readers
def archive(request: HttpRequest, role: Role, number: int) -> HttpResponse:
    phase = get_object_or_404(role.task.phases, publications__number=number)
    role.in_phase(phase).require_data()
    found = get_object_or_404(Archive, publication__phase=phase, publication__number=number)
    return download(f"{role.task.slug}-findings-{number}.zip", found.content, "application/zip")
