"""Replies that are files, for the pages and the API alike."""

import io
import zipfile
from collections.abc import Iterable

from django.http import FileResponse, Http404, HttpResponse
from django.utils.http import content_disposition_header

from leaderboard.evaluation import versions
from leaderboard.models import TestSet
from leaderboard.organizing.bundles.export import writer
from leaderboard.rules.access import PhaseRole, Role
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


def sources_archive(role: Role, phase_slug: str, format: str) -> HttpResponse:
    """Return a zip of the sources that the visitor may get, of one phase or else of all.

    Each is named after its test set, so outputs of the same names find their way back. One that is
    not offered in `format` comes in its first.
    """
    meant = role.phase_named(phase_slug)
    phases = [meant] if phase_slug else role.task.phases.all()
    allowed = [phase for phase in phases if not role.in_phase(phase).why_no_source]
    test_sets = role.task.test_sets.filter(phase__in=allowed).prefetch_related("versions")
    if not test_sets:
        role.in_phase(meant).require_source()
        raise Http404
    name = "-".join(filter(None, [role.task.slug, phase_slug, "sources.zip"]))
    return _zip(name, (_named_source(test_set, format) for test_set in test_sets))


def samples_archive(role: PhaseRole) -> HttpResponse:
    """Return a zip of the phase's sample outputs, which can be submitted as it is."""
    role.require_source()
    samples = role.phase.test_sets.exclude(example="").values_list("slug", "example")
    if not samples:
        raise Http404
    files = ((f"{slug}.txt", text.encode()) for slug, text in samples)
    return _zip(f"{role.task.slug}-samples.zip", files)


def _named_source(test_set: TestSet, format: str) -> tuple[str, bytes]:
    offered = test_set.source_formats
    its_format = format if format in offered else offered[0]
    data, suffix = formats.write_source(versions.handed_out(test_set), its_format)
    return test_set.slug + suffix, data


def _zip(name: str, files: Iterable[tuple[str, bytes]]) -> HttpResponse:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path, data in files:
            archive.writestr(path, data)
    return download(name, buffer.getvalue(), "application/zip")


def task_export(role: Role) -> FileResponse:
    """Return the task as a bundle. The reply closes its temporary file, which deletes it."""
    name = f"{role.task.slug}-export.zip"
    return FileResponse(writer.write(role), as_attachment=True, filename=name)
