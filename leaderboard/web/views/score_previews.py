"""The preview of an upload of scores, where its questions are answered and it is confirmed."""

from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from leaderboard.models import HeldScores
from leaderboard.organizing.corrections.applying import OvertakenError
from leaderboard.organizing.corrections.base import NoChangeError
from leaderboard.organizing.outside_scores import (
    holding,
    remarks,
    storing,
)
from leaderboard.organizing.outside_scores.answers import ScoreAnswers
from leaderboard.organizing.outside_scores.plan import ScoresPlan
from leaderboard.rules.access import Role
from leaderboard.web.forms.score_answers import ScoreAnswersForm
from leaderboard.web.presenters import scores_preview
from leaderboard.web.views.base import for_organizers, posted, render_page, reporting
from scoring.errors import InputError


@for_organizers
def review(request: HttpRequest, role: Role, pk: int) -> HttpResponse:
    """Show what the held files would do, take answers, and add the scores or discard the files."""
    held = holding.waiting(role.user, role.task).filter(pk=pk).first()
    try:
        if held is None:
            raise holding.gone()
        if posted(request, "discard"):
            holding.discard(held)
            messages.success(request, "The files are discarded. Nothing was changed.")
        else:
            return _show_or_answer(request, role, held)
    except NoChangeError as error:
        messages.info(request, str(error))
    except InputError as error:
        messages.error(request, str(error))
    return redirect("task-scores", role.task.slug)


def _show_or_answer(request: HttpRequest, role: Role, held: HeldScores) -> HttpResponse:
    files, test_sets = holding.read(held), list(role.test_sets)
    plan = ScoresPlan(files, test_sets, ScoreAnswers.from_json(held.answers))
    form = ScoreAnswersForm(posted(request), plan)
    if not form.is_valid():
        page = scores_preview.present(plan)
        return render_page(request, role, "manage/scores_preview.html", form=form, page=page)
    answers = form.answers()
    holding.remember(held, answers)
    if posted(request, "confirm"):
        with reporting(request):
            return _confirm(request, role, held, ScoresPlan(files, test_sets, answers), plan)
    return redirect(held)


def _confirm(
    request: HttpRequest, role: Role, held: HeldScores, plan: ScoresPlan, unanswered: ScoresPlan
) -> HttpResponse:
    """Store the plan if it has the numbers that the page showed, and else show its own."""
    previewed = request.POST.get("previewed")
    if plan.questions:
        raise InputError(f"Nothing was added yet. {_first_question(plan)}")
    if plan.faults:
        raise InputError("Nothing was added.")
    if previewed != plan.digest:
        if previewed != unanswered.digest:
            raise OvertakenError(f"{storing.CHANGED_MEANWHILE} Look it over again.")
        messages.info(request, "Nothing was added yet. This is the preview with your answers.")
        return redirect(held)
    try:
        storing.store(role.user, plan)
        messages.success(request, remarks.saved(plan.labels))
    except NoChangeError as error:
        messages.info(request, str(error))
    # A metric's name and direction may have come with this very request, and so had no preview.
    doubts = (remarks.direction_doubt(one) for effect in plan.effects for one in effect.metrics)
    for doubt in dict.fromkeys(filter(None, doubts)):
        messages.warning(request, f"{doubt} If that is wrong, edit it under Outside scores.")
    holding.discard(held)
    return redirect(_where_to_look(plan))


def _first_question(plan: ScoresPlan) -> str:
    """Return what is open, without the advice for senders who cannot choose an entry."""
    about_names = {one.refusal for effect in plan.effects for one in effect.systems.values()}
    if plan.questions[0] in about_names:
        return "Choose what becomes of each name that is no entry, or could be several."
    return plan.questions[0]


def _where_to_look(plan: ScoresPlan) -> str:
    """Return the address of the new ranking, or of the list of all if there are several."""
    test_set = plan.effects[0].test_set
    if len(plan.effects) > 1:
        return reverse("task-scores", args=[test_set.task.slug])
    name = plan.effects[0].metrics[0].measure.name
    is_shown = any(measure.name == name for measure in test_set.shown_version.measures)
    return test_set.get_absolute_url() + (f"?{urlencode({'metric': name})}" if is_shown else "")
