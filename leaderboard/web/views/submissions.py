"""Submitting an output, and following it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from leaderboard.models import TestSet
from leaderboard.participating import submitting
from leaderboard.results import status
from leaderboard.rules import entries, quotas, uploads
from leaderboard.rules.access import Role
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.forms.submissions import DisqualifyForm, SubmissionForm
from leaderboard.web.middleware import received_at
from leaderboard.web.views.base import for_accounts, for_organizers, page, posted, reporting


@for_accounts
def submit(request: HttpRequest, role: Role, test_set: TestSet) -> HttpResponse:
    at, checked = received_at(request), None
    only_check = bool(posted(request, "check"))
    form = SubmissionForm(posted(request), request.FILES or None, role, only_check=only_check)
    if form.is_valid():
        with refusals(form):
            upload = uploads.to_keep(form.cleaned_data["file"])
            if not only_check:
                return redirect(submitting.submit(role, form.submission(test_set), upload, at))
            checked = submitting.check(role, test_set, upload)
    if only_check and request.headers.get("HX-Request"):
        return page(request, role, "submissions/check.html", form=form, checked=checked)
    standings = status.standings(role, test_set, list(role.own_submissions(test_set)[:100]))
    return page(
        request,
        role,
        "submissions/submit.html",
        test_set=test_set,
        form=form,
        checked=checked,
        closed=role.why_no_entries(at),
        allowance=None if role.organizes else quotas.allowance(test_set, role.team, at),
        standings=standings,
        busy=not all(standing.settled for standing in standings),
    )


@require_safe
@for_accounts
def detail(request: HttpRequest, role: Role, test_set: TestSet, pk: int) -> HttpResponse:
    submission = role.submission(test_set, pk)
    standing = status.standing(role, submission)
    return page(
        request,
        role,
        "submissions/detail.html",
        test_set=test_set,
        submission=submission,
        standing=standing,
        live=not standing.settled,
        own=role.owns(submission.team),
        closed=role.why_no_entries(received_at(request)),
        disqualify=DisqualifyForm(),
    )


@require_POST
@for_accounts
def make_primary(request: HttpRequest, role: Role, test_set: TestSet, pk: int) -> HttpResponse:
    submission = role.submission(test_set, pk)
    with reporting(request, "This is now the team's primary system."):
        entries.choose_primary(role, submission)
    return redirect(submission)


@require_POST
@for_accounts
def withdraw(request: HttpRequest, role: Role, test_set: TestSet, pk: int) -> HttpResponse:
    submission = role.submission(test_set, pk)
    with reporting(request, "The entry is withdrawn."):
        entries.withdraw(role, submission)
    return redirect(submission)


@require_POST
@for_organizers
def disqualify(request: HttpRequest, role: Role, test_set: TestSet, pk: int) -> HttpResponse:
    submission = role.submission(test_set, pk)
    form = DisqualifyForm(request.POST)
    if posted(request, "reinstate"):
        entries.disqualify(role.user, submission, "")
    elif form.is_valid():
        entries.disqualify(role.user, submission, form.cleaned_data["reason"])
    else:
        messages.error(request, "Give a reason of at most 2,000 characters.")
    return redirect(submission)
