"""Uploading a corpus, drawing test sets from it, and the training data that is left."""

from django.contrib import messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_safe

from leaderboard.jobs import queue
from leaderboard.models import Corpus, Draw, Job, TestSet
from leaderboard.organizing.corpora import drawing, files, training
from leaderboard.rules.access import Role
from leaderboard.web.forms.draws import CorpusNameForm, PlanForm
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.forms.testsets import NewTestSetForm
from leaderboard.web.forms.uploads import FilesForm
from leaderboard.web.presenters import corpus_page, previews
from leaderboard.web.views.base import (
    figure_download,
    for_organizers,
    posted,
    render_page,
    reporting,
)
from leaderboard.web.views.gone import unless_gone


@for_organizers
def upload(request: HttpRequest, role: Role) -> HttpResponse:
    form = FilesForm(posted(request), request.FILES or None, corpus=True)
    if form.is_valid():
        with refusals(form):
            return redirect(files.save(role.user, role.task, form.uploads, **form.options))
    return render_page(
        request, role, "manage/form.html", form=form, title="Upload a corpus", button="Upload"
    )


@for_organizers
@unless_gone(Corpus)
def detail(request: HttpRequest, role: Role, pk: int) -> HttpResponse:
    # Jobs are read before the corpus, so one that ends between the reads shows its result.
    survey_job = queue.find(Job.Kind.SURVEY, pk)
    training_job = queue.find(Job.Kind.TRAINING, pk)
    corpus = get_object_or_404(role.task.corpora, pk=pk)
    if posted(request, "delete"):
        files.delete(role.user, corpus)
        messages.success(request, f"The corpus {corpus} is deleted.")
        return redirect("manage", role.task.slug)
    if corpus.selection is None:
        return redirect("corpus-columns", role.task.slug, pk)
    if _obey_button(request, role, corpus):
        return redirect(corpus)

    name_form = CorpusNameForm(posted(request, "rename"), initial={"name": corpus.name})
    if name_form.is_valid():
        with refusals(name_form):
            is_new = files.rename(role.user, corpus, name_form.cleaned_data["name"])
            said = "The corpus is renamed." if is_new else "The corpus has that name already."
            messages.success(request, said)
            return redirect(corpus)
    survey = files.survey_of(corpus)
    others = drawing.may_share_sources_with(corpus)
    form = PlanForm(posted(request, "draw"), survey, others) if survey else None
    if form and form.is_valid():
        with refusals(form):
            return redirect(drawing.start_draw(corpus, form.plan, form.sharing))
    page = corpus_page.present(role, corpus, survey_job, training_job)
    return render_page(
        request, role, "manage/corpus.html", page=page, form=form, name_form=name_form
    )


def _obey_button(request: HttpRequest, role: Role, corpus: Corpus) -> bool:
    """Do what a button without fields asks for, and return whether one was pressed."""
    if posted(request, "survey"):
        queue.request(Job.Kind.SURVEY, corpus.pk)
    elif posted(request, "training"):
        training.request(corpus)
    elif posted(request, "delete-training"):
        if training.delete(role.user, corpus):
            messages.success(request, "The training data is deleted.")
        else:
            messages.info(request, "There is no training data to delete.")
    else:
        return False
    return True


@require_safe
@for_organizers
@unless_gone(Corpus)
def training_data(request: HttpRequest, role: Role, pk: int) -> HttpResponseBase:
    corpus = get_object_or_404(role.task.corpora, pk=pk)
    data = training.stored(corpus)
    if data and training.why_outdated(data):
        messages.error(request, "Nothing was downloaded, as the training data is out of date.")
        return redirect(corpus)
    if data is None or not training.is_in_storage(data):
        raise Http404
    name = f"{role.task.slug}-training.zip"
    return FileResponse(data.file.open("rb"), as_attachment=True, filename=name)


@for_organizers
@unless_gone(Draw)
def draw(request: HttpRequest, role: Role, pk: int) -> HttpResponse:
    """Preview a draw, and make a test set of it."""
    job = queue.find(Job.Kind.DRAW, pk)  # It is read before its result, as for a corpus.
    draw = get_object_or_404(Draw, corpus__task=role.task, pk=pk)
    if draw.test_set:
        return _to_test_set(request, role, draw.test_set)
    if posted(request, "discard"):
        with reporting(request, "The draw is discarded."):
            drawing.discard(draw)
        return redirect(draw.corpus)
    if posted(request, "redo"):
        drawing.redo(draw)
        return redirect(draw)

    form = NewTestSetForm(posted(request), role.task)
    form.propose_languages(files.languages_of(draw.corpus))
    if form.is_valid():
        with refusals(form):
            test_set = form.test_set()
            drawing.confirm(role.user, draw, test_set, form.metric_choice)
            return redirect("manage-test-set", role.task.slug, test_set.slug)
    if form.errors and (made_meanwhile := TestSet.objects.filter(draw=pk).first()):
        return _to_test_set(request, role, made_meanwhile)
    page = previews.draw_page(role, draw, job, request.GET)
    if "figure" in request.GET:
        return figure_download(request, page.figures)
    return render_page(request, role, "manage/draw.html", page=page, form=form)


def _to_test_set(request: HttpRequest, role: Role, test_set: TestSet) -> HttpResponse:
    if request.method == "POST":
        messages.info(request, f"That draw is the test set “{test_set}” already. Nothing changed.")
    return redirect("manage-test-set", role.task.slug, test_set.slug)
