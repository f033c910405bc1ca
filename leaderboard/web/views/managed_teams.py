"""The organizers' pages of the teams."""

from collections.abc import Callable
from functools import wraps

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Case, Count, When
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from leaderboard.models import Team
from leaderboard.participating import extensions, teams
from leaderboard.participating.teams.merge_plan import MergePlan
from leaderboard.rules import access
from leaderboard.rules.access import PhaseRole, Role
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.forms.teams import (
    DeclineForm,
    ExtensionForm,
    LatecomerForm,
    MemberForm,
    MergeTargetForm,
)
from leaderboard.web.middleware import received_at
from leaderboard.web.presenters import team_pages, team_table
from leaderboard.web.presenters.team_pages import StatedConsequences
from leaderboard.web.views.base import (
    ViewFunction,
    for_organizers,
    in_asked_phase,
    number,
    posted,
    render_page,
    reporting,
)
from leaderboard.web.views.teams import save_settings_if_asked, settings_form

_TEAMS_A_PAGE = 100


def _for_a_team(view: Callable[[HttpRequest, Role, Team], HttpResponse]) -> ViewFunction:
    """Pass the view its team. A form for one that has been merged or deleted is told so."""

    @wraps(view)
    def wrapper(request: HttpRequest, role: Role, pk: int) -> HttpResponse:
        if team := role.teams.filter(pk=pk).first():
            return view(request, role, team)
        if request.method != "POST":
            raise Http404
        messages.info(request, "That team no longer exists, so nothing more was changed.")
        return redirect("manage-teams", role.task.slug)

    return for_organizers(wrapper)


@require_safe
@for_organizers
def listing(request: HttpRequest, role: Role) -> HttpResponse:
    found = role.teams.prefetch_related("memberships__user", "extensions__phase")
    pending_first = Case(When(state=Team.Approval.PENDING, then=0), default=1)
    counted = found.annotate(submission_count=Count("submissions")).order_by(pending_first, "pk")
    shown = Paginator(counted, _TEAMS_A_PAGE).get_page(request.GET.get("page"))
    return render_page(request, role, "manage/teams.html", teams=shown)


@for_organizers
def new(request: HttpRequest, role: Role) -> HttpResponse:
    """Register a team for someone else, such as a latecomer who is to get an extension."""
    form = LatecomerForm(posted(request))
    if form.is_valid():
        with refusals(form):
            person, name = form.cleaned_data["account"], form.cleaned_data["name"]
            team = teams.register_for(role.user, role.task, person, name)
            messages.success(request, f"{person} is registered.")
            return redirect("manage-team", role.task.slug, team.pk)
    refusal = access.NO_REGISTRATION if role.task.archived else ""
    on_extending = team_pages.on_extending_a_new_team(role.task)
    return render_page(
        request, role, "manage/team_new.html", form=form, refusal=refusal, on_extending=on_extending
    )


@_for_a_team
def manage(request: HttpRequest, role: Role, team: Team) -> HttpResponse:
    role = in_asked_phase(request, role)
    extension_form = ExtensionForm(posted(request, "extend"), role.phase, team)
    member_form = MemberForm(posted(request, "add"))
    decline_form = DeclineForm(posted(request, "decline"), initial={"reason": team.declined_for})
    team_form = settings_form(request, team, team_pages.fixed_settings(team, for_organizers=True))
    if (
        _extend_if_asked(request, role, team, extension_form)
        or _add_if_asked(request, role, team, member_form)
        or _remove_if_asked(request, role, team)
        or save_settings_if_asked(request, role, team, team_form)
    ):
        return redirect(request.get_full_path())
    if _decide_if_asked(request, role, team, decline_form):
        return redirect("manage-teams", role.task.slug)
    if data := posted(request, "delete"):
        with reporting(request, f"The team “{team}” is deleted."):
            teams.delete(role.user, team, confirmed=data.get("seen", ""))
            return redirect("manage-teams", role.task.slug)
        return redirect(request.get_full_path())
    return render_page(
        request,
        role,
        "manage/team.html",
        team=team,
        table=team_table.present(role, team, received_at(request)),
        changes=team_pages.managed(team, role.phase),
        form=extension_form,
        member_form=member_form,
        decline_form=decline_form,
        team_form=team_form,
    )


def _extend_if_asked(
    request: HttpRequest, role: PhaseRole, team: Team, form: ExtensionForm
) -> bool:
    if form.is_valid():
        with refusals(form, "until"):
            until = form.cleaned_data["until"]
            if not extensions.extend(role.user, team, role.phase, until):
                has = "that extension already" if until else "no extension"
                messages.info(request, f"The team has {has}, so nothing was changed.")
            else:
                messages.success(request, f"The extension is {'saved' if until else 'taken back'}.")
            return True
    return False


def _add_if_asked(request: HttpRequest, role: Role, team: Team, form: MemberForm) -> bool:
    if form.is_valid():
        with refusals(form, "account"):
            person = form.cleaned_data["account"]
            is_new = teams.add_member(role.user, team, person)
            messages.success(request, f"{person} is {'now' if is_new else 'already'} in the team.")
            return True
    return False


def _remove_if_asked(request: HttpRequest, role: Role, team: Team) -> bool:
    data = posted(request, "remove")
    if data is None:
        return False
    if membership := team.memberships.filter(pk=number(data.get("member")) or 0).first():
        with reporting(request, f"{membership.user} is removed, and the team has a new link."):
            teams.remove_member(role.user, membership, confirmed=data.get("seen", ""))
    else:
        messages.info(request, "That person is no longer in the team.")
    return True


def _decide_if_asked(request: HttpRequest, role: Role, team: Team, form: DeclineForm) -> bool:
    if posted(request, "approve"):
        with reporting(request, f"The team “{team}” is approved."):
            teams.decide(role.user, team, approve=True)
        return True
    if form.is_valid():
        with refusals(form):
            teams.decide(role.user, team, approve=False, reason=form.cleaned_data["reason"])
            messages.success(request, f"The team “{team}” is declined.")
            return True
    return False


@_for_a_team
def merge(request: HttpRequest, role: Role, team: Team) -> HttpResponse:
    """Ask which team stays, state what the merge does, and make it."""
    form = MergeTargetForm(request.GET or None, role.teams.exclude(pk=team.pk).order_by("name"))
    if not form.is_valid():
        return render_page(request, role, "manage/team_merge.html", team=team, form=form)
    target = form.cleaned_data["into"]
    if request.method == "POST":
        with reporting(request, f"“{team}” is now part of “{target}”."):
            teams.merge(role.user, team, target, confirmed=request.POST.get("seen", ""))
            return redirect("manage-team", role.task.slug, target.pk)
        return redirect(request.get_full_path())
    plan = MergePlan(team, target)
    stated = None if plan.refusal else StatedConsequences(plan.consequences)
    context = {"team": team, "form": form, "refusal": plan.refusal, "stated": stated}
    return render_page(request, role, "manage/team_merge.html", **context)
