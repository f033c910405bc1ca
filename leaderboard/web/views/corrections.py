"""The pages that correct a test set, and so make a new version of it."""

from collections.abc import Sequence

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from leaderboard.models import HeldCorrection, TestSet, Version
from leaderboard.organizing.corrections import holding, preview, reasons
from leaderboard.organizing.corrections.applying import OvertakenError
from leaderboard.organizing.corrections.base import NoChangeError
from leaderboard.rules.access import Role
from leaderboard.web.forms import corrections as correction_forms
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.presenters import corrections_page
from leaderboard.web.views.base import for_organizers, posted, render_page, reporting
from scoring.errors import InputError


@for_organizers
def correct(request: HttpRequest, role: Role, test_set: TestSet) -> HttpResponse:
    forms = correction_forms.all_for(posted(request), request.FILES, test_set)
    for form in forms:
        if form.is_valid():
            with refusals(form):
                if form.needs_preview:
                    return redirect(holding.hold(role.user, test_set, form.correction()))
                report = preview.apply_and_report(role.user, test_set, form.correction())
                warnings = [*report.grave_warnings, *report.warnings]
                _report_new_version(request, report.version, warnings)
                return redirect("versions", role.task.slug, test_set.slug)
    return render_page(
        request,
        role,
        "manage/corrections.html",
        test_set=test_set,
        page=corrections_page.present(test_set.version, forms, request.GET),
        waiting=holding.waiting(role.user, test_set).first(),
    )


@for_organizers
def review(request: HttpRequest, role: Role, test_set: TestSet, pk: int) -> HttpResponse:
    """Show the preview of a held correction, and apply it, discard it or preview it again."""
    try:
        held = holding.find(role.user, test_set, pk)
        return _act_on(request, held) or _preview(request, role, held)
    except OvertakenError:
        return _preview_page(request, role, held)
    except NoChangeError as error:
        messages.info(request, str(error))
    except InputError as error:
        messages.error(request, str(error))
    return redirect("corrections", role.task.slug, test_set.slug)


def _act_on(request: HttpRequest, held: HeldCorrection) -> HttpResponse | None:
    slugs = held.test_set.task.slug, held.test_set.slug
    if posted(request, "apply"):
        report = holding.confirm(held)
        _report_new_version(request, report.version, report.warnings)
        return redirect("versions", *slugs)
    if posted(request, "discard"):
        holding.discard(held)
        messages.success(request, "The correction is discarded. Nothing was changed.")
        return redirect("corrections", *slugs)
    if posted(request, "renew"):
        with reporting(request):
            held = holding.renew(held)
        return redirect(held)
    return None


def _preview(request: HttpRequest, role: Role, held: HeldCorrection) -> HttpResponse:
    report = holding.report(held)
    segments = corrections_page.changed_segments(report.difference, request.GET)
    return _preview_page(request, role, held, report=report, segments=segments)


def _preview_page(
    request: HttpRequest, role: Role, held: HeldCorrection, **shown: object
) -> HttpResponse:
    """Render the page. With nothing to show, it says that another version has come."""
    template = "manage/correction.html"
    return render_page(request, role, template, test_set=held.test_set, held=held, **shown)


@for_organizers
def change_reason(request: HttpRequest, role: Role, test_set: TestSet, number: int) -> HttpResponse:
    version = get_object_or_404(test_set.versions.exclude(number=1), number=number)
    form = correction_forms.ReasonForm(posted(request), initial={"reason": version.reason})
    if form.is_valid():
        with refusals(form):
            if reasons.change(role.user, version, form.cleaned_data["reason"]):
                messages.success(request, f"The reason of version {number} is saved.")
            else:
                messages.info(request, f"Version {number} already has that reason.")
            return redirect("versions", role.task.slug, test_set.slug)
    return render_page(
        request,
        role,
        "manage/version_reason.html",
        test_set=test_set,
        version=version,
        what=reasons.what_was_done(version),
        form=form,
    )


def _report_new_version(request: HttpRequest, version: Version, warnings: Sequence[str]) -> None:
    messages.success(request, f"Version {version.number} is saved.")
    for warning in warnings:
        messages.warning(request, warning)
