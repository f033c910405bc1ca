"""Choosing the columns of a held table of outputs."""

from functools import partial

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from leaderboard.models import HeldUpload, TestSet
from leaderboard.participating import submitting
from leaderboard.participating.uploading import columns, doubtful, holding
from leaderboard.rules import uploads
from leaderboard.rules.access import Role
from leaderboard.web.forms.columns import OutputChooser
from leaderboard.web.middleware import received_at
from leaderboard.web.presenters import held_pages, upload_pages
from leaderboard.web.views.base import for_accounts, posted, render_page
from scoring.errors import InputError
from scoring.formats import Selection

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
    read = partial(submitting.read, test_set, upload)

    def select(selection: Selection) -> None:
        read(selection)
        columns.choose(held, {1: selection})

    preview = partial(columns.preview, uploads.kept(upload), test_set)
    chooser = OutputChooser(request.GET, posted(request), preview, chosen, test_set=test_set)
    if chooser.settle(read, select):
        return redirect(held)
    page = held_pages.columns_page(role, held, upload.name, is_read=not chooser.fault)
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
    chosen = columns.chosen_for(held)
    others = {
        other: one.portion.file
        for other, one in by_number.items()
        if one.has_columns and other not in chosen
    }
    portion = placement.portion
    preview = partial(columns.preview, portion.file, placement.test_set)
    chooser = OutputChooser(
        request.GET, posted(request), preview, portion.selection, test_set=placement.test_set
    )
    if request.method == "GET":
        chooser.fault = placement.doubt or placement.fault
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
