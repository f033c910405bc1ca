"""Importing a bundle, and exporting a task as one."""

from collections.abc import Callable
from contextlib import suppress

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET

from leaderboard.organizing.bundles import importing
from leaderboard.organizing.bundles.faults import BundleError
from leaderboard.organizing.bundles.report import ImportReport
from leaderboard.rules import access
from leaderboard.rules.access import Role
from leaderboard.web import downloads
from leaderboard.web.forms.bundles import BundleForm, NewTaskBundleForm
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.views.base import for_organizers, posted, sign_in_first
from scoring.errors import InputError
from scoring.wording import counted


@sign_in_first
def new_task(request: HttpRequest) -> HttpResponse:
    user = access.require_creator(request.user)
    form = NewTaskBundleForm(posted(request), request.FILES or None)

    def load(dry_run: bool) -> ImportReport:
        slug = form.cleaned_data["slug"]
        return importing.as_new_task(user, form.bundle(), slug, dry_run=dry_run)

    is_import = form.is_valid() and not posted(request, "check")
    slug = form.cleaned_data["slug"] if is_import else ""
    response = _import_page(request, "bundles/new_task.html", form, load)
    if is_import and response.status_code == 200:
        # The address may be taken by this very import, if it was sent twice.
        with suppress(InputError):
            if task := importing.already_made(user, form.bundle(), slug):
                messages.info(request, f"“{task}” exists already, with all that the bundle has.")
                return redirect("manage", task.slug)
    return response


@for_organizers
def manage(request: HttpRequest, role: Role) -> HttpResponse:
    form = BundleForm(posted(request), request.FILES or None)

    def load(dry_run: bool) -> ImportReport:
        return importing.into(role.user, form.bundle(), role.task, dry_run=dry_run)

    return _import_page(request, "bundles/manage.html", form, load, role=role, task=role.task)


@require_GET
@for_organizers
def export(request: HttpRequest, role: Role) -> FileResponse:
    return downloads.task_export(role)


def _import_page(
    request: HttpRequest,
    template: str,
    form: BundleForm,
    load: Callable[[bool], ImportReport],
    **context: object,
) -> HttpResponse:
    """Import the form's bundle, or show what that would do, or show its faults."""
    only_check = bool(posted(request, "check"))
    if form.is_valid():
        with refusals(form):
            try:
                report = context["report"] = load(only_check)
            except BundleError as error:
                context["refusal"] = error
            else:
                if not only_check:
                    return after_import(request, report)
    if only_check and request.headers.get("HX-Request"):
        # htmx puts this into the page that is already there, which keeps the chosen file.
        return render(request, "bundles/outcome.html", {"form_errors": form.errors, **context})
    return render(request, template, {"form": form, **context})


def after_import(request: HttpRequest, report: ImportReport) -> HttpResponse:
    """Lead to the task, and say what was done. Warnings about text are kept with that text."""
    messages.success(request, " ".join([report.summary, *report.changes]))
    for warning in report.warnings:
        messages.warning(request, warning)
    if count := sum(len(test_set.warnings) for test_set in report.test_sets):
        advice = "The pages of the test sets and of their entries show them."
        messages.warning(request, f"The text has {counted(count, 'warning')}. {advice}")
    return redirect("manage", report.task)
