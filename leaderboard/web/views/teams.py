"""Registration and a team's own page, and the organizers' view of the teams."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_safe

from leaderboard.models import Task, Team
from leaderboard.participating import teams
from leaderboard.rules import access, emails
from leaderboard.rules.access import Role
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.forms.teams import ExtensionForm, InviteForm, JoinForm, RegisterForm, TeamForm
from leaderboard.web.views.base import for_accounts, for_organizers, number, page, posted, reporting

_OPEN_TO_INVITED = (Task.Visibility.PUBLIC, Task.Visibility.INVITATION)


@for_accounts
def own(request: HttpRequest, role: Role) -> HttpResponse:
    if role.organizes:
        return redirect("manage-teams", role.task.slug)
    return _team(request, role, role.team) if role.team else _register(request, role)


def _register(request: HttpRequest, role: Role) -> HttpResponse:
    form = RegisterForm(posted(request), role.task, initial={"name": role.user.username})
    if form.is_valid():
        with refusals(form):
            teams.register(role, **form.cleaned_data)
            return redirect(request.path)
    return page(request, role, "teams/register.html", form=form)


def _team(request: HttpRequest, role: Role, team: Team) -> HttpResponse:
    task, here = role.task, redirect(request.path)
    initial = {"name": team.name, "anonymous": team.anonymous}
    form = TeamForm(posted(request, "save"), task, initial=initial)
    invite = InviteForm(posted(request, "invite"))
    if form.is_valid():
        with refusals(form):
            teams.rename(role, team, **initial | form.cleaned_data)  # type: ignore[arg-type]
            messages.success(request, "The team is saved.")
            return here
    if settings.HAS_MAIL_SERVER and invite.is_valid():
        with refusals(invite):
            emails.invite(role.user, invite.cleaned_data["addresses"], task, team)
            messages.success(request, "The invitations are on their way.")
            return here
    if posted(request, "accept"):
        teams.accept_terms(role)
        return here
    if posted(request, "renew"):
        teams.renew_invitation(team)
        messages.success(request, "The old link no longer works.")
        return here
    if posted(request, "leave"):
        with reporting(request, f"You have left {team}."):
            teams.leave(role)
        return here if access.tasks(role.user).filter(pk=task.pk).exists() else redirect("home")
    return page(
        request,
        role,
        "teams/team.html",
        team=team,
        form=form,
        invite=invite if settings.HAS_MAIL_SERVER else None,
    )


@login_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    team = get_object_or_404(
        Team, invitation=token, of_organizers=False, task__visibility__in=_OPEN_TO_INVITED
    )
    role = Role(request.user, team.task)
    if role.team == team:
        return redirect("team", team.task.slug)
    form = JoinForm(posted(request), team.task)
    if form.is_valid():
        with refusals(form):
            teams.join(role, team, **form.cleaned_data)
            return redirect("team", team.task.slug)
    return page(request, role, "teams/join.html", team=team, form=form)


@login_required
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    task = get_object_or_404(Task, invitation=token, visibility__in=_OPEN_TO_INVITED)
    role = Role(request.user, task)
    if request.method == "POST":
        task.invited.add(role.user)
        return redirect(task)
    return page(request, role, "teams/invitation.html")


@require_safe
@for_organizers
def listing(request: HttpRequest, role: Role) -> HttpResponse:
    found = role.task.teams.filter(of_organizers=False).prefetch_related("memberships__user")
    counted = found.annotate(submission_count=Count("submissions")).order_by("pk")
    return page(request, role, "manage/teams.html", teams=counted)


@for_organizers
def manage(request: HttpRequest, role: Role, pk: int) -> HttpResponse:
    team = get_object_or_404(role.task.teams, pk=pk, of_organizers=False)
    back = redirect("manage-teams", role.task.slug)
    form = ExtensionForm(posted(request, "extend"), role.task, team.extension)
    if form.is_valid():
        with refusals(form, "until"):
            teams.extend(role.user, team, form.cleaned_data["until"])
            return back
    if posted(request, "approve") or posted(request, "decline"):
        teams.decide(role.user, team, approve=request.POST["action"] == "approve")
        return back
    if data := posted(request, "remove"):
        membership = get_object_or_404(team.memberships, pk=number(data.get("member")))
        teams.remove_member(role.user, membership)
        return back
    return page(request, role, "manage/team.html", team=team, form=form)
