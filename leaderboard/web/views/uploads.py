"""Sending one upload for several test sets, and looking over any held upload before it counts."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from leaderboard.models import HeldUpload, TestSet
from leaderboard.participating.uploading import choices, columns, doubtful, holding
from leaderboard.participating.uploading.plan import UploadPlan
from leaderboard.rules.access import Role
from leaderboard.web.forms.outputs import OutputsForm, ReviewForm, picks_in
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.middleware import received_at
from leaderboard.web.presenters import held_pages, phase_parts, system_editing, upload_pages
from leaderboard.web.views import systems
from leaderboard.web.views.base import for_accounts, in_asked_phase, number, posted, render_page
from scoring.errors import InputError

_CHOICE_CHANGED = (
    "Nothing was submitted, as other columns were chosen after that page was shown. "
    "Look over what is read now."
)


@for_accounts
def send(request: HttpRequest, role: Role) -> HttpResponse:
    at, role = received_at(request), in_asked_phase(request, role)
    open_phases = choices.open_phases(role, at)
    asked = request.GET.get("phase", "")
    if not asked and open_phases and role.phase not in open_phases:
        role = role.in_phase(open_phases[-1])
    form = OutputsForm(posted(request), request.FILES or None, role, open_phases, asked)
    if system := systems.asked_for(request, role):
        form.start_from(system)
    elif held := holding.own(role).filter(test_set=None).first():
        form.start_from_upload(held)
    if form.is_valid():
        with refusals(form):
            # Without a choice in the form, a deadline must not move the files to another phase.
            typed = {"phase": request.POST.get("phase", asked), **form.typed}
            return redirect(holding.hold(role, form.sent, typed, at))
    page = upload_pages.upload_page(role, at, was_sent=form.is_bound)
    offered = system_editing.offered_systems(role, request.GET)
    return render_page(
        request, role, "submissions/upload.html", page=page, form=form, offered_systems=offered
    )


@for_accounts
def review(request: HttpRequest, role: Role, pk: int) -> HttpResponse:
    held = holding.own(role).filter(pk=pk).first()
    if held is None:
        messages.info(request, holding.GONE)
        return redirect("team" if role.team else "upload", role.task.slug)
    if posted(request, "discard"):
        if holding.discard(held):
            messages.success(request, "The upload is discarded.")
        else:
            messages.info(request, holding.GONE)
        return redirect(upload_pages.form_url(held))
    shown_choice = request.POST.get("shown_choice")
    if posted(request, "submit") and shown_choice not in (None, columns.mark_of_choices(held)):
        messages.warning(request, _CHOICE_CHANGED)
        return redirect(held)
    if held.test_set:
        return _ask(request, role, role.test_set(held.test_set.slug), held)
    picks = picks_in(request.POST) if request.method == "POST" else held.picks
    try:
        plan = holding.review(role, held, picks, received_at(request))
    except InputError as error:  # The deadline has passed, or a limit was lowered.
        refusal = f"These files are not submitted, and cannot be now. {error}"
        return render_page(request, role, "submissions/review.html", refusal=refusal)
    return _review(request, held, plan)


def _ask(request: HttpRequest, role: Role, test_set: TestSet, held: HeldUpload) -> HttpResponse:
    """Ask whether to submit a file for one test set, as it is read now."""
    role = role.in_phase(test_set.phase)
    template = "submissions/doubtful.html"
    try:
        asked = doubtful.review(role, test_set, held, received_at(request))
        if posted(request, "submit"):
            return redirect(doubtful.confirm(role, asked))
    except doubtful.UnreadFileError:
        return redirect(held.columns_url())
    except InputError as error:
        if not holding.own(role).filter(pk=held.pk).exists():
            return redirect(held)  # Another request came first, and that page says so.
        return render_page(request, role, template, test_set=test_set, refusal=str(error))
    page = held_pages.doubt_page(role, asked)
    return render_page(request, role, template, test_set=test_set, page=page)


def _review(request: HttpRequest, held: HeldUpload, plan: UploadPlan) -> HttpResponse:
    role = plan.choices.role
    form = ReviewForm(posted(request), plan, held.typed | held.retyped)
    if file_number := number(request.POST.get("columns")):
        form.full_clean()
        holding.remember(held, plan, form.typed)
        return redirect(held.columns_url(file_number))
    refusal = ""
    if posted(request, "submit"):
        refusal = "Nothing was submitted. See the messages below."
        if form.is_valid() and not plan.faults:
            with refusals(form):
                receipts = holding.confirm(held, plan, form.details)
                messages.success(request, upload_pages.accepted(receipts))
                phase = receipts[0].submission.test_set.phase
                return redirect(phase_parts.url("task" if role.organizes else "team", phase))
    page = upload_pages.review_page(plan, held, form.details, form.choice_for)
    return render_page(
        request, role, "submissions/review.html", page=page, form=form, refusal=refusal
    )
