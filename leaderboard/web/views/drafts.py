"""Uploading a test set: its files, and a last look before it is made."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from leaderboard.models import Draft
from leaderboard.organizing import drafts
from leaderboard.rules import unclear_columns
from leaderboard.rules.access import Role
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.forms.testsets import NewTestSetForm
from leaderboard.web.forms.uploads import FilesForm
from leaderboard.web.presenters import previews
from leaderboard.web.views.base import for_organizers, posted, render_page
from leaderboard.web.views.gone import unless_gone
from scoring import formats
from scoring.errors import InputError


@for_organizers
def upload(request: HttpRequest, role: Role) -> HttpResponse:
    form = FilesForm(posted(request), request.FILES or None, corpus=False)
    if form.is_valid():
        with refusals(form):
            return redirect(drafts.save(role.task, form.uploads, **form.options))
    return render_page(
        request,
        role,
        "manage/form.html",
        form=form,
        title="Upload a test set",
        button="Upload and preview",
    )


@for_organizers
@unless_gone(Draft)
def confirm(request: HttpRequest, role: Role, pk: int) -> HttpResponse:
    draft = get_object_or_404(role.task.drafts, pk=pk)
    if posted(request, "discard"):
        drafts.discard(draft)
        messages.success(request, "The upload is discarded.")
        return redirect("manage", role.task.slug)
    if draft.selection is None:
        return redirect("draft-columns", role.task.slug, pk)
    try:
        text = drafts.read(draft)
    except InputError as error:  # A limit was lowered since the upload.
        draft.refresh_from_db()  # Or the draft is gone, which `unless_gone` then says.
        messages.error(request, unclear_columns.without_options(error))
        return redirect("draft-columns", role.task.slug, pk)
    form = NewTestSetForm(posted(request), role.task, len(formats.blank_segments(text)))
    form.propose_languages(text.meta)
    if form.is_valid():
        with refusals(form):
            test_set = form.test_set()
            drafts.confirm(
                role.user, draft, test_set, form.metric_choice, drop_blank=form.drops_blank
            )
            return redirect("manage-test-set", role.task.slug, test_set.slug)
    page = previews.draft_page(draft, text)
    return render_page(request, role, "manage/draft.html", page=page, form=form)
