"""Downloads of a test set's files, and of a submission's."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from leaderboard.evaluation import versions
from leaderboard.models import TestSet
from leaderboard.rules import entries
from leaderboard.rules.access import PhaseRole, Role
from leaderboard.web.downloads import download, samples_archive, source_file, sources_archive
from leaderboard.web.views.base import for_accounts, for_readers, in_asked_phase
from scoring import formats

_NO_TEXT = "This entry is only rated, and has no text."


@require_safe
@for_readers
def source(request: HttpRequest, role: PhaseRole, test_set: TestSet) -> HttpResponse:
    return source_file(role, test_set, request.GET.get("format", ""))


@require_safe
@for_readers
def sources(request: HttpRequest, role: Role) -> HttpResponse:
    return sources_archive(role, request.GET.get("phase", ""), request.GET.get("format", ""))


@require_safe
@for_readers
def samples(request: HttpRequest, role: Role) -> HttpResponse:
    return samples_archive(in_asked_phase(request, role))


@require_safe
@for_readers
def example(request: HttpRequest, role: PhaseRole, test_set: TestSet) -> HttpResponse:
    role.require_source()
    if not test_set.example:
        raise Http404
    return download(f"{role.task.slug}-{test_set.slug}-sample.txt", test_set.example)


@require_safe
@for_readers
def reference(
    request: HttpRequest, role: PhaseRole, test_set: TestSet, number: int
) -> HttpResponse:
    role.require_data()
    if not 1 <= number <= test_set.version.reference_count:
        raise Http404
    references = versions.whole(test_set.version).references
    data, suffix = formats.write_segments(references[number - 1])
    return download(f"{role.task.slug}-{test_set.slug}-reference-{number}{suffix}", data)


@require_safe
@for_accounts
def uploaded(request: HttpRequest, role: PhaseRole, test_set: TestSet, pk: int) -> HttpResponse:
    upload = role.submission(test_set, pk).upload
    if upload is None:
        raise Http404(_NO_TEXT)
    return download(upload.name, upload.content)


@require_safe
@for_readers
def output(request: HttpRequest, role: PhaseRole, test_set: TestSet, pk: int) -> HttpResponse:
    """Return the text alone. The uploaded file may name an anonymous team or hold references."""
    submission = role.submissions(test_set).filter(pk=pk).first()
    if submission is None:  # It is another team's, which is open only once the data is released.
        role.require_data()
        submission = get_object_or_404(entries.active(test_set), pk=pk)
    if not submission.has_output:
        raise Http404(_NO_TEXT)
    data, suffix = formats.write_segments(submission.output.segments)
    return download(f"{role.task.slug}-{test_set.slug}-output-{pk}{suffix}", data)
