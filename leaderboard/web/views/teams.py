"""Registration, and a team's own page."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from leaderboard.models import Membership, Team
from leaderboard.participating import teams
from leaderboard.participating.teams import links
from leaderboard.rules import access
from leaderboard.rules.access import Role
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.forms.teams import RegisterForm, TeamForm
from leaderboard.web.middleware import received_at
from leaderboard.web.presenters import team_pages, team_table
from leaderboard.web.views import invitations
from leaderboard.web.views.base import for_accounts, in_asked_phase, posted, render_page, reporting


@for_accounts
def own(request: HttpRequest, role: Role) -> HttpResponse:
    """Show the visitor's team, or the form to register one."""
    if role.organizes:
        return redirect("manage-teams", role.task.slug)
    if role.membership:
        return _own_team(request, role, role.membership)
    if request.POST.get("action"):  # The form that registers a team names no action.
        messages.info(request, "Nothing was changed, as you are no longer in a team of this task.")
        return redirect(request.path)
    return _register(request, role)


def _register(request: HttpRequest, role: Role) -> HttpResponse:
    task = role.task
    form = RegisterForm(posted(request), task, initial={"name": role.user.username})
    if form.is_valid():
        with refusals(form):
            teams.register(role, **form.cleaned_data)
            return redirect(request.path)
    refusal = access.NO_REGISTRATION if task.archived else ""
    return render_page(request, role, "teams/register.html", form=form, refusal=refusal)


def _own_team(request: HttpRequest, role: Role, membership: Membership) -> HttpResponse:
    team = membership.team
    fixed = team_pages.fixed_settings(team)
    form = settings_form(request, team, fixed)
    if save_settings_if_asked(request, role, team, form):
        return redirect(request.path)
    invite_form = invitations.form_for(request)
    if invitations.send_if_asked(request, role, invite_form, team):
        return redirect(request.path)
    if posted(request, "accept"):
        teams.accept_terms(role)
        return redirect(request.path)
    if data := posted(request, "renew"):
        with reporting(request, "The old link no longer works."):
            links.replace(role.user, team, data.get("link", team.invitation))
        return redirect(request.path)
    if posted(request, "leave"):
        with reporting(request, f"You have left {team}."):
            teams.leave(role)
        return redirect(request.path if access.sees_task(role.user, role.task) else "home")
    role = in_asked_phase(request, role)
    return render_page(
        request,
        role,
        "teams/team.html",
        team=team,
        table=team_table.present(role, team, received_at(request)),
        form=form,
        fixed_settings=list(fixed.values()),
        invite_form=invite_form,
        changes=team_pages.own(membership),
    )


def settings_form(request: HttpRequest, team: Team, fixed: dict[str, str]) -> TeamForm:
    initial = {"name": team.name, "anonymous": team.anonymous}
    return TeamForm(posted(request, "save"), team.task, fixed, initial=initial)


def save_settings_if_asked(request: HttpRequest, role: Role, team: Team, form: TeamForm) -> bool:
    """Save the name and the anonymity, and return whether that went through.

    The organizers' page states above the form what a new name does to a final ranking.
    """
    if form.is_valid():
        with refusals(form):
            if teams.rename(role, team, **form.cleaned_data, confirmed=True):
                messages.success(request, "The team is saved.")
            else:
                messages.info(request, "There was no change to save.")
            return True
    return False
