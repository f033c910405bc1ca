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
from leaderboard.web.views.base import for_organizers, for_readers, render_page, reporting


@for_organizers
def publish(request: HttpRequest, role: Role) -> HttpResponse:
    """Show what the findings would hold, and publish that."""
    if request.method == "POST":
        with reporting(request):
            previewed = request.POST.get("previewed", "")
            return redirect(publishing.publish(role.user, role.task, previewed))
        return redirect(request.path)
    page = publish_page.present(FindingsPreview(role.task))
    return render_page(request, role, "manage/publish.html", page=page)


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
