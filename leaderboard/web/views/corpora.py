"""Uploading a corpus, drawing test sets from it, and the training data that is left."""

from functools import partial
from typing import Any

from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_safe

from leaderboard.jobs import queue
from leaderboard.models import Draw, Job
from leaderboard.organizing.corpora import drawing, files, training
from leaderboard.rules.access import Role
from leaderboard.web.forms.draws import PlanForm
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.forms.testsets import TestSetForm
from leaderboard.web.forms.uploads import Chooser, FilesForm
from leaderboard.web.views.base import figure_download, for_organizers, page, posted
from scoring import testsets as sampling


@for_organizers
def upload(request: HttpRequest, role: Role) -> HttpResponse:
    form = FilesForm(posted(request), request.FILES or None, corpus=True)
    if form.is_valid():
        with refusals(form):
            choose = form.cleaned_data["choose"]
            return redirect(files.save(role.user, role.task, form.uploads, choose))
    context = {"title": "Upload a corpus", "button": "Upload"}
    return page(request, role, "manage/form.html", form=form, **context)


@for_organizers
def columns(request: HttpRequest, role: Role, pk: int) -> HttpResponse:
    corpus = get_object_or_404(role.task.corpora, pk=pk)
    chooser = Chooser(request.GET, posted(request), partial(files.preview, corpus))
    if selection := chooser.selection:
        with refusals(chooser.form):
            files.select(corpus, selection)
            return redirect(corpus)
    return page(request, role, "manage/columns.html", subject=corpus, chooser=chooser)


@for_organizers
def detail(request: HttpRequest, role: Role, pk: int) -> HttpResponse:
    # Jobs before their results: one that ends between the two reads then shows its result.
    survey, writing = queue.find(Job.Kind.SURVEY, pk), queue.find(Job.Kind.TRAINING, pk)
    corpus = get_object_or_404(role.task.corpora, pk=pk)
    if posted(request, "delete"):
        files.delete(role.user, corpus)
        return redirect("manage", role.task.slug)
    if corpus.selection is None:
        return redirect("corpus-columns", role.task.slug, pk)
    for action, kind in (("survey", Job.Kind.SURVEY), ("training", Job.Kind.TRAINING)):
        if posted(request, action):
            queue.request(kind, pk)
            return redirect(corpus)
    contents = files.survey_of(corpus)
    form = PlanForm(posted(request, "draw"), contents) if contents else None
    if form and form.is_valid():
        with refusals(form):
            return redirect(drawing.start_draw(corpus, form.plan))
    draws = corpus.draws.defer("sample").select_related("test_set")
    return page(
        request,
        role,
        "manage/corpus.html",
        corpus=corpus,
        form=form,
        survey=survey,
        draws=[(draw, sampling.Plan.from_dict(draw.plan).describe()) for draw in draws],
        writing=writing,
        training=training.current(corpus),
        live=any(job and job.unfinished for job in (survey, writing)),
    )


@require_safe
@for_organizers
def training_data(request: HttpRequest, role: Role, pk: int) -> HttpResponseBase:
    data = training.current(get_object_or_404(role.task.corpora, pk=pk))
    if data is None or not data.file.storage.exists(str(data.file.name)):
        raise Http404
    name = f"{role.task.slug}-training.zip"
    return FileResponse(data.file.open("rb"), as_attachment=True, filename=name)


@for_organizers
def draw(request: HttpRequest, role: Role, pk: int) -> HttpResponse:
    job = queue.find(Job.Kind.DRAW, pk)
    draw = get_object_or_404(Draw, corpus__task=role.task, pk=pk)
    if draw.test_set:
        return redirect("manage-test-set", role.task.slug, draw.test_set.slug)
    if posted(request, "discard"):
        draw.delete()
        return redirect(draw.corpus)
    if posted(request, "redo"):
        drawing.redo(draw)
        return redirect(draw)
    form = TestSetForm(posted(request))
    if form.is_valid():
        with refusals(form):
            test_set = form.test_set(role.task)
            drawing.confirm(role.user, draw, test_set, form.metric_choice)
            return redirect("manage-test-set", role.task.slug, test_set.slug)
    context: dict[str, Any] = {}
    if draw.sample:
        sample = sampling.Sample.from_dict(draw.sample)
        rows = Paginator(list(zip(sample.lines, *sample.sides, strict=True)), 10)
        context = report_context(sample.report) | {"rows": rows.get_page(request.GET.get("page"))}
    if "figure" in request.GET:
        return figure_download(request, context.get("figures", {}))
    return page(
        request,
        role,
        "manage/draw.html",
        draw=draw,
        description=sampling.Plan.from_dict(draw.plan).describe(),
        job=job,
        live=bool(job and job.unfinished and not draw.sample),
        outdated=drawing.is_outdated(draw),
        form=form,
        **context,
    )


def report_context(report: sampling.Report) -> dict[str, Any]:
    figures = {f"draw-{n}": one for n, one in enumerate(sampling.report_figures(report), 1)}
    return {"report": report, "figures": figures, "counts": sampling.report_counts(report)}
