"""Submitting an output, following it, and changing its standing."""

from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from leaderboard.models import Submission, TestSet, Upload
from leaderboard.organizing import baseline_deletion, disqualifying, slots
from leaderboard.participating import submitting
from leaderboard.participating.entry_changes import choosing, withdrawing
from leaderboard.participating.uploading import columns, doubtful
from leaderboard.rules import unclear_columns, uploads
from leaderboard.rules.access import PhaseRole
from leaderboard.web.forms.columns import CONTROLS, OutputChooser, SentColumnsForm, mark_of
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.forms.submissions import DisqualifyForm, SubmissionForm
from leaderboard.web.middleware import received_at
from leaderboard.web.presenters import submissions, system_editing
from leaderboard.web.presenters.submissions import CheckResult
from leaderboard.web.views import systems
from leaderboard.web.views.base import for_accounts, for_organizers, posted, render_page, reporting
from scoring.errors import InputError
from scoring.formats import Selection


@for_accounts
def submit(request: HttpRequest, role: PhaseRole, test_set: TestSet) -> HttpResponse:
    at = received_at(request)
    only_check = bool(posted(request, "check"))
    form = SubmissionForm(posted(request), request.FILES or None, role, only_check=only_check)
    if test_set.version.resegment:
        form.ask_for_own_segments()
    form.start_from(systems.asked_for(request, role))
    check, choice = CheckResult(), SentColumnsForm(request.POST)
    if form.is_valid():
        with refusals(form):
            upload = uploads.to_keep(form.cleaned_data["file"])
            is_other_file = choice.was_for_another_file(upload)
            selection = Selection() if is_other_file else choice.selection
            if not only_check:
                return _send(request, role, test_set, form, upload, selection, is_other_file)
            check = _check(role, test_set, form, upload, selection)
    if only_check and request.headers.get("HX-Request"):
        # htmx puts this into the page that is already there, which keeps the chosen file.
        errors = submissions.check_errors(form)
        return render_page(request, role, "submissions/check.html", errors=errors, check=check)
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
        check=check,
        kept_choice={} if check.chooser else choice.to_send_again,
    )


def _send(
    request: HttpRequest,
    role: PhaseRole,
    test_set: TestSet,
    form: SubmissionForm,
    upload: Upload,
    selection: Selection,
    has_lost_choice: bool,
) -> HttpResponse:
    """Submit the file or hold it, and lead to the page that follows.

    A sender whose choice of columns was for another file is first shown what is read without it.
    """
    at = received_at(request)
    if not request.POST.get("ask_first"):  # Only the page sends it, and no program.
        return redirect(submitting.submit(role, form.submission(test_set), upload, at, selection))
    sent = doubtful.SentFile(test_set, upload, form.typed, selection, at)
    if form.cleaned_data["choose"] and not selection.output:
        return redirect(doubtful.hold_unread(role, sent).columns_url())
    return redirect(doubtful.submit_or_hold(role, sent, must_ask=has_lost_choice))


def _check(
    role: PhaseRole, test_set: TestSet, form: SubmissionForm, upload: Upload, selection: Selection
) -> CheckResult:
    """Check the file, and offer its columns. Nothing is held, as the file stays in the form."""
    output = None
    try:
        output = submitting.check(role, test_set, upload, selection)
    except InputError as error:
        form.add_error(None, unclear_columns.advised(error, CONTROLS))
    preview = partial(columns.preview, uploads.kept(upload), test_set)
    chooser = OutputChooser(None, None, preview, selection, test_set=test_set)
    is_asked = form.cleaned_data["choose"] or selection != Selection()
    has_choice = chooser.preview is not None and len(chooser.preview.columns) > 1
    return CheckResult(
        notices=submissions.check_passed(output) if output else [],
        offers_columns=is_asked or has_choice,
        unfolds_columns=is_asked or output is None,
        chooser=chooser,
        checked_file=mark_of(upload),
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
