"""Registration and a team's own page, and the organizers' view of the teams."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_safe

from leaderboard.models import Team
from leaderboard.participating import extensions, teams
from leaderboard.rules import access
from leaderboard.rules.access import Role
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.forms.teams import ExtensionForm, RegisterForm, TeamForm
from leaderboard.web.middleware import received_at
from leaderboard.web.presenters import team_table
from leaderboard.web.views import invitations
from leaderboard.web.views.base import (
    for_accounts,
    for_organizers,
    in_asked_phase,
    number,
    posted,
    render_page,
    reporting,
)


@for_accounts
def own(request: HttpRequest, role: Role) -> HttpResponse:
    """Show the visitor's team, or the form to register one."""
    if role.organizes:
        return redirect("manage-teams", role.task.slug)
    return _own_team(request, role, role.team) if role.team else _register(request, role)


def _register(request: HttpRequest, role: Role) -> HttpResponse:
    form = RegisterForm(posted(request), role.task, initial={"name": role.user.username})
    if form.is_valid():
        with refusals(form):
            teams.register(role, **form.cleaned_data)
            return redirect(request.path)
    return render_page(request, role, "teams/register.html", form=form)


def _own_team(request: HttpRequest, role: Role, team: Team) -> HttpResponse:
    initial = {"name": team.name, "anonymous": team.anonymous}
    form = TeamForm(posted(request, "save"), role.task, initial=initial)
    if form.is_valid():
        with refusals(form):
            # The form asks about anonymity only where the task lets each team choose.
            anonymous = form.cleaned_data.get("anonymous", team.anonymous)
            teams.rename(role, team, form.cleaned_data["name"], anonymous)
            messages.success(request, "The team is saved.")
            return redirect(request.path)
    invite_form = invitations.form_for(request)
    if invitations.send_if_asked(request, role, invite_form, team):
        return redirect(request.path)
    if posted(request, "accept"):
        teams.accept_terms(role)
        return redirect(request.path)
    if posted(request, "renew"):
        teams.renew_invitation(team)
        messages.success(request, "The old link no longer works.")
        return redirect(request.path)
    if posted(request, "leave"):
        with reporting(request, f"You have left {team}."):
            teams.leave(role)
        return redirect(request.path if access.sees_task(role.user, role.task) else "home")
    role = in_asked_phase(request, role)
    table = team_table.present(role, team, received_at(request))
    return render_page(
        request,
        role,
        "teams/team.html",
        team=team,
        table=table,
        form=form,
        invite_form=invite_form,
        can_leave=teams.can_be_left(team),
    )


@require_safe
@for_organizers
def listing(request: HttpRequest, role: Role) -> HttpResponse:
    found = role.teams.prefetch_related("memberships__user", "extensions__phase")
    counted = found.annotate(submission_count=Count("submissions")).order_by("pk")
    return render_page(request, role, "manage/teams.html", teams=counted)


@for_organizers
def manage(request: HttpRequest, role: Role, pk: int) -> HttpResponse:
    team = get_object_or_404(role.teams, pk=pk)
    to_listing = redirect("manage-teams", role.task.slug)
    role = in_asked_phase(request, role)
    form = ExtensionForm(posted(request, "extend"), role.phase, team)
    if form.is_valid():
        with refusals(form, "until"):
            extensions.extend(role.user, team, role.phase, form.cleaned_data["until"])
            return to_listing
    if posted(request, "approve") or posted(request, "decline"):
        teams.decide(role.user, team, approve=request.POST["action"] == "approve")
        return to_listing
    if data := posted(request, "remove"):
        membership = get_object_or_404(team.memberships, pk=number(data.get("member")))
        teams.remove_member(role.user, membership)
        return to_listing
    return render_page(
        request,
        role,
        "manage/team.html",
        team=team,
        table=team_table.present(role, team, received_at(request)),
        form=form,
        why_no_extension=extensions.why_no_extension(role.phase),
    )
