"""Invitations to a task or to a team: sending them by email, and following their links."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from leaderboard.models import Task, Team
from leaderboard.participating import teams
from leaderboard.rules import emails
from leaderboard.rules.access import Role
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.forms.teams import InviteForm, JoinForm
from leaderboard.web.views.base import posted, render_page, sign_in_first

_OPEN_TO_INVITED = (Task.Visibility.PUBLIC, Task.Visibility.INVITATION)


def form_for(request: HttpRequest) -> InviteForm | None:
    """Return the form that sends the link by email, or None on a site that sends no email."""
    return InviteForm(posted(request, "invite")) if settings.HAS_MAIL_SERVER else None


def send_if_asked(
    request: HttpRequest, role: Role, form: InviteForm | None, team: Team | None = None
) -> bool:
    """Send the team's link, or else the task's, and return whether it went out."""
    if form and form.is_valid():
        with refusals(form):
            emails.invite(role.user, form.cleaned_data["addresses"], role.task, team)
            messages.success(request, "The invitations are on their way.")
            return True
    return False


@sign_in_first
def to_team(request: HttpRequest, token: str) -> HttpResponse:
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
    return render_page(request, role, "teams/join.html", team=team, form=form)


@sign_in_first
def to_task(request: HttpRequest, token: str) -> HttpResponse:
    task = get_object_or_404(Task, invitation=token, visibility__in=_OPEN_TO_INVITED)
    role = Role(request.user, task)
    if request.method == "POST":
        task.invited.add(role.user)
        return redirect(task)
    return render_page(request, role, "teams/invitation.html")
