"""Publishing the findings, and their permanent page."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST, require_safe

from leaderboard.evaluation.board_ranking import BoardRanking
from leaderboard.jobs import queue
from leaderboard.models import Archive, Job
from leaderboard.organizing.findings import publishing
from leaderboard.organizing.findings.results import FindingsResults
from leaderboard.results.visible import published_result
from leaderboard.rules.access import Role
from leaderboard.web.downloads import download
from leaderboard.web.presenters import ranking_table
from leaderboard.web.views.base import for_organizers, for_readers, page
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
    job = None if publication.results else queue.find(Job.Kind.PUBLISH, publication.pk)
    sections = []
    if publication.results:
        results = FindingsResults.from_json(publication.results)
        if results.overall:
            sections.append({"title": "Overall", "boards": _boards(results.overall)})
        sections += [vars(one) | {"boards": _boards(one.rankings)} for one in results.test_sets]
    return page(
        request,
        role,
        "rankings/findings.html",
        publication=publication,
        sections=sections,
        newer=role.task.publications.filter(number__gt=number, results__isnull=False).first(),
        job=job,
        live=bool(job and not job.failed),
    )


@require_safe
@for_readers
def archive(request: HttpRequest, role: Role, number: int) -> HttpResponse:
    role.require_data()
    found = get_object_or_404(Archive, publication__task=role.task, publication__number=number)
    return download(f"{role.task.slug}-findings-{number}.zip", found.content, "application/zip")


def _boards(rankings: list[BoardRanking]) -> list[tuple[BoardRanking, str]]:
    return [(ranking, ranking_table.html(published_result(ranking))) for ranking in rankings]
