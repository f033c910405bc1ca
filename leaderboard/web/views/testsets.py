"""The organizers' pages for one test set."""

from contextlib import suppress

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from leaderboard.models import TestSet
from leaderboard.organizing import baselines, failed_jobs, testset_settings
from leaderboard.organizing.removal import deleting
from leaderboard.rules.access import Role
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.forms.testsets import TestSetSettingsForm
from leaderboard.web.presenters import job_lines, testset_pages
from leaderboard.web.views.base import for_organizers, posted, render_page, reporting
from scoring.errors import InputError


@for_organizers
def overview(request: HttpRequest, role: Role, test_set: TestSet) -> HttpResponse:
    if posted(request, "retry"):
        with reporting(request):
            retried = failed_jobs.retry(role.user, test_set)
            messages.success(request, job_lines.queued_again(retried, role.user))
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
        return _delete_if_empty(request, role, test_set)
    page = testset_pages.overview(role, test_set, request.GET)
    return render_page(request, role, "manage/test_set.html", test_set=test_set, page=page)


def _delete_if_empty(request: HttpRequest, role: Role, test_set: TestSet) -> HttpResponse:
    """Delete a test set with no submissions. Any other leads to the page that says what goes."""
    if not test_set.submissions.exists():
        with suppress(InputError, ValidationError):  # An entry has come this very moment.
            deleting.delete_test_set(role.user, test_set)
            messages.success(request, f"{test_set} is deleted.")
            return redirect("manage", role.task.slug)
    messages.error(request, "This test set has submissions, so nothing was deleted.")
    return redirect("remove-test-set", role.task.slug, test_set.slug)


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
