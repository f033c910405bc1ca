"""Submitting an output, and following it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from leaderboard.models import Submission, TestSet
from leaderboard.models.validators import max_length_of
from leaderboard.participating import submitting
from leaderboard.rules import entries, uploads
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
            if not only_check:
                return redirect(submitting.submit(role, form.submission(test_set), upload, at))
            check_notices = submissions.check_passed(submitting.check(role, test_set, upload))
    if only_check and request.headers.get("HX-Request"):
        # htmx puts this into the page that is already there, which keeps the chosen file.
        notices = submissions.check_errors(form) + check_notices
        return render_page(request, role, "parts/notices.html", notices=notices)
    return render_page(
        request,
        role,
        "submissions/submit.html",
        test_set=test_set,
        page=submissions.submit_page(role, test_set, at, request.GET, was_sent=form.is_bound),
        form=form,
        offered_systems=system_editing.offered_systems(role, request.GET),
        check_notices=check_notices,
    )


@require_safe
@for_accounts
def detail(request: HttpRequest, role: PhaseRole, test_set: TestSet, pk: int) -> HttpResponse:
    submission = role.submission(test_set, pk)
    return render_page(
        request,
        role,
        "submissions/detail.html",
        test_set=test_set,
        page=submissions.submission_page(role, submission, received_at(request)),
        disqualify_form=DisqualifyForm(),
    )


@require_POST
@for_accounts
def make_primary(request: HttpRequest, role: PhaseRole, test_set: TestSet, pk: int) -> HttpResponse:
    submission = role.submission(test_set, pk)
    reach = submissions.reach_of_primary(role, submission)
    with reporting(request, f"This is now the team's primary system {reach}".strip() + "."):
        entries.choose_primary(role, submission, received_at(request))
    return redirect(submission)


@require_POST
@for_accounts
def withdraw(request: HttpRequest, role: PhaseRole, test_set: TestSet, pk: int) -> HttpResponse:
    submission = role.submission(test_set, pk)
    with reporting(request, "The entry is withdrawn."):
        entries.withdraw(role, submission, received_at(request))
    return redirect(submission)


@require_POST
@for_organizers
def disqualify(request: HttpRequest, role: PhaseRole, test_set: TestSet, pk: int) -> HttpResponse:
    submission = role.submission(test_set, pk)
    form = DisqualifyForm(request.POST)
    if posted(request, "reinstate"):
        entries.disqualify(role.user, submission, "")
    elif form.is_valid():
        entries.disqualify(role.user, submission, form.cleaned_data["reason"])
    else:
        longest = max_length_of(Submission, "disqualified_for")
        messages.error(request, f"Give a reason of at most {longest:,} characters.")
    return redirect(submission)
