"""Entries that are only rated: adding one, marking a baseline as one, and giving one a text."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from leaderboard.models import TestSet
from leaderboard.organizing import rated_entries
from leaderboard.rules.access import PhaseRole
from leaderboard.web.forms.rated_entries import RatedEntryForm, RatedTextForm
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.views.base import for_organizers, posted, render_page, reporting


@for_organizers
def new(request: HttpRequest, role: PhaseRole, test_set: TestSet) -> HttpResponse:
    form = RatedEntryForm(posted(request), request.FILES or None, test_set)
    if form.is_valid():
        name, description = form.cleaned_data["name"], form.cleaned_data["description"]
        with refusals(form):
            entry = rated_entries.add(role.user, test_set, name, form.output(), description)
            messages.success(request, f"“{entry}” is added.")
            return redirect(entry)
    return render_page(request, role, "manage/rated_entry.html", test_set=test_set, form=form)


@for_organizers
def set_text(request: HttpRequest, role: PhaseRole, test_set: TestSet, pk: int) -> HttpResponse:
    entry = role.submission(test_set, pk)
    if reason := rated_entries.why_output_is_fixed(entry):
        messages.error(request, reason)
        return redirect(entry)
    form = RatedTextForm(posted(request), request.FILES or None, test_set)
    if form.is_valid():
        with refusals(form):
            messages.success(request, rated_entries.set_output(role.user, entry, form.output()))
            return redirect(entry)
    return render_page(
        request, role, "manage/rated_text.html", test_set=test_set, entry=entry, form=form
    )


@require_POST
@for_organizers
def mark(request: HttpRequest, role: PhaseRole, test_set: TestSet, pk: int) -> HttpResponse:
    entry = role.submission(test_set, pk)
    change = rated_entries.unmark if posted(request, "undo") else rated_entries.mark
    with reporting(request):
        messages.success(request, change(role.user, entry))
    return redirect(entry)
