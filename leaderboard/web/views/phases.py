"""The organizers' pages for a task's phases."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from leaderboard.models import Phase
from leaderboard.organizing import phases
from leaderboard.rules import phase_names
from leaderboard.rules.access import Role
from leaderboard.web.forms.phases import PhaseForm
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.presenters import phase_parts
from leaderboard.web.views.base import for_organizers, posted, render_page, reporting


@for_organizers
def new(request: HttpRequest, role: Role) -> HttpResponse:
    form = PhaseForm(posted(request), phases.proposed(role.task))
    if form.is_valid():
        with refusals(form):
            added = phases.add(role.user, Phase(task=role.task, **form.settings))
            messages.success(request, "The phase is added. Now give it its test sets.")
            return redirect(phase_parts.url("manage", added))
    others = phase_parts.settings_links(role.task, even_if_alone=True)
    return render_page(request, role, "manage/new_phase.html", form=form, others=others)


@for_organizers
def change(request: HttpRequest, role: Role, phase: str) -> HttpResponse:
    role = role.in_phase(role.phase_named(phase))
    if posted(request, "delete"):
        with reporting(request, f"The phase “{role.phase}” is deleted."):
            phases.delete(role.user, role.phase)
            return redirect("manage", role.task.slug)
        return redirect(request.path)
    form = PhaseForm(posted(request), role.phase)
    if form.is_valid():
        with refusals(form):
            saved = phases.change(
                role.user, role.phase, form.changes, reopen_after_release=form.reopens
            )
            messages.success(request, "The phase is saved.")
            return redirect(phase_parts.url("manage", saved))
    why_not_deletable = phases.why_not_deletable(role.phase)
    return render_page(
        request, role, "manage/phase.html", form=form, why_not_deletable=why_not_deletable
    )


@require_POST
@for_organizers
def reveal(request: HttpRequest, role: Role) -> HttpResponse:
    with reporting(request, "The results are out."):
        phase = phase_names.named_or_only(role.task, request.GET.get("phase", ""))
        return redirect(phase_parts.url("manage", phases.reveal_now(role.user, phase)))
    return redirect("manage", role.task.slug)
