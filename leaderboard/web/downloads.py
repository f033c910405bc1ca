"""Replies that are files, for the pages and the API alike."""

from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header

from leaderboard.evaluation import versions
from leaderboard.models import TestSet
from leaderboard.rules.access import Role
from scoring import formats


def download(name: str, data: bytes | memoryview | str, content_type: str = "") -> HttpResponse:
    """Return `data` as an attachment, so that a browser never runs what a user uploaded."""
    printable_name = "".join(filter(str.isprintable, name))
    disposition = content_disposition_header(as_attachment=True, filename=printable_name)
    return HttpResponse(
        data,
        content_type=content_type or "application/octet-stream",
        headers={"Content-Disposition": disposition or "attachment"},
    )


def source_file(role: Role, test_set: TestSet, format: str) -> HttpResponse:
    """Return the test set's source in one of its formats, or in the first if none is named."""
    role.in_phase(test_set.phase).require_source()
    format = format or test_set.source_formats[0]
    if format not in test_set.source_formats:
        raise Http404
    data, suffix = formats.write_source(versions.handed_out(test_set), format)
    return download(f"{role.task.slug}-{test_set.slug}-source{suffix}", data)
