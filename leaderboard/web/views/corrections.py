"""The pages that make a new version of a test set: corrections, and outside scores."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from leaderboard.models import TestSet, Version
from leaderboard.organizing import outside_scores
from leaderboard.rules import uploads
from leaderboard.rules.access import Role
from leaderboard.web.forms import corrections as correction_forms
from leaderboard.web.forms.outside import OutsideScoresForm
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.presenters import testset_pages
from leaderboard.web.views.base import for_organizers, posted, render_page


@for_organizers
def correct(request: HttpRequest, role: Role, test_set: TestSet) -> HttpResponse:
    forms = correction_forms.all_for(posted(request), request.FILES, test_set)
    for form in forms:
        if form.is_valid():
            with refusals(form):
                version = form.apply(role.user)
                _report_new_version(request, version, version.warnings)
                return redirect("versions", role.task.slug, test_set.slug)
    page = testset_pages.corrections(test_set.version, forms, request.GET)
    return render_page(request, role, "manage/corrections.html", test_set=test_set, page=page)


@for_organizers
def upload_outside_scores(request: HttpRequest, role: Role, test_set: TestSet) -> HttpResponse:
    form = OutsideScoresForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals(form):
            file = uploads.in_memory(form.cleaned_data.pop("file"))
            version, warnings = outside_scores.upload(
                role.user, test_set, file, **form.cleaned_data
            )
            _report_new_version(request, version, warnings)
            return redirect(test_set)
    measures = outside_scores.uploaded(test_set.version)
    return render_page(
        request, role, "manage/outside.html", test_set=test_set, form=form, measures=measures
    )


def _report_new_version(request: HttpRequest, version: Version, warnings: list[str]) -> None:
    messages.success(request, f"Version {version.number} is saved.")
    for warning in warnings:
        messages.warning(request, warning)
