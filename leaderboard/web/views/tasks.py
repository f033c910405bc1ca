"""A task's public page, and its organizers' pages."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from leaderboard.organizing import organizers, tasks, tracks
from leaderboard.rules import access
from leaderboard.rules.access import Role
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.forms.tasks import NewTaskForm, OrganizerForm, SettingsForm, TrackNameForm
from leaderboard.web.presenters import phase_parts, task_pages
from leaderboard.web.views import invitations
from leaderboard.web.views.base import (
    for_organizers,
    for_readers,
    in_asked_phase,
    number,
    posted,
    render_page,
    reporting,
    sign_in_first,
)

_EVENTS_A_PAGE = 100


@require_safe
@for_readers
def task(request: HttpRequest, role: Role) -> HttpResponse:
    role = in_asked_phase(request, role)
    return render_page(request, role, "tasks/task.html", page=task_pages.public(role))


@sign_in_first
def new(request: HttpRequest) -> HttpResponse:
    user = access.require_creator(request.user)
    form = NewTaskForm(posted(request))
    if form.is_valid():
        with refusals(form):
            task = tasks.create_from(user, form.cleaned_data)
            return redirect("manage", task.slug)
    return render(request, "tasks/new.html", {"form": form, "title": "New task"})


@require_safe
@for_organizers
def manage(request: HttpRequest, role: Role) -> HttpResponse:
    role = in_asked_phase(request, role)
    return render_page(request, role, "manage/overview.html", page=task_pages.overview(role.phase))


@for_organizers
def change(request: HttpRequest, role: Role) -> HttpResponse:
    track_form = TrackNameForm(posted(request, "rename-track"), role.task)
    if track_form.is_valid():
        with refusals(track_form):
            tracks.rename(role.user, role.task, **track_form.cleaned_data)
            messages.success(request, f"The track is called “{track_form.cleaned_data['new']}”.")
            return redirect("task-settings", role.task.slug)
    form = SettingsForm(None if track_form.is_bound else posted(request), role.task)
    if form.is_valid():
        with refusals(form):
            saved = tasks.change(
                role.user, role.task, form.changes, reopen_after_release=form.reopens
            )
            messages.success(request, "The settings are saved.")
            return redirect("manage", saved.slug)
    phases = phase_parts.settings_links(role.task)
    return render_page(
        request, role, "manage/settings.html", form=form, phases=phases, track_form=track_form
    )


@for_organizers
def people(request: HttpRequest, role: Role) -> HttpResponse:
    """Manage the task's organizers, and its invitation link."""
    task = role.task
    add_form = OrganizerForm(posted(request, "add"))
    if add_form.is_valid():
        with refusals(add_form, "account"):
            organizers.add(role.user, task, add_form.cleaned_data["account"])
            return redirect(request.path)
    invite_form = invitations.form_for(request)
    if invitations.send_if_asked(request, role, invite_form):
        return redirect(request.path)
    if data := posted(request, "remove"):
        leaving = get_object_or_404(task.organizers, pk=number(data.get("user")))
        with reporting(request, f"{leaving} is no longer an organizer."):
            organizers.remove(role.user, task, leaving)
        # Organizers can remove themselves, and `role` would not know of it.
        still_organizes = Role(role.user, task).organizes
        return redirect(request.path if still_organizes else "home")
    if posted(request, "renew"):
        tasks.renew_invitation(role.user, task)
        messages.success(request, "The old link no longer works.")
        return redirect(request.path)
    return render_page(
        request, role, "manage/people.html", add_form=add_form, invite_form=invite_form
    )


@require_safe
@for_organizers
def log(request: HttpRequest, role: Role) -> HttpResponse:
    events = role.task.events.select_related("user", "test_set")
    shown = Paginator(events, _EVENTS_A_PAGE).get_page(request.GET.get("page"))
    return render_page(request, role, "manage/log.html", events=shown)
