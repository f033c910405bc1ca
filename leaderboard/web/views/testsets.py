"""The organizers' pages for one test set."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_safe

from leaderboard.evaluation import power
from leaderboard.jobs import queue
from leaderboard.models import Job, TestSet
from leaderboard.organizing import (
    baselines,
    outside_scores,
    testset_settings,
    testsets,
)
from leaderboard.organizing.corpora import overlap
from leaderboard.results import status
from leaderboard.results.activity import Activity
from leaderboard.rules import uploads
from leaderboard.rules.access import Role
from leaderboard.web.downloads import download
from leaderboard.web.forms import corrections as correction_forms
from leaderboard.web.forms.outside import OutsideScoresForm
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.forms.testsets import GapForm, TestSetForm
from leaderboard.web.forms.uploads import TrainingFileForm
from leaderboard.web.presenters import power_chart
from leaderboard.web.views.base import (
    figure_download,
    for_organizers,
    page,
    posted,
    reporting,
)
from leaderboard.web.views.corpora import report_context
from scoring.testsets import Overlap, Report


@for_organizers
def overview(request: HttpRequest, role: Role, test_set: TestSet) -> HttpResponse:
    if posted(request, "retry"):
        testsets.retry_failed(role.user, test_set)
        return redirect(request.path)
    if posted(request, "copy"):
        with reporting(request, "The copied source is entered as a baseline."):
            baselines.add_copy(role.user, test_set)
        return redirect(request.path)
    if posted(request, "consensus"):
        with reporting(request, "The consensus is being made. It replaces an earlier one."):
            baselines.request_consensus(role.user, test_set)
        return redirect(request.path)
    if posted(request, "delete"):
        with reporting(request, f"{test_set} is deleted."):
            testsets.delete(role.user, test_set)
        return redirect("manage", role.task.slug)
    consensus = queue.find(Job.Kind.CONSENSUS, test_set.pk)
    submissions = Paginator(role.submissions(test_set), 100).get_page(request.GET.get("page"))
    activity = Activity.of(test_set)
    return page(
        request,
        role,
        "manage/test_set.html",
        test_set=test_set,
        submissions=submissions,
        standings=status.standings(role, test_set, list(submissions)),
        activity=activity,
        failures=list(dict.fromkeys(job.error for job in testsets.failed_jobs(test_set))),
        consensus=consensus,
        live=activity.busy or bool(consensus and consensus.unfinished),
    )


@for_organizers
def change(request: HttpRequest, role: Role, test_set: TestSet) -> HttpResponse:
    form = TestSetForm(posted(request), test_set)
    if form.is_valid():
        with refusals(form):
            testset_settings.change(
                role.user, test_set, form.details, form.metric_choice, form.method
            )
            messages.success(request, "The settings are saved.")
            return redirect("manage-test-set", role.task.slug, test_set.slug)
    return page(request, role, "manage/test_set_settings.html", test_set=test_set, form=form)


@for_organizers
def correct(request: HttpRequest, role: Role, test_set: TestSet) -> HttpResponse:
    forms = correction_forms.all_for(posted(request), request.FILES, test_set)
    for form in forms:
        if form.is_valid():
            with refusals(form):
                version = form.apply(role.user)
                messages.success(request, f"Version {version.number} is saved.")
                for warning in version.warnings:
                    messages.warning(request, warning)
                return redirect("versions", role.task.slug, test_set.slug)
    segments = Paginator(test_set.version.segments.all(), 20).get_page(request.GET.get("page"))
    context = {"test_set": test_set, "forms": forms, "segments": segments}
    return page(request, role, "manage/corrections.html", **context)


@for_organizers
def upload_outside_scores(request: HttpRequest, role: Role, test_set: TestSet) -> HttpResponse:
    form = OutsideScoresForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals(form):
            file = uploads.in_memory(form.cleaned_data.pop("file"))
            version, warnings = outside_scores.upload(
                role.user, test_set, file, **form.cleaned_data
            )
            messages.success(request, f"Version {version.number} is saved.")
            for warning in warnings:
                messages.warning(request, warning)
            return redirect(test_set)
    measures = outside_scores.uploaded(test_set.version)
    return page(
        request, role, "manage/outside.html", test_set=test_set, form=form, measures=measures
    )


@for_organizers
def design(request: HttpRequest, role: Role, test_set: TestSet) -> HttpResponse:
    """Is it big enough, how was it drawn, and has it been seen in training?"""
    training = TrainingFileForm(posted(request, "overlap"), request.FILES or None)
    if training.is_valid():
        return redirect(overlap.start(test_set, training.cleaned_data["file"]))
    if posted(request, "power"):
        queue.request(Job.Kind.POWER, test_set.pk)
        return redirect(request.path)
    job = power.refresh(test_set)
    power_report = power.latest(test_set)
    estimate = power_report.estimate if power_report else None
    gap = GapForm(request.GET if "gap" in request.GET else None)
    report = test_set.origin.get("report")
    drawn = report_context(Report.from_dict(report)) if report else {}
    chart = power_chart.chart(estimate, power_report.label) if power_report and estimate else None
    if "figure" in request.GET:
        return figure_download(request, {"power": chart, **drawn.get("figures", {})})
    return page(
        request,
        role,
        "manage/design.html",
        test_set=test_set,
        job=job,
        live=bool(job and not job.failed),
        power_report=power_report,
        estimate=estimate,
        chart=chart,
        gap=gap,
        needed=estimate and gap.is_valid() and estimate.segments_for(gap.cleaned_data["gap"]),
        training=training,
        **drawn,
    )


@require_safe
@for_organizers
def drawn_lines(request: HttpRequest, role: Role, test_set: TestSet) -> HttpResponse:
    if not test_set.origin:
        raise Http404
    return download("lines.txt", "".join(f"{line}\n" for line in test_set.origin["lines"]))


@require_safe
@for_organizers
def overlap_check(request: HttpRequest, role: Role, test_set: TestSet, pk: int) -> HttpResponse:
    job = queue.find(Job.Kind.OVERLAP, pk)
    check = get_object_or_404(test_set.overlap_checks, pk=pk)
    found = Overlap.from_dict(check.result) if check.result else None
    matches = Paginator(found.matches if found else [], 50).get_page(request.GET.get("page"))
    segments = test_set.version.segments.filter(number__in=[match.segment for match in matches])
    sources = dict(segments.values_list("number", "source"))
    return page(
        request,
        role,
        "manage/overlap.html",
        test_set=test_set,
        check=check,
        job=job,
        live=bool(job and job.unfinished),
        found=found,
        matches=matches,
        rows=[(match, sources[match.segment]) for match in matches],
    )
