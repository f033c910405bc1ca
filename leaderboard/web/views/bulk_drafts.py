"""Uploading many test sets at once: their files, and the table that the organizer confirms."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from leaderboard.models import BulkDraft
from leaderboard.organizing.bulk_drafts import checking, confirming, editing, table
from leaderboard.organizing.bundles.files import MANIFEST, is_manifest
from leaderboard.rules import uploads
from leaderboard.rules.access import Role
from leaderboard.web.forms import phase_choice
from leaderboard.web.forms.bulk_settings import CommonSettingsForm, ManyFilesForm, wants_baselines
from leaderboard.web.forms.bulk_table import SetupTableForm
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.presenters import bulk_draft_page
from leaderboard.web.views.base import for_organizers, posted, render_page
from scoring import formats
from scoring.errors import InputError

_IS_A_BUNDLE = (
    f"Those files have a {MANIFEST}, so they are a bundle, and nothing was saved yet. Import the "
    f"bundle here. To have the files grouped by their names instead, leave the {MANIFEST} out."
)


@for_organizers
def upload(request: HttpRequest, role: Role) -> HttpResponse:
    form = ManyFilesForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals(form, "uploads"):
            uploaded = list(map(uploads.in_place, form.cleaned_data["uploads"]))
            files = formats.unpack_all(uploaded, settings.LIMITS)
            if any(is_manifest(file.name) for file in files):
                messages.warning(request, _IS_A_BUNDLE)
                return redirect("bundle", role.task.slug)
            return redirect(editing.start(role.task, uploaded, files))
    return render_page(request, role, "manage/new_bulk_draft.html", form=form)


@for_organizers
def confirm(request: HttpRequest, role: Role, pk: int) -> HttpResponse:
    """Every button of the page saves all that was typed, and one of them also creates."""
    draft = get_object_or_404(role.task.bulk_drafts, pk=pk)
    if posted(request, "discard"):
        draft.delete()
        return redirect("manage", role.task.slug)
    if request.method == "POST" and (next_page := _save(request, draft)):
        return next_page
    review = checking.review(draft, with_baselines=wants_baselines(draft))
    form = CommonSettingsForm(posted(request, "create"), review)
    if form.is_valid():
        with refusals(form):
            made = confirming.confirm(role.user, review, form.common)
            messages.success(request, bulk_draft_page.created(made))
            return redirect("manage", role.task.slug)
    table_form = SetupTableForm(None, None, review.table)
    return render_page(
        request,
        role,
        "manage/bulk_draft.html",
        draft=draft,
        page=bulk_draft_page.present(review, table_form.rows.values()),
        table_form=table_form,
        form=form,
        consequence=phase_choice.consequence(role.phase_named("")),
    )


def _save(request: HttpRequest, draft: BulkDraft) -> HttpResponse | None:
    """Store the edits, and lead to the next page unless the test sets are to be created now."""
    shown = table.of(draft)
    edits, refused = SetupTableForm(request.POST, request.FILES, shown).read()
    try:
        editing.apply(draft, shown, edits)
    except InputError as error:
        refused.append(str(error))
    for refusal in refused:
        messages.error(request, refusal)
    if posted(request, "create") and not refused:
        if not edits.regroups:
            return None
        messages.warning(request, "Nothing is created yet, as the files have changed. Look again.")
    if request.POST.get("columns") in shown.rows:
        return redirect("bulk-draft-columns", draft.task.slug, draft.pk, request.POST["columns"])
    return redirect(draft)
