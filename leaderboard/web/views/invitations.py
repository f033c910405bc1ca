"""Invitations to a task or to a team: sending them, following their links, and taking one back."""

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render

from leaderboard.models import Task, Team, User
from leaderboard.organizing import invited
from leaderboard.participating import teams
from leaderboard.participating.teams import joining, links
from leaderboard.rules import access, emails, outbox
from leaderboard.rules.access import Role
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.forms.teams import InviteForm, JoinForm
from leaderboard.web.presenters.team_pages import StatedConsequences
from leaderboard.web.views import errors
from leaderboard.web.views.base import for_organizers, number, posted, render_page, reporting

_PEOPLE_A_PAGE = 100


def form_for(request: HttpRequest) -> InviteForm | None:
    """Return the form that sends the link by email, or None on a site that sends no email."""
    return InviteForm(posted(request, "invite")) if settings.HAS_MAIL_SERVER else None


def send_if_asked(
    request: HttpRequest, role: Role, form: InviteForm | None, team: Team | None = None
) -> bool:
    """Send the team's link, or else the task's, and return whether the form is done with."""
    if not form or not form.is_valid():
        return False
    if reason := links.why_not_inviting(team) if team else invited.why_not_inviting(role.task):
        messages.error(request, f"No invitation was sent. {reason}")
        return True
    with refusals(form):
        delay = outbox.note_on_delay()
        if emails.invite(role.user, form.cleaned_data["addresses"], role.task, team):
            messages.success(request, f"The invitations are queued for sending. {delay}".strip())
        else:
            messages.info(request, "You have just sent these invitations, so none is sent again.")
        return True
    return False


def to_team(request: HttpRequest, token: str) -> HttpResponse:
    team = links.team_of(token)
    if team is None or team.task.visibility == Task.Visibility.DRAFT:
        return _leads_nowhere(request, is_draft=team is not None)
    role = Role(request.user, team.task)
    if role.team == team:
        return redirect("team", team.task.slug)
    form = JoinForm(_posted_if_signed_in(request), team.task)
    if form.is_valid():
        with refusals(form):
            teams.join(role, team, **form.cleaned_data, confirmed=request.POST.get("seen", ""))
            messages.success(request, f"You are now in {team}.")
            return redirect("team", team.task.slug)
    plan = joining.plan(role, team)
    context = {"plan": plan, "stated": StatedConsequences(plan.consequences), "form": form}
    sees_task = access.sees_task(request.user, team.task)
    return render_page(request, role, "teams/join.html", team=team, sees_task=sees_task, **context)


def to_task(request: HttpRequest, token: str) -> HttpResponse:
    task = Task.objects.filter(invitation=token).first()
    if task is None or task.visibility == Task.Visibility.DRAFT:
        return _leads_nowhere(request, is_draft=task is not None)
    role = Role(request.user, task)
    if _posted_if_signed_in(request) is not None:
        with reporting(request):
            invited.accept(role.user, task)
            return redirect(task)
    refusal = invited.why_not_inviting(task)
    return render_page(request, role, "teams/invitation.html", refusal=refusal)


def _posted_if_signed_in(request: HttpRequest) -> QueryDict | None:
    """Return the data of a POST, or tell one whose session has ended that it was lost."""
    if request.method == "POST" and not request.user.is_authenticated:
        messages.error(request, errors.NOT_SIGNED_IN)
        return None
    return posted(request)


def _leads_nowhere(request: HttpRequest, *, is_draft: bool) -> HttpResponse:
    """Say why a link does not invite. A draft stays unnamed, as only its organizers know of it."""
    title, reason = "This invitation no longer works", links.IS_OLD
    if is_draft:
        title = "This invitation does not work yet"
        reason = "The organizers are still preparing the task. Keep the link, and try it later."
    return render(request, "error.html", {"title": title, "reason": reason}, status=404)


@for_organizers
def accepted(request: HttpRequest, role: Role) -> HttpResponse:
    """List those who have accepted the task's invitation, and take one's access back."""
    task = role.task
    if data := posted(request, "take-back"):
        person = get_object_or_404(User, pk=number(data.get("user")))
        with reporting(request, f"The invitation of {person} is taken back."):
            invited.take_back(role.user, task, person)
        return redirect(request.get_full_path())
    people = Paginator(task.invited.order_by("folded_username", "pk"), _PEOPLE_A_PAGE)
    shown = people.get_page(request.GET.get("page"))
    memberships = task.memberships.filter(user__in=list(shown)).select_related("team")
    team_of = {membership.user_id: membership.team for membership in memberships}
    rows = [(person, team_of.get(person.pk)) for person in shown]
    return render_page(request, role, "manage/invited.html", people=shown, rows=rows)
