"""Walking through a zip or a tar archive. Nothing is written to disk, and no link is followed."""

import re
import stat
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import BinaryIO, cast

from scoring.formats.common.limits import Limits
from scoring.formats.streams import archives

_DIRECTORY_BYTES_FOR_A_FILE = 300
_MOST_TAR_HEADER_BYTES = 32_000
_MOST_TAR_PADDING_BYTES = 10**6
_UTF8_NAME_FLAG = 0x800


@dataclass(frozen=True)
class ArchiveEntry:
    """One item of an archive. It can be read only until the walk goes on to the next."""

    path: str
    size: int
    is_folder: bool
    is_file: bool  # Links and devices are neither folders nor files.
    read: Callable[[], bytes]


def entries_of(raw: BinaryIO, label: str, limits: Limits) -> Iterator[ArchiveEntry] | None:
    """Return the entries of a zip, a tar or a gzipped tar, or None if the file is none of them."""
    start = _start_of(raw)
    if start.startswith(archives.ZIP):
        if archives.directory_bytes(raw) > _DIRECTORY_BYTES_FOR_A_FILE * max(limits.files, 1000):
            raise limits.refusal("files", label)
        archive = zipfile.ZipFile(raw)
        is_office_file = not archives.OFFICE_ENTRIES.keys().isdisjoint(archive.namelist())
        return None if is_office_file else _zip_entries(archive, label)
    if start.startswith(archives.GZIP):
        raw = cast(BinaryIO, archives.Gunzip(raw, label))
        start = _start_of(raw)
    return _tar_entries(raw, label) if re.match(archives.TAR, start) else None


def _start_of(stream: BinaryIO) -> bytes:
    start = stream.read(tarfile.BLOCKSIZE)
    stream.seek(0)
    return start


def _zip_entries(archive: zipfile.ZipFile, label: str) -> Iterator[ArchiveEntry]:
    def read(entry: zipfile.ZipInfo) -> bytes:
        with archives.open_entry(archive, entry, label) as stream:
            # Without a size, zipfile would unpack all there is, whatever the entry claims to hold.
            return stream.read(entry.file_size + 1)

    for entry in archive.infolist():
        path = _zip_path(entry)
        is_folder = path.endswith(("/", "\\"))
        is_link = stat.S_ISLNK(entry.external_attr >> 16)
        is_file = not is_folder and not is_link
        yield ArchiveEntry(path, entry.file_size, is_folder, is_file, partial(read, entry))


def _zip_path(entry: zipfile.ZipInfo) -> str:
    """Return an entry's path. macOS and Info-ZIP write it in UTF-8 without saying so."""
    if not entry.flag_bits & _UTF8_NAME_FLAG:
        with suppress(UnicodeError):
            return entry.filename.encode("cp437").decode()
    return entry.filename


def _tar_entries(stream: BinaryIO, label: str) -> Iterator[ArchiveEntry]:
    tape = _TarStream(stream, label)

    def read(entry: tarfile.TarInfo) -> bytes:
        stream.seek(entry.offset_data)
        data = stream.read(entry.size)
        if len(data) < entry.size:
            raise archives.damaged(label)
        return data

    with tarfile.TarFile(fileobj=cast(BinaryIO, tape), encoding="utf-8", errors="replace") as tar:
        for entry in tar:
            if entry.size < 0:
                raise archives.damaged(label)
            is_file = entry.isreg() and not entry.issparse()
            yield ArchiveEntry(entry.name, entry.size, entry.isdir(), is_file, partial(read, entry))
            tape.allow_header()
    tape.require_end()


class _TarStream:
    """The stream from which tarfile reads headers.

    Left alone, tarfile loads a header of any length, and takes a damaged one for the archive's end.
    """

    def __init__(self, stream: BinaryIO, label: str) -> None:
        self._stream = stream
        self._label = label
        self._last_read = b""
        self.seek = stream.seek
        self.tell = stream.tell
        self.allow_header()

    def allow_header(self) -> None:
        self._allowance = _MOST_TAR_HEADER_BYTES

    def read(self, size: int) -> bytes:
        self._allowance -= size
        if size < 0 or self._allowance < 0:
            raise archives.damaged(self._label)
        self._last_read = self._stream.read(size)
        return self._last_read

    def require_end(self) -> None:
        if self._last_read != bytes(tarfile.BLOCKSIZE):
            raise archives.damaged(self._label)
        self._stream.read(_MOST_TAR_PADDING_BYTES)  # Gzip checks its sum on reaching its end.
