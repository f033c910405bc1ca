"""Choosing the columns of a held table of outputs."""

from functools import partial

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from leaderboard.models import HeldUpload, TestSet
from leaderboard.participating import submitting
from leaderboard.participating.uploading import columns, doubtful, holding
from leaderboard.rules import unclear_columns, uploads
from leaderboard.rules.access import Role
from leaderboard.web.forms.columns import OutputChooser
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.middleware import received_at
from leaderboard.web.presenters import held_pages, upload_pages
from leaderboard.web.views.base import for_accounts, posted, render_page
from scoring.errors import InputError
from scoring.formats import UnclearColumnsError

_TEMPLATE = "submissions/columns.html"


@for_accounts
def choose(request: HttpRequest, role: Role, pk: int, number: int) -> HttpResponse:
    """If the upload is gone or too late, lead to the page of its review, which says so."""
    held = holding.own(role).filter(pk=pk).first()
    if held is None:
        return redirect("review-upload", role.task.slug, pk)
    if held.test_set is None:
        return _of_one_among_several(request, role, held, number)
    if number != 1:
        raise Http404
    return _of_only_file(request, role, role.test_set(held.test_set.slug), held)


def _of_only_file(
    request: HttpRequest, role: Role, test_set: TestSet, held: HeldUpload
) -> HttpResponse:
    role, chosen = role.in_phase(test_set.phase), doubtful.selection_of(held)
    try:
        upload = doubtful.reopen(role, held, received_at(request))
    except InputError:
        return redirect(held)
    fault, is_in_doubt = "", False
    try:
        submitting.read(test_set, upload, chosen)
    except InputError as error:
        fault = unclear_columns.without_options(error)
        is_in_doubt = isinstance(error, UnclearColumnsError)
    preview = partial(columns.preview, uploads.kept(upload), test_set)
    chooser = OutputChooser(request.GET, posted(request), preview, chosen, is_in_doubt=is_in_doubt)
    if selection := chooser.selection:
        with refusals(chooser.form):
            submitting.read(test_set, upload, selection)
            columns.choose(held, {1: selection})
            return redirect(held)
    page = held_pages.columns_page(role, held, upload.name, fault)
    return render_page(request, role, _TEMPLATE, test_set=test_set, page=page, chooser=chooser)


def _of_one_among_several(
    request: HttpRequest, role: Role, held: HeldUpload, number: int
) -> HttpResponse:
    try:
        plan = holding.review(role, held, held.picks, received_at(request))
    except InputError:
        return redirect(held)
    by_number = {plan.number_of(one): one for one in reversed(plan.placements)}
    if number not in by_number:
        raise Http404
    placement = by_number.pop(number)
    others = {other: one.portion.file for other, one in by_number.items() if one.has_columns}
    portion = placement.portion
    preview = partial(columns.preview, portion.file, placement.test_set)
    chooser = OutputChooser(
        request.GET, posted(request), preview, portion.selection, is_in_doubt=bool(placement.doubt)
    )
    if others:
        chooser.offer_for_other_files()
    if selection := chooser.selection:
        selections = {number: selection}
        if chooser.preview and chooser.is_for_other_files:
            selections |= columns.carried_over(selection, chooser.preview, others)
        columns.choose(held, selections)
        return redirect(held)
    page = upload_pages.columns_page(plan, held, placement)
    return render_page(request, role, _TEMPLATE, page=page, chooser=chooser)
