"""Downloads of a test set's text or of an output, for the pages and the API alike.

Each is written to a temporary file piece by piece, as its name can depend on all of its text. A
long one is sent from there as a stream, which needs no database. The web server limits the number
of streams, and with it that of these files.
"""

import hashlib
import shutil
import zipfile
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO
from wsgiref.util import FileWrapper

from django.http import Http404, HttpResponseBase, StreamingHttpResponse

from leaderboard.evaluation import in_blocks
from leaderboard.models import TestSet
from leaderboard.models.long_values import read_pieces
from leaderboard.rules.access import PhaseRole, Role
from leaderboard.web.downloads import attachment_headers, download
from scoring.formats import writing

MOST_BYTES_IN_MEMORY = 2_000_000
_PIECE_BYTES = 1 << 18

# It writes a file to the stream, and returns the suffix of the file's name.
WriteFile = Callable[[IO[bytes]], str]


def source_file(role: Role, test_set: TestSet, format: str) -> HttpResponseBase:
    """Return the test set's source in one of its formats, or in the first if none is named."""
    role.in_phase(test_set.phase).require_source()
    format = format or test_set.source_formats[0]
    if format not in test_set.source_formats:
        raise Http404
    stem = f"{role.task.slug}-{test_set.slug}-source"
    return _reply(stem, partial(_write_source, test_set, format))


def sample_file(role: PhaseRole, test_set: TestSet) -> HttpResponseBase:
    role.require_source()
    if not test_set.has_example:
        raise Http404
    return _reply(f"{role.task.slug}-{test_set.slug}-sample", partial(_write_sample, test_set))


def segments_file(stem: str, segments: Iterable[str]) -> HttpResponseBase:
    """Return a reference or an output. The segments are read more than once."""
    return _reply(stem, partial(writing.write_segments_to, segments=segments))


def csv_file(name: str, lines: Iterable[str]) -> HttpResponseBase:
    def write(stream: IO[bytes]) -> str:
        for line in lines:  # With `writelines`, a spooled file would stay in memory to the end.
            stream.write(line.encode())
        return ""

    return _reply(name, write, "text/csv; charset=utf-8")


def sources_archive(role: Role, phase_slug: str, format: str) -> HttpResponseBase:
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
    stem = "-".join(filter(None, [role.task.slug, phase_slug, "sources"]))
    return _zip(stem, {one.slug: partial(_write_source, one, format) for one in test_sets})


def samples_archive(role: PhaseRole) -> HttpResponseBase:
    """Return a zip of the phase's sample outputs, which can be submitted as it is."""
    role.require_source()
    with_sample = [one for one in role.phase.test_sets.all() if one.has_example]
    if not with_sample:
        raise Http404
    files: dict[str, WriteFile] = {one.slug: partial(_write_sample, one) for one in with_sample}
    return _zip(f"{role.task.slug}-samples", files)


def _write_source(test_set: TestSet, format: str, stream: IO[bytes]) -> str:
    offered = test_set.source_formats
    its_format = format if format in offered else offered[0]
    return writing.write_source_to(stream, in_blocks.handed_out(test_set), its_format)


def _write_sample(test_set: TestSet, stream: IO[bytes]) -> str:
    for piece in read_pieces(TestSet.objects.filter(pk=test_set.pk), "example"):
        stream.write(piece)
    return ".txt"


def _zip(stem: str, files: dict[str, WriteFile]) -> HttpResponseBase:
    """Return a zip of the files, whose keys are their names without a suffix."""

    def write(stream: IO[bytes]) -> str:
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, write_file in files.items():
                with SpooledTemporaryFile(MOST_BYTES_IN_MEMORY) as file:
                    path = name + write_file(file)
                    file.seek(0)
                    with archive.open(path, "w") as member:
                        shutil.copyfileobj(file, member)
        return ".zip"

    return _reply(stem, write, "application/zip")


def _reply(stem: str, write: WriteFile, content_type: str = "") -> HttpResponseBase:
    with ExitStack() as unless_sent:
        file = unless_sent.enter_context(SpooledTemporaryFile(MOST_BYTES_IN_MEMORY))
        name = stem + write(file)
        size = file.seek(0, 2)
        file.seek(0)
        if size <= MOST_BYTES_IN_MEMORY:
            return download(name, file.read(), content_type)
        # Django gives a reply its ETag only if that is in memory.
        digest = hashlib.file_digest(file, "sha256").hexdigest()
        file.seek(0)
        unless_sent.pop_all()  # The reply closes the file, which deletes it.
    headers = attachment_headers(name, content_type)
    headers |= {"Content-Length": str(size), "ETag": f'"{digest}"'}
    return StreamingHttpResponse(FileWrapper(file, _PIECE_BYTES), headers=headers)
