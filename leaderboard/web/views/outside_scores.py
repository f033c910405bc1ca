"""The pages on which organizers upload outside scores, undo an upload, and correct a metric."""

from collections.abc import Sequence
from urllib.parse import urlencode

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from leaderboard.models import HeldScores, Measure, TestSet
from leaderboard.organizing import outside_scores
from leaderboard.organizing.corrections import holding as held_corrections
from leaderboard.organizing.corrections.applying import OvertakenError
from leaderboard.organizing.corrections.base import NoChangeError
from leaderboard.organizing.corrections.metrics import ScoresRemoval
from leaderboard.organizing.outside_scores import history, holding, measures, storing, undoing
from leaderboard.organizing.outside_scores.answers import MetricAnswer, ScoreAnswers
from leaderboard.organizing.outside_scores.plan import ScoresPlan
from leaderboard.organizing.outside_scores.reading import SentScores
from leaderboard.rules import uploads
from leaderboard.rules.access import Role
from leaderboard.web.forms.outside import DirectScoresForm, OutsideMetricForm, ScoreFilesForm
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.forms.score_answers import ScoreAnswersForm
from leaderboard.web.presenters import long_lists, scores_preview
from leaderboard.web.views.base import for_organizers, number, posted, render_page, reporting
from scoring.errors import InputError
from scoring.wording import listed

_UPLOADS_A_PAGE = 20


@for_organizers
def overview(request: HttpRequest, role: Role, test_set: TestSet | None = None) -> HttpResponse:
    """Take score files, and list the metrics and the uploads of the task or of one test set."""
    if data := posted(request, "undo"):
        return _undo(request, role, number(data.get("upload")))
    if test_set and (data := posted(request, "remove")):
        with reporting(request):
            correction = ScoresRemoval(data.get("metric", ""))
            return redirect(held_corrections.hold(role.user, test_set, correction))
        return redirect(request.path)
    replaced = _measure(test_set, request.GET.get("replace", "")) if test_set else None
    form: DirectScoresForm | ScoreFilesForm
    if test_set and ("file" in request.FILES or "label" in request.POST):
        form = DirectScoresForm(request.POST, request.FILES)
        if form.is_valid():
            with refusals(form):
                return _add_at_once(request, role, test_set, form)
    else:
        form = ScoreFilesForm(posted(request), request.FILES or None)
        if form.is_valid():
            with refusals(form):
                return redirect(_hold(role, test_set, form, replaced))
    shown = [test_set] if test_set else role.test_sets.prefetch_related("versions")
    page = long_lists.named_page(
        history.uploads_of(role.task, test_set), "uploads", request.GET, _UPLOADS_A_PAGE
    )
    return render_page(
        request,
        role,
        "manage/outside.html",
        test_set=test_set,
        form=form,
        replaced=replaced,
        waiting=holding.waiting(role.user, role.task).defer("answers").first(),
        scored=[(one, own) for one in shown if (own := outside_scores.uploaded(one.version))],
        paging=page,
        uploads=history.summarize(role.task, list(page)),
    )


def _measure(test_set: TestSet, name: str) -> Measure | None:
    return next(
        (one for one in outside_scores.uploaded(test_set.version) if one.name == name), None
    )


def _hold(
    role: Role, test_set: TestSet | None, form: ScoreFilesForm, replaced: Measure | None
) -> HeldScores:
    files = [uploads.in_memory(upload) for upload in form.cleaned_data["files"]]
    sent = SentScores.read(files)
    answers = ScoreAnswers(
        sent_from=test_set.slug if test_set else "",
        metrics=sent.answers_for_one(MetricAnswer(replaced.label)) if replaced else {},
        replace=replaced is not None,
    )
    return holding.hold(role.user, role.task, files, answers)


def _add_at_once(
    request: HttpRequest, role: Role, test_set: TestSet, form: DirectScoresForm
) -> HttpResponse:
    options = dict(form.cleaned_data)
    file = uploads.in_memory(options.pop("file"))
    try:
        _, warnings = outside_scores.upload(role.user, test_set, file, **options)
    except NoChangeError as error:
        messages.info(request, str(error))
    else:
        _report_saved(request, [options["label"]])
        for warning in warnings:
            messages.warning(request, warning)
    return redirect(test_set)


def _report_saved(request: HttpRequest, labels: Sequence[str]) -> None:
    messages.success(request, f"The scores by {listed(labels)} are saved.")


def _undo(request: HttpRequest, role: Role, pk: int | None) -> HttpResponse:
    upload = role.task.scores_uploads.filter(pk=pk or 0).first()
    if upload is None:
        messages.info(request, undoing.UNDONE)
    else:
        with reporting(request, f"Upload no. {pk} is undone."):
            undoing.undo(role.user, upload)
    return redirect(request.path)


@for_organizers
def preview(request: HttpRequest, role: Role, pk: int) -> HttpResponse:
    """Show what the held files would do, take answers, and add the scores or discard the files."""
    held = holding.waiting(role.user, role.task).filter(pk=pk).first()
    try:
        if held is None:
            raise holding.gone()
        if posted(request, "discard"):
            holding.discard(held)
            messages.success(request, "The files are discarded. Nothing was changed.")
        else:
            return _review(request, role, held)
    except NoChangeError as error:
        messages.info(request, str(error))
    except InputError as error:
        messages.error(request, str(error))
    return redirect("task-scores", role.task.slug)


def _review(request: HttpRequest, role: Role, held: HeldScores) -> HttpResponse:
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
        _report_saved(request, plan.labels)
    except NoChangeError as error:
        messages.info(request, str(error))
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


@for_organizers
def change_metric(request: HttpRequest, role: Role, test_set: TestSet, metric: str) -> HttpResponse:
    measure = _measure(test_set, metric)
    if measure is None:
        raise Http404("This test set has no outside scores of that name.")
    sharing = [one for one in role.test_sets.prefetch_related("versions") if _measure(one, metric)]
    form = OutsideMetricForm(
        posted(request),
        measure,
        is_official=measure == test_set.version.measures[0],
        is_shared=len(sharing) > 1,
    )
    if form.is_valid():
        values = dict(form.cleaned_data)
        test_sets = sharing if values.pop("everywhere", False) else [test_set]
        with refusals(form):
            try:
                measures.correct(role.user, test_sets, metric, **values)
                messages.success(request, f"{values['label']} is saved, in a new version.")
            except NoChangeError as error:
                messages.info(request, str(error))
            return redirect("outside-scores", role.task.slug, test_set.slug)
    template = "manage/outside_metric.html"
    return render_page(request, role, template, test_set=test_set, form=form, measure=measure)
