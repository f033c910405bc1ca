"""The pages on whether a test set is big enough, how it was drawn, and if it was trained on."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_safe

from leaderboard.evaluation import power
from leaderboard.jobs import queue
from leaderboard.models import Job, OverlapCheck, TestSet
from leaderboard.organizing import public_parts
from leaderboard.organizing.corpora import overlap
from leaderboard.rules.access import Role
from leaderboard.web.downloads import download
from leaderboard.web.forms.testsets import GapForm
from leaderboard.web.forms.uploads import TrainingFileForm
from leaderboard.web.presenters import design_pages, split_notices
from leaderboard.web.views.base import (
    figure_download,
    for_organizers,
    posted,
    render_page,
    reporting,
)
from leaderboard.web.views.gone import unless_gone


@for_organizers
def overview(request: HttpRequest, role: Role, test_set: TestSet) -> HttpResponse:
    training_form = TrainingFileForm(posted(request, "overlap"), request.FILES or None)
    if training_form.is_valid():
        return redirect(overlap.start(test_set, training_form.cleaned_data["file"]))
    if posted(request, "power"):
        queue.request(Job.Kind.POWER, test_set.pk)
        return redirect(request.path)
    if posted(request, "split"):
        with reporting(
            request, "The public part is drawn again, and the rankings are being redone."
        ):
            public_parts.draw_again(role.user, test_set)
        return redirect(request.path)

    gap_form = GapForm(request.GET if "gap" in request.GET else None)
    wanted_gap = gap_form.cleaned_data["gap"] if gap_form.is_valid() else None
    page = design_pages.design(role, test_set, power.refresh(test_set), wanted_gap)
    if "figure" in request.GET:
        return figure_download(request, page.figures)
    return render_page(
        request,
        role,
        "manage/design.html",
        test_set=test_set,
        page=page,
        public_part=split_notices.section(test_set),
        gap_form=gap_form,
        training_form=training_form,
    )


@require_safe
@for_organizers
def drawn_lines(request: HttpRequest, role: Role, test_set: TestSet) -> HttpResponse:
    """Return the numbers of the corpus's lines that the test set was drawn from."""
    origin = test_set.drawn_from
    if origin is None:
        raise Http404
    return download("lines.txt", "".join(f"{line}\n" for line in origin.lines))


@for_organizers
@unless_gone(OverlapCheck)
def overlap_check(request: HttpRequest, role: Role, test_set: TestSet, pk: int) -> HttpResponse:
    # The job is read before the check, so if it ends between the reads its result shows.
    job = queue.find(Job.Kind.OVERLAP, pk)
    check = get_object_or_404(test_set.overlap_checks, pk=pk)
    if posted(request, "delete"):
        overlap.delete(check)
        messages.success(request, f"The overlap check of {check} is deleted.")
        return redirect("design", role.task.slug, test_set.slug)
    if posted(request, "retry"):
        if check.file:  # It is deleted once the search has a result.
            queue.request(Job.Kind.OVERLAP, pk)
        return redirect(check)
    page = design_pages.overlap(role, check, job, request.GET)
    return render_page(request, role, "manage/overlap.html", test_set=test_set, page=page)
