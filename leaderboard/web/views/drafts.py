"""Uploading a test set: the files, their columns where there is a choice, and a last look."""

from functools import partial
from itertools import islice

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from leaderboard.evaluation import new_versions
from leaderboard.organizing import drafts
from leaderboard.rules.access import Role
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.forms.testsets import TestSetForm
from leaderboard.web.forms.uploads import Chooser, FilesForm
from leaderboard.web.views.base import for_organizers, page, posted
from scoring.errors import InputError

PREVIEW_ROWS = 8


@for_organizers
def upload(request: HttpRequest, role: Role) -> HttpResponse:
    form = FilesForm(posted(request), request.FILES or None, corpus=False)
    if form.is_valid():
        with refusals(form):
            return redirect(drafts.save(role.task, form.uploads, form.cleaned_data["choose"]))
    context = {"title": "Upload a test set", "button": "Upload and preview"}
    return page(request, role, "manage/form.html", form=form, **context)


@for_organizers
def columns(request: HttpRequest, role: Role, pk: int) -> HttpResponse:
    draft = get_object_or_404(role.task.drafts, pk=pk)
    chooser = Chooser(request.GET, posted(request), partial(drafts.preview, draft))
    if selection := chooser.selection:
        with refusals(chooser.form):
            drafts.select(draft, selection)
            return redirect(draft)
    return page(request, role, "manage/columns.html", subject=draft, chooser=chooser)


@for_organizers
def confirm(request: HttpRequest, role: Role, pk: int) -> HttpResponse:
    draft = get_object_or_404(role.task.drafts, pk=pk)
    if posted(request, "discard"):
        draft.delete()
        return redirect("manage", role.task.slug)
    if draft.selection is None:
        return redirect("draft-columns", role.task.slug, pk)
    form = TestSetForm(posted(request))
    if form.is_valid():
        with refusals(form):
            test_set = form.test_set(role.task)
            drafts.confirm(role.user, draft, test_set, form.metric_choice)
            return redirect("manage-test-set", role.task.slug, test_set.slug)
    try:
        text = drafts.read(draft)
    except InputError as error:  # a limit was lowered since the upload
        messages.error(request, str(error))
        return redirect("draft-columns", role.task.slug, pk)
    rows = zip(range(1, text.size + 1), text.sources or [], *text.references, strict=True)
    return page(
        request,
        role,
        "manage/draft.html",
        draft=draft,
        text=text,
        documents=len(set(text.documents or ())),
        rows=list(islice(rows, PREVIEW_ROWS)),
        warnings=new_versions.warnings_about(text, ""),
        form=form,
    )
