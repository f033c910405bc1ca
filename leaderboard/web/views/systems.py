"""Editing a system, and editing one of its entries."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from leaderboard.models import System, TestSet
from leaderboard.participating import systems
from leaderboard.participating.editing import details, one_entry, whole_system
from leaderboard.rules.access import PhaseRole, Role
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.forms.systems import EntryForm, SystemForm
from leaderboard.web.middleware import received_at
from leaderboard.web.presenters import system_editing
from leaderboard.web.views.base import for_accounts, number, posted, render_page, reporting


@for_accounts
def edit(request: HttpRequest, role: Role, pk: int) -> HttpResponse:
    system, at = role.system(pk), received_at(request)
    if data := posted(request, "primary") or posted(request, "not-primary"):
        with reporting(request):
            in_phase = role.in_phase(role.phase_named(data.get("phase", "")))
            primary = data["action"] == "primary"
            if systems.choose_primary(in_phase, system, at, primary=primary):
                messages.success(request, "The choice is saved.")
            else:
                state = "was already" if primary else "is not"
                messages.info(request, f"The system {state} chosen, so nothing has changed.")
        return redirect(system)
    entered = whole_system.entries_of(system)
    entered = [entry for entry in entered if role.organizes or not entry.test_set.hidden]
    form = SystemForm(
        posted(request),
        role,
        system,
        details.why_no_new_track(role, entered, at),
        some_differ=any(entry.differences_from(system) for entry in entered),
    )
    if form.is_valid():
        with refusals(form):
            try:
                edited = whole_system.change(role, system, form.edit, at)
            except whole_system.NameIsTaken as taken:
                form.offer_merge(taken.other)
                raise
            messages.success(request, " ".join(["The system is saved.", *edited.remarks]))
            return redirect(edited.system)
    form.keep_merge()
    page = system_editing.present(role, system, entered, at)
    return render_page(request, role, "teams/system.html", page=page, form=form)


@for_accounts
def edit_entry(request: HttpRequest, role: PhaseRole, test_set: TestSet, pk: int) -> HttpResponse:
    entry, at = role.submission(test_set, pk), received_at(request)
    others = role.systems.filter(team=entry.team).exclude(pk=entry.system_id)
    why_no_new_track = details.why_no_new_track(role, [entry], at)
    form = EntryForm(posted(request), role, entry, why_no_new_track, [one.name for one in others])
    if form.is_valid():
        with refusals(form):
            saved = one_entry.change(role, entry, form.edit, at)
            messages.success(request, f"The entry is saved. It belongs to “{saved.system}”.")
            return redirect(saved)
    return render_page(
        request, role, "submissions/edit.html", test_set=test_set, submission=entry, form=form
    )


def asked_for(request: HttpRequest, role: Role) -> System | None:
    """Return the visitor's system that `?system=` names, from which an upload's form starts."""
    pk = number(request.GET.get("system"))
    return role.own_systems.filter(pk=pk).first() if pk else None
