"""A test set's rounds of human rating: their list, opening one, and opening a tie-break."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from leaderboard.models import Round, TestSet
from leaderboard.organizing.rounds import opening, planning, requests, tie_breaks
from leaderboard.rules.access import PhaseRole
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.forms.round_opening import NewRoundForm
from leaderboard.web.presenters import round_plans
from leaderboard.web.views.base import for_organizers, number, posted, render_page
from leaderboard.web.views.round_base import for_a_round, show_links
from scoring.errors import InputError


@require_safe
@for_organizers
def listing(request: HttpRequest, role: PhaseRole, test_set: TestSet) -> HttpResponse:
    rounds = test_set.rounds.select_related("breaks_tie_of").annotate(
        system_count=Count("submissions", distinct=True), rater_count=Count("raters", distinct=True)
    )
    return render_page(
        request,
        role,
        "rounds/list.html",
        test_set=test_set,
        rounds=rounds.order_by("-pk"),
        why_none=requests.why_no_rounds(test_set),
    )


@never_cache
@for_organizers
def new(request: HttpRequest, role: PhaseRole, test_set: TestSet) -> HttpResponse:
    """Show the form, then the form with its estimate, and at last the links of the new raters."""
    if request.method != "POST" and (reason := requests.why_no_rounds(test_set)):
        messages.error(request, reason)
        return redirect("rounds", role.task.slug, test_set.slug)
    form = NewRoundForm(posted(request), role, test_set)
    plan, was_not_as_shown = None, False
    if form.is_valid():
        with refusals(form):
            if data := posted(request, "open"):
                try:
                    return _open(request, role, form.request(), data.get("shown", ""))
                except opening.NotAsShownError:
                    was_not_as_shown = True
            plan = planning.prepare(form.request())
    return render_page(
        request,
        role,
        "rounds/new.html",
        test_set=test_set,
        form=form,
        plan=plan,
        summary=round_plans.summary(role, plan) if plan else None,
        was_not_as_shown=was_not_as_shown,
    )


def _open(
    request: HttpRequest, role: PhaseRole, wanted: requests.RoundRequest, shown: str
) -> HttpResponse:
    links = opening.open_round(role.user, wanted, shown=shown)
    if links:  # There is no redirect, as this reply is the only one that can show them.
        return show_links(request, role, wanted.round, links)
    messages.success(request, f"“{wanted.round}” is open. Its raters' links lead to it.")
    return redirect(wanted.round)


@require_POST
@for_a_round
def tie_break(request: HttpRequest, role: PhaseRole, round_: Round) -> HttpResponse:
    criterion = (number(request.POST.get("criterion")) or 1) - 1
    shown = {number(text) or 0 for text in request.POST.get("tied", "").split()} or None
    try:
        opened = tie_breaks.open_tie_break(role.user, round_, criterion, shown=shown)
    except InputError as error:
        messages.error(request, str(error))
        return redirect(round_)
    messages.success(request, f"The tie-break is “{opened}”. Its raters keep their links.")
    return redirect(opened)
