"""Downloads of a test set's files, and of a submission's."""

from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from leaderboard.evaluation import in_blocks
from leaderboard.models import Output, TestSet
from leaderboard.models.long_values import StoredStrings
from leaderboard.rules import entries
from leaderboard.rules.access import PhaseRole, Role
from leaderboard.web import text_files
from leaderboard.web.downloads import download
from leaderboard.web.views.base import for_accounts, for_readers, in_asked_phase

_NO_TEXT = "This entry is only rated, and has no text."


@require_safe
@for_readers
def source(request: HttpRequest, role: PhaseRole, test_set: TestSet) -> HttpResponseBase:
    return text_files.source_file(role, test_set, request.GET.get("format", ""))


@require_safe
@for_readers
def sources(request: HttpRequest, role: Role) -> HttpResponseBase:
    return text_files.sources_archive(
        role, request.GET.get("phase", ""), request.GET.get("format", "")
    )


@require_safe
@for_readers
def samples(request: HttpRequest, role: Role) -> HttpResponseBase:
    return text_files.samples_archive(in_asked_phase(request, role))


@require_safe
@for_readers
def example(request: HttpRequest, role: PhaseRole, test_set: TestSet) -> HttpResponseBase:
    return text_files.sample_file(role, test_set)


@require_safe
@for_readers
def reference(
    request: HttpRequest, role: PhaseRole, test_set: TestSet, number: int
) -> HttpResponseBase:
    role.require_data()
    if not 1 <= number <= test_set.version.reference_count:
        raise Http404
    segments = in_blocks.references(test_set.version)[number - 1]
    stem = f"{role.task.slug}-{test_set.slug}-reference-{number}"
    return text_files.segments_file(stem, segments)


@require_safe
@for_accounts
def uploaded(request: HttpRequest, role: PhaseRole, test_set: TestSet, pk: int) -> HttpResponseBase:
    upload = role.submission(test_set, pk).upload
    if upload is None:
        raise Http404(_NO_TEXT)
    return download(upload.name, upload.content)


@require_safe
@for_readers
def output(request: HttpRequest, role: PhaseRole, test_set: TestSet, pk: int) -> HttpResponseBase:
    """Return the text alone. The uploaded file may name an anonymous team or hold references."""
    submission = role.submissions(test_set).filter(pk=pk).first()
    if submission is None:  # It is another team's, which is open only once the data is released.
        role.require_data()
        submission = get_object_or_404(entries.active(test_set), pk=pk)
    if not submission.has_output:
        raise Http404(_NO_TEXT)
    segments = StoredStrings(Output.objects.filter(submission=submission), "segments")
    return text_files.segments_file(f"{role.task.slug}-{test_set.slug}-output-{pk}", segments)
