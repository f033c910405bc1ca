"""Uploading many test sets at once: their files, and the table that the organizer confirms."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from leaderboard.models import BulkDraft
from leaderboard.organizing.bulk_drafts import as_bundle, checking, confirming, editing, table
from leaderboard.organizing.bundles.faults import BundleError
from leaderboard.rules import uploads
from leaderboard.rules.access import Role
from leaderboard.web.forms import phase_choice
from leaderboard.web.forms.bulk_settings import CommonSettingsForm, ManyFilesForm, wants_baselines
from leaderboard.web.forms.bulk_table import SetupTableForm
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.presenters import bulk_draft_page
from leaderboard.web.views import bundles
from leaderboard.web.views.base import for_organizers, posted, render_page
from leaderboard.web.views.gone import unless_gone
from scoring.errors import InputError

_LOOK_AGAIN = (
    "Nothing is created yet, as the files have changed. "
    "Look again, and then choose “Create the test sets”."
)


@for_organizers
def upload(request: HttpRequest, role: Role) -> HttpResponse:
    form = ManyFilesForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals(form, "uploads"):
            uploaded = list(map(uploads.in_place, form.cleaned_data["uploads"]))
            return redirect(editing.start(role.task, uploaded))
    return render_page(request, role, "manage/new_bulk_draft.html", form=form)


@for_organizers
@unless_gone(BulkDraft)
def confirm(request: HttpRequest, role: Role, pk: int) -> HttpResponse:
    """Every button of the page saves all that was typed, and one of them also creates."""
    draft = get_object_or_404(role.task.bulk_drafts, pk=pk)
    if posted(request, "discard"):
        editing.discard(draft)
        messages.success(request, "The upload is discarded.")
        return redirect("manage", role.task.slug)
    if as_bundle.is_bundle(draft):
        return _confirm_bundle(request, role, draft)
    if request.method == "POST":
        shown = table.of(draft)
        edited = SetupTableForm(request.POST, request.FILES, shown)
        if next_page := _save(request, draft, shown, edited):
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


def _confirm_bundle(request: HttpRequest, role: Role, draft: BulkDraft) -> HttpResponse:
    """Show what an import of the files would do, and do it when asked."""
    if posted(request, "group"):
        try:
            as_bundle.drop_manifest(draft)
        except InputError as error:
            messages.error(request, str(error))
        return redirect(draft)
    template = "manage/bulk_draft_bundle.html"
    try:
        report = as_bundle.load(role.user, draft, dry_run=not posted(request, "import"))
    except BundleError as error:
        return render_page(request, role, template, draft=draft, refusal=error)
    if report.dry_run:
        return render_page(request, role, template, draft=draft, report=report)
    return bundles.after_import(request, report)


def _save(
    request: HttpRequest, draft: BulkDraft, shown: table.SetupTable, form: SetupTableForm
) -> HttpResponse | None:
    """Store the edits, and lead to the next page unless the test sets are to be created now."""
    edits, refused = form.read()
    try:
        editing.apply(draft, shown, edits)
    except InputError as error:
        draft.refresh_from_db(fields=["name"])  # If the draft is gone, `unless_gone` says so.
        refused.append(str(error))
    for refusal in refused:
        messages.error(request, refusal)
    if posted(request, "create") and not refused:
        if not edits.regroups:
            return None
        messages.warning(request, _LOOK_AGAIN)
    if request.POST.get("columns") in shown.rows:
        return redirect("bulk-draft-columns", draft.task.slug, draft.pk, request.POST["columns"])
    return redirect(draft)
