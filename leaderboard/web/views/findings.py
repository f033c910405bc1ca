"""Publishing the findings, and their permanent page."""

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_safe

from leaderboard.organizing.findings import publishing
from leaderboard.organizing.findings.overall_exports import OverallExport
from leaderboard.organizing.findings.preview import FindingsPreview
from leaderboard.organizing.findings.results import FindingsResults
from leaderboard.organizing.findings.stored_archive import StoredArchive
from leaderboard.results.exports import FORMAT_OF_SUFFIX
from leaderboard.rules.access import Role
from leaderboard.web import turns
from leaderboard.web.downloads import attachment_headers, download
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
    page = publish_page.present(role, FindingsPreview(role.phase))
    return render_page(request, role, "manage/publish.html", page=page)


@require_safe
@for_readers
def findings(request: HttpRequest, role: Role, number: int) -> HttpResponse:
    publication = get_object_or_404(role.task.publications.without_results(), number=number)
    role = role.in_phase(publication.phase)
    page = findings_page.present(role, publication)
    with turns.of(request):
        return render_page(request, role, "rankings/findings.html", page=page)


@require_safe
@for_readers
def overall_export(request: HttpRequest, role: Role, number: int, suffix: str) -> HttpResponse:
    """Send an overall table. Unlike the archive, it holds no text, so it is open to all."""
    finished = role.task.publications.without_results().filter(results__isnull=False)
    publication = get_object_or_404(finished, number=number)
    results = FindingsResults.of(publication)
    by_track = {overall.track: overall for overall in results.all_overall}
    overall = by_track.get(request.GET.get("track", ""))
    if overall is None or suffix not in findings_page.OVERALL_EXPORTS:
        raise Http404
    export = OverallExport(publication, overall)
    text = export.text(FORMAT_OF_SUFFIX[suffix])
    return download(export.file_name(suffix), text, "text/plain; charset=utf-8")


@require_safe
@for_readers
def archive(request: HttpRequest, role: Role, number: int) -> HttpResponseBase:
    phase = get_object_or_404(role.task.phases, publications__number=number)
    role.in_phase(phase).require_data()
    found = StoredArchive.find(phase, number)
    if found is None:
        raise Http404
    headers = attachment_headers(f"{role.task.slug}-findings-{number}.zip", "application/zip")
    headers |= {"Content-Length": str(found.size), "ETag": f'"{found.stamp}"'}
    if found.is_one_piece:
        return HttpResponse(found.pieces(), headers=headers)
    return StreamingHttpResponse(
        () if request.method == "HEAD" else found.pieces(), headers=headers
    )
