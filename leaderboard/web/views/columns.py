"""Choosing the columns or languages of an uploaded test set or corpus."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from leaderboard.models import Corpus, Draft
from leaderboard.organizing import drafts
from leaderboard.organizing.bulk_drafts import table
from leaderboard.organizing.bulk_drafts.checking import RowToRead
from leaderboard.organizing.corpora import files
from leaderboard.rules.access import Role
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.forms.uploads import Chooser
from leaderboard.web.views.base import for_organizers, posted, render_page
from scoring.formats import Preview, Selection

Uploaded = TypeVar("Uploaded", Draft, Corpus, RowToRead)


@for_organizers
def of_draft(request: HttpRequest, role: Role, pk: int) -> HttpResponse:
    draft = get_object_or_404(role.task.drafts, pk=pk)
    return _choose(request, role, draft, drafts.preview, drafts.select)


@for_organizers
def of_bulk_draft(request: HttpRequest, role: Role, pk: int, row: str) -> HttpResponse:
    draft = get_object_or_404(role.task.bulk_drafts, pk=pk)
    rows = table.of(draft).rows
    if row not in rows:
        raise Http404
    return _choose(request, role, RowToRead(draft, rows[row]), RowToRead.preview, RowToRead.select)


@for_organizers
def of_corpus(request: HttpRequest, role: Role, pk: int) -> HttpResponse:
    corpus = get_object_or_404(role.task.corpora, pk=pk)
    return _choose(request, role, corpus, files.preview, files.select)


def _choose(
    request: HttpRequest,
    role: Role,
    subject: Uploaded,
    preview: Callable[[Uploaded, Selection], Preview | None],
    select: Callable[[Uploaded, Selection], None],
) -> HttpResponse:
    chooser = Chooser(request.GET, posted(request), partial(preview, subject))
    if selection := chooser.selection:
        with refusals(chooser.form):
            select(subject, selection)
            return redirect(subject)
    return render_page(request, role, "manage/columns.html", subject=subject, chooser=chooser)
