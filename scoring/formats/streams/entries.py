"""Walking through a zip or a tar archive. Nothing is written to disk, and no link is followed.

zipfile and tarfile are imported when a file needs them, so that the commands start sooner.
"""

import re
import stat
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, BinaryIO, cast

from scoring.errors import InputError
from scoring.formats.common.limits import Limits
from scoring.formats.streams.compression import decompressed, is_compressed, start_of
from scoring.formats.streams.files import base_name, part_of
from scoring.formats.streams.refusals import OFFICE_ENTRIES, damaged

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_TAR = rb"(?s).{257}ustar(?:\x00|  \x00)"
_WORKBOOK_ENTRY = "xl/workbook.xml"
_DIRECTORY_BYTES_FOR_A_FILE = 300
# A zip ends with a record and a comment of up to 64 KB. A Zip64 record may stand before them.
_ZIP_TAIL_BYTES = 66_000
_ZIP64_RECORD_BYTES = 76
_UTF8_NAME_FLAG = 0x800
_TAR_BLOCK_BYTES = 512
_MOST_TAR_HEADER_BYTES = 32_000
_MOST_TAR_PADDING_BYTES = 10**6


@dataclass(frozen=True)
class ArchiveEntry:
    """One item of an archive. It can be opened as long as the archive's own stream is open."""

    position: int
    path: str
    size: int
    is_folder: bool
    is_file: bool  # Links and devices are neither folders nor files.
    is_in_tar: bool  # The way to such an entry leads through all that come before it.
    open: Callable[[], BinaryIO]


def is_packed(start: bytes) -> bool:
    """Return whether these first bytes are those of an archive or of a compressed file."""
    return is_compressed(start) or start.startswith(ZIP) or bool(re.match(_TAR, start))


def entries_of(stream: BinaryIO, label: str, limits: Limits) -> Iterator[ArchiveEntry] | None:
    """Return the entries of a zip, or of a tar that may be compressed, or None for other files.

    An office file, such as a workbook, is one file although it is a zip.
    """
    if start_of(stream).startswith(ZIP):
        if directory_bytes(stream) > _DIRECTORY_BYTES_FOR_A_FILE * max(limits.files, 1000):
            raise limits.refusal("files", label)
        found = zip_entries(stream, label)
        is_office_file = any(
            entry.path == _WORKBOOK_ENTRY or entry.path in OFFICE_ENTRIES for entry in found
        )
        return None if is_office_file else iter(found)
    stream = decompressed(stream, label)
    return _tar_entries(stream, label) if re.match(_TAR, start_of(stream)) else None


def is_clutter(path: str) -> bool:
    """Return whether an entry is a folder, or a file that macOS or Windows adds by itself."""
    name = base_name(path)
    return (
        name.lower() in ("", ".ds_store", "thumbs.db", "desktop.ini", "icon\r")
        or name.startswith("._")
        or "__MACOSX" in path.replace("\\", "/").split("/")
    )


def directory_bytes(stream: BinaryIO) -> int:
    """Return the largest size that the records at the end of a zip give for its directory."""
    stream.seek(max(0, stream.seek(0, 2) - _ZIP_TAIL_BYTES))
    tail = stream.read()
    record = tail.rfind(b"PK\x05\x06")
    if record < 0:
        return 0
    size = int.from_bytes(tail[record + 12 : record + 16], "little")
    zip64_record = tail.rfind(b"PK\x06\x06")
    if zip64_record < 0:
        return size
    if size == 0xFFFFFFFF:  # This says that the size is in the Zip64 record.
        size = 0
    if zip64_record != record - _ZIP64_RECORD_BYTES:
        return size
    return max(size, int.from_bytes(tail[zip64_record + 40 : zip64_record + 48], "little"))


def zip_entries(stream: BinaryIO, label: str) -> list[ArchiveEntry]:
    """Return a zip's entries. All are loaded at once, so look at `directory_bytes` first."""
    import zipfile

    archive = zipfile.ZipFile(stream)
    found = []
    for position, entry in enumerate(archive.infolist()):
        path = _zip_path(entry)
        is_folder = path.endswith(("/", "\\"))
        is_link = stat.S_ISLNK(entry.external_attr >> 16)
        found.append(
            ArchiveEntry(
                position,
                path,
                entry.file_size,
                is_folder=is_folder,
                is_file=not is_folder and not is_link,
                is_in_tar=False,
                open=partial(open_entry, archive, entry, label),
            )
        )
    return found


def open_entry(archive: "ZipFile", entry: "ZipInfo", label: str) -> BinaryIO:
    """Return the stream of a file in a zip, unless it is packed in a way that is refused."""
    import zipfile

    is_encrypted = entry.flag_bits & 1
    if is_encrypted:
        raise InputError(f"{label} is locked with a password. Pack it without one.")
    # zipfile unpacks the other methods with no bound on memory.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{label} uses a rare zip method. Pack it with Deflate, or gzip.")
    return cast(BinaryIO, archive.open(entry))


def _zip_path(entry: "ZipInfo") -> str:
    """Return an entry's path. macOS and Info-ZIP write it in UTF-8 without saying so."""
    if not entry.flag_bits & _UTF8_NAME_FLAG:
        with suppress(UnicodeError):
            return entry.filename.encode("cp437").decode()
    return entry.filename


def _tar_entries(stream: BinaryIO, label: str) -> Iterator[ArchiveEntry]:
    import tarfile

    tape = _TarStream(stream, label)
    with tarfile.TarFile(fileobj=cast(BinaryIO, tape), encoding="utf-8", errors="replace") as tar:
        for position, entry in enumerate(tar):
            is_file = entry.isreg() and not entry.issparse()
            # A header may state a size other than that by which tarfile goes on to the next one.
            padding = tar.offset - entry.offset_data - entry.size
            if entry.size < 0 or padding >= _TAR_BLOCK_BYTES or (is_file and padding < 0):
                raise damaged(label)
            yield ArchiveEntry(
                position,
                entry.name.removeprefix("./"),
                entry.size,
                is_folder=entry.isdir(),
                is_file=is_file,
                is_in_tar=True,
                open=partial(part_of, stream, entry.offset_data, entry.size),
            )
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
            raise damaged(self._label)
        self._last_read = self._stream.read(size)
        return self._last_read

    def require_end(self) -> None:
        if self._last_read != bytes(_TAR_BLOCK_BYTES):
            raise damaged(self._label)
        self._stream.read(_MOST_TAR_PADDING_BYTES)  # A checksum is tested at the end of a stream.
