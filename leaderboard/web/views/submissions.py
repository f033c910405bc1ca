"""Submitting an output, following it, and changing its standing."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from leaderboard.models import Submission, TestSet
from leaderboard.organizing import baseline_deletion, disqualifying, slots
from leaderboard.participating import submitting
from leaderboard.participating.entry_changes import choosing, withdrawing
from leaderboard.participating.uploading import doubtful
from leaderboard.rules import uploads
from leaderboard.rules.access import PhaseRole
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.forms.submissions import DisqualifyForm, SubmissionForm
from leaderboard.web.middleware import received_at
from leaderboard.web.presenters import submissions, system_editing
from leaderboard.web.views import systems
from leaderboard.web.views.base import for_accounts, for_organizers, posted, render_page, reporting


@for_accounts
def submit(request: HttpRequest, role: PhaseRole, test_set: TestSet) -> HttpResponse:
    at = received_at(request)
    only_check = bool(posted(request, "check"))
    form = SubmissionForm(posted(request), request.FILES or None, role, only_check=only_check)
    form.start_from(systems.asked_for(request, role))
    check_notices = []
    if form.is_valid():
        with refusals(form):
            upload = uploads.to_keep(form.cleaned_data["file"])
            if only_check:
                check_notices = submissions.check_passed(submitting.check(role, test_set, upload))
            elif request.POST.get("ask_first"):  # Only the page sends it, and no program.
                return redirect(doubtful.submit_or_hold(role, test_set, form.typed, upload, at))
            else:
                return redirect(submitting.submit(role, form.submission(test_set), upload, at))
    if only_check and request.headers.get("HX-Request"):
        # htmx puts this into the page that is already there, which keeps the chosen file.
        notices = submissions.check_errors(form) + check_notices
        return render_page(request, role, "parts/notices.html", notices=notices)
    page = submissions.submit_page(role, test_set, at, request.GET, was_sent=form.is_bound)
    was_refused = form.is_bound and not only_check
    if not page.can_submit and not was_refused:
        form.keep_only_file()
    return render_page(
        request,
        role,
        "submissions/submit.html",
        test_set=test_set,
        page=page,
        form=form,
        offered_systems=system_editing.offered_systems(role, request.GET),
        check_notices=check_notices,
    )


@require_safe
@for_accounts
def detail(request: HttpRequest, role: PhaseRole, test_set: TestSet, pk: int) -> HttpResponse:
    submission = role.submission(test_set, pk)
    form = DisqualifyForm(initial={"reason": submission.disqualified_for})
    return _render_detail(request, role, submission, form)


def _render_detail(
    request: HttpRequest, role: PhaseRole, submission: Submission, form: DisqualifyForm
) -> HttpResponse:
    return render_page(
        request,
        role,
        "submissions/detail.html",
        test_set=submission.test_set,
        page=submissions.submission_page(role, submission, received_at(request)),
        disqualify_form=form,
    )


@require_POST
@for_accounts
def make_primary(request: HttpRequest, role: PhaseRole, test_set: TestSet, pk: int) -> HttpResponse:
    submission = role.submission(test_set, pk)
    change = choosing.undo if posted(request, "undo") else choosing.choose
    with reporting(request):
        messages.success(request, change(role, submission, received_at(request)))
    return redirect(submission)


@require_POST
@for_accounts
def withdraw(request: HttpRequest, role: PhaseRole, test_set: TestSet, pk: int) -> HttpResponse:
    submission = role.submission(test_set, pk)
    change = withdrawing.undo if posted(request, "undo") else withdrawing.withdraw
    with reporting(request):
        messages.success(request, change(role, submission, received_at(request)))
    return redirect(submission)


@for_organizers
def disqualify(request: HttpRequest, role: PhaseRole, test_set: TestSet, pk: int) -> HttpResponse:
    """Answer a GET too, as the page with a refused reason fetches itself while work goes on."""
    submission = role.submission(test_set, pk)
    if posted(request, "reinstate"):
        with reporting(request):
            messages.success(request, disqualifying.disqualify(role.user, submission, ""))
        return redirect(submission)
    form = DisqualifyForm(posted(request), initial={"reason": submission.disqualified_for})
    if form.is_valid():
        with refusals(form):
            reason = form.cleaned_data["reason"]
            messages.success(request, disqualifying.disqualify(role.user, submission, reason))
            return redirect(submission)
    return _render_detail(request, role, submission, form)


@require_POST
@for_organizers
def slot(request: HttpRequest, role: PhaseRole, test_set: TestSet, pk: int) -> HttpResponse:
    submission = role.submission(test_set, pk)
    change = slots.take_back if posted(request, "undo") else slots.give_back
    with reporting(request):
        messages.success(request, change(role.user, submission))
    return redirect(submission)


@require_POST
@for_organizers
def delete_baseline(
    request: HttpRequest, role: PhaseRole, test_set: TestSet, pk: int
) -> HttpResponse:
    if submission := role.submissions(test_set).filter(pk=pk).first():
        with reporting(request):
            messages.success(request, baseline_deletion.delete(role.user, submission))
    else:
        messages.info(request, "There is no such baseline. It may have been deleted already.")
    return redirect("manage-test-set", role.task.slug, test_set.slug)
