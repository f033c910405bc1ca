"""Uploading a corpus, drawing test sets from it, and the training data that is left."""

from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_safe

from leaderboard.jobs import queue
from leaderboard.models import Draw, Job
from leaderboard.organizing.corpora import drawing, files, training
from leaderboard.rules.access import Role
from leaderboard.web.forms.draws import PlanForm
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.forms.testsets import NewTestSetForm
from leaderboard.web.forms.uploads import FilesForm
from leaderboard.web.presenters import corpus_page, previews
from leaderboard.web.views.base import figure_download, for_organizers, posted, render_page


@for_organizers
def upload(request: HttpRequest, role: Role) -> HttpResponse:
    form = FilesForm(posted(request), request.FILES or None, corpus=True)
    if form.is_valid():
        with refusals(form):
            corpus = files.save(role.user, role.task, form.uploads, form.cleaned_data["choose"])
            return redirect(corpus)
    return render_page(
        request, role, "manage/form.html", form=form, title="Upload a corpus", button="Upload"
    )


@for_organizers
def detail(request: HttpRequest, role: Role, pk: int) -> HttpResponse:
    # Jobs are read before the corpus, so one that ends between the reads shows its result.
    survey_job = queue.find(Job.Kind.SURVEY, pk)
    training_job = queue.find(Job.Kind.TRAINING, pk)
    corpus = get_object_or_404(role.task.corpora, pk=pk)
    if posted(request, "delete"):
        files.delete(role.user, corpus)
        return redirect("manage", role.task.slug)
    if corpus.selection is None:
        return redirect("corpus-columns", role.task.slug, pk)
    if posted(request, "survey"):
        queue.request(Job.Kind.SURVEY, pk)
        return redirect(corpus)
    if posted(request, "training"):
        queue.request(Job.Kind.TRAINING, pk)
        return redirect(corpus)

    survey = files.survey_of(corpus)
    form = PlanForm(posted(request, "draw"), survey) if survey else None
    if form and form.is_valid():
        with refusals(form):
            return redirect(drawing.start_draw(corpus, form.plan))
    page = corpus_page.present(role, corpus, survey_job, training_job)
    return render_page(request, role, "manage/corpus.html", page=page, form=form)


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
    """Preview a draw, and make a test set of it."""
    job = queue.find(Job.Kind.DRAW, pk)  # It is read before its result, as for a corpus.
    draw = get_object_or_404(Draw, corpus__task=role.task, pk=pk)
    if draw.test_set:
        return redirect("manage-test-set", role.task.slug, draw.test_set.slug)
    if posted(request, "discard"):
        draw.delete()
        return redirect(draw.corpus)
    if posted(request, "redo"):
        drawing.redo(draw)
        return redirect(draw)

    form = NewTestSetForm(posted(request), role.task)
    if form.is_valid():
        with refusals(form):
            test_set = form.test_set()
            drawing.confirm(role.user, draw, test_set, form.metric_choice)
            return redirect("manage-test-set", role.task.slug, test_set.slug)
    page = previews.draw_page(role, draw, job, request.GET)
    if "figure" in request.GET:
        return figure_download(request, page.figures)
    return render_page(request, role, "manage/draw.html", page=page, form=form)
