"""One upload for several test sets: sending the files, and looking them over before they count."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from leaderboard.models import HeldUpload
from leaderboard.participating.uploading import choices, holding
from leaderboard.participating.uploading.plan import UploadPlan
from leaderboard.rules.access import Role
from leaderboard.web.forms.outputs import OutputsForm, ReviewForm, picks_in
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.middleware import received_at
from leaderboard.web.presenters import phase_parts, system_editing, upload_pages
from leaderboard.web.views import systems
from leaderboard.web.views.base import for_accounts, in_asked_phase, posted, render_page
from scoring.errors import InputError

_GONE = "That upload no longer waits. It was submitted, discarded or replaced, or it is a day old."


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
    elif held := holding.own(role).first():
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
        messages.info(request, _GONE)
        return redirect("team" if role.team else "upload", role.task.slug)
    if posted(request, "discard"):
        held.delete()
        messages.success(request, "The upload is discarded.")
        return redirect(upload_pages.form_url(held))
    try:
        plan = holding.review(role, held, picks_in(posted(request)), received_at(request))
    except InputError as error:  # The deadline has passed, or a limit was lowered.
        refusal = f"These files are not submitted, and cannot be now. {error}"
        return render_page(request, role, "submissions/review.html", refusal=refusal)
    return _review(request, held, plan)


def _review(request: HttpRequest, held: HeldUpload, plan: UploadPlan) -> HttpResponse:
    role = plan.choices.role
    form = ReviewForm(posted(request), plan, held.typed)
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
