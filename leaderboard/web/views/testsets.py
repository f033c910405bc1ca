"""The organizers' pages for one test set."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from leaderboard.models import TestSet
from leaderboard.organizing import baselines, testset_settings, testsets
from leaderboard.rules.access import Role
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.forms.testsets import TestSetSettingsForm
from leaderboard.web.presenters import testset_pages
from leaderboard.web.views.base import for_organizers, posted, render_page, reporting


@for_organizers
def overview(request: HttpRequest, role: Role, test_set: TestSet) -> HttpResponse:
    if posted(request, "retry"):
        testsets.retry_failed(role.user, test_set)
        return redirect(request.path)
    if posted(request, "copy"):
        with reporting(request, "The copied source is entered as a baseline."):
            baselines.add_copy(role.user, test_set)
        return redirect(request.path)
    if posted(request, "consensus"):
        with reporting(request, "The consensus is being made. It replaces an earlier one."):
            baselines.request_consensus(role.user, test_set)
        return redirect(request.path)
    if posted(request, "delete"):
        with reporting(request, f"{test_set} is deleted."):
            testsets.delete(role.user, test_set)
        return redirect("manage", role.task.slug)
    page = testset_pages.overview(role, test_set, request.GET)
    return render_page(request, role, "manage/test_set.html", test_set=test_set, page=page)


@for_organizers
def change(request: HttpRequest, role: Role, test_set: TestSet) -> HttpResponse:
    form = TestSetSettingsForm(posted(request), test_set)
    if form.is_valid():
        with refusals(form):
            testset_settings.change(
                role.user,
                test_set,
                form.details,
                form.choose_metrics,
                form.method_changes,
                phase=form.phase,
                others=form.others,
            )
            for_all = f" for {len(form.others) + 1} test sets" if form.others else ""
            messages.success(request, f"The settings are saved{for_all}.")
            return redirect("manage-test-set", role.task.slug, test_set.slug)
    return render_page(request, role, "manage/test_set_settings.html", test_set=test_set, form=form)
