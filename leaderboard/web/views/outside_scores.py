"""The pages on which organizers upload outside scores, undo an upload, and correct a metric."""

from django.contrib import messages
from django.core.paginator import Page
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from leaderboard.models import HeldScores, Measure, ScoresUpload, TestSet
from leaderboard.organizing import outside_scores
from leaderboard.organizing.corrections import holding as held_corrections
from leaderboard.organizing.corrections.base import NoChangeError
from leaderboard.organizing.corrections.metrics import ScoresRemoval
from leaderboard.organizing.outside_scores import history, holding, measures, remarks, undoing
from leaderboard.organizing.outside_scores.answers import MetricAnswer, ScoreAnswers
from leaderboard.organizing.outside_scores.reading import SentScores
from leaderboard.rules import uploads
from leaderboard.rules.access import Role
from leaderboard.web.forms.outside import DirectScoresForm, OutsideMetricForm, ScoreFilesForm
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.presenters import long_lists
from leaderboard.web.views.base import for_organizers, number, posted, render_page, reporting

_UPLOADS_A_PAGE = 20


@for_organizers
def of_task(request: HttpRequest, role: Role) -> HttpResponse:
    if data := posted(request, "undo"):
        return _undo(request, role, number(data.get("upload")))
    form = ScoreFilesForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals(form):
            return redirect(_hold(role, form))
    return _page(request, role, form)


@for_organizers
def of_test_set(request: HttpRequest, role: Role, test_set: TestSet) -> HttpResponse:
    if data := posted(request, "undo"):
        return _undo(request, role, number(data.get("upload")))
    if data := posted(request, "remove"):
        with reporting(request):
            correction = ScoresRemoval(data.get("metric", ""))
            return redirect(held_corrections.hold(role.user, test_set, correction))
        return redirect(request.path)
    if "file" in request.FILES or "label" in request.POST:
        return _add_at_once(request, role, test_set, DirectScoresForm(request.POST, request.FILES))
    replaced = _measure(test_set, request.GET.get("replace", ""))
    form = ScoreFilesForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals(form):
            return redirect(_hold(role, form, test_set.slug, replaced))
    return _page(request, role, form, test_set, replaced)


def _page(
    request: HttpRequest,
    role: Role,
    form: DirectScoresForm | ScoreFilesForm,
    test_set: TestSet | None = None,
    replaced: Measure | None = None,
) -> HttpResponse:
    """Show the form, with the metrics and the uploads of the task or of one test set."""
    shown = [test_set] if test_set else role.test_sets.prefetch_related("versions")
    page: Page[ScoresUpload] = long_lists.named_page(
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
    role: Role, form: ScoreFilesForm, sent_from: str = "", replaced: Measure | None = None
) -> HeldScores:
    files = [uploads.in_memory(upload) for upload in form.cleaned_data["scores"]]
    sent = SentScores.read(files)
    answers = ScoreAnswers(
        sent_from=sent_from,
        metrics=sent.answers_for_one(MetricAnswer(replaced.label)) if replaced else {},
        replace=replaced is not None,
    )
    return holding.hold(role.user, role.task, files, answers)


def _add_at_once(
    request: HttpRequest, role: Role, test_set: TestSet, form: DirectScoresForm
) -> HttpResponse:
    if form.is_valid():
        options = dict(form.cleaned_data)
        with refusals(form):
            file = uploads.in_memory(options.pop("file"))
            try:
                _, warnings = outside_scores.upload(role.user, test_set, file, **options)
            except NoChangeError as error:
                messages.info(request, str(error))
            else:
                messages.success(request, remarks.saved([options["label"]]))
                for warning in warnings:
                    messages.warning(request, warning)
            return redirect(test_set)
    return _page(request, role, form, test_set)


def _undo(request: HttpRequest, role: Role, pk: int | None) -> HttpResponse:
    upload = role.task.scores_uploads.filter(pk=pk or 0).first()
    if upload is None:
        messages.info(request, undoing.UNDONE)
    else:
        with reporting(request, f"Upload no. {pk} is undone."):
            undoing.undo(role.user, upload)
    return redirect(request.path)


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
