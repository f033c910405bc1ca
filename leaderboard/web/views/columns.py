"""Choosing the columns or languages of an uploaded test set or corpus."""

from collections.abc import Callable
from functools import partial

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from leaderboard.models import BulkDraft, Corpus, Draft
from leaderboard.organizing import drafts
from leaderboard.organizing.bulk_drafts import editing, table
from leaderboard.organizing.bulk_drafts.checking import RowToRead
from leaderboard.organizing.corpora import files
from leaderboard.rules.access import Role
from leaderboard.web.forms.columns import Chooser
from leaderboard.web.presenters import corpus_page
from leaderboard.web.views.base import for_organizers, posted, render_page
from leaderboard.web.views.gone import unless_gone
from scoring.formats import Preview, Selection


@for_organizers
@unless_gone(Draft)
def of_draft(request: HttpRequest, role: Role, pk: int) -> HttpResponse:
    draft = get_object_or_404(role.task.drafts, pk=pk)
    chooser = _chooser(request, partial(drafts.preview, draft), drafts.selection_of(draft))
    if chooser.settle(partial(drafts.check, draft), partial(drafts.select, draft)):
        return redirect(draft)
    return render_page(request, role, "manage/draft_columns.html", subject=draft, chooser=chooser)


@for_organizers
@unless_gone(BulkDraft)
def of_bulk_draft(request: HttpRequest, role: Role, pk: int, row: str) -> HttpResponse:
    draft = get_object_or_404(role.task.bulk_drafts, pk=pk)
    rows = table.of(draft).rows
    if row not in rows:
        raise Http404
    subject = RowToRead(draft, rows[row])
    if posted(request, "leave-out"):
        editing.leave_out(draft, subject.row)
        messages.success(request, f"“{subject.row.title}” is left out.")
        return redirect(subject)
    chooser = _chooser(request, subject.preview, subject.row.selection)
    if chooser.settle(subject.check, subject.select):
        return redirect(subject)
    template = "manage/bulk_draft_columns.html"
    return render_page(request, role, template, subject=subject, chooser=chooser)


@for_organizers
@unless_gone(Corpus)
def of_corpus(request: HttpRequest, role: Role, pk: int) -> HttpResponse:
    corpus = get_object_or_404(role.task.corpora, pk=pk)
    if corpus.confirmed_draw_ids():
        messages.error(request, files.COLUMNS_MUST_STAY)
        return redirect(corpus)
    chooser = _chooser(request, partial(files.preview, corpus), files.selection_of(corpus))
    if chooser.settle(partial(files.check, corpus), partial(files.select, corpus)):
        return redirect(corpus)
    template, lost = "manage/corpus_columns.html", corpus_page.made_from(corpus)
    return render_page(request, role, template, subject=corpus, chooser=chooser, lost=lost)


def _chooser(
    request: HttpRequest, preview: Callable[[Selection], Preview | None], chosen: Selection | None
) -> Chooser:
    return Chooser(request.GET, posted(request), preview, chosen or Selection())
