"""Taking gzip and zip off a file, and naming the binary files that people send by mistake."""

import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from types import SimpleNamespace
from typing import TYPE_CHECKING, BinaryIO, cast

from scoring.errors import InputError
from scoring.formats.common.messages import listed
from scoring.formats.streams.files import base_name

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

_LAYERS = 3
_INNER_ZIP_BYTES = 64 * 10**6
_ZIP_ENTRIES = 10_000
_GZIP_SLACK_BYTES = 10**6
_GZIP = b"\x1f\x8b"
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")

_SAVE_AS_TEXT = "Save it as plain text in UTF-8."
_REPACK = "Send the file itself, or pack it with gzip or zip."
_SIGNATURES = [
    (rb"%PDF-\d", f"a PDF file, not text. {_SAVE_AS_TEXT}"),
    (rb"\xd0\xcf\x11\xe0", f"a Word or Excel file, not text. {_SAVE_AS_TEXT}"),
    (rb"\{\\rtf\d", f"a Word or TextEdit file (RTF), not plain text. {_SAVE_AS_TEXT}"),
    (rb"\x89PNG|\xff\xd8\xff", "an image, not text."),
    (rb"PAR1\x15", "a Parquet file. Export it as JSON Lines or CSV."),
    (rb"\x00\x05\x16\x07", "what macOS keeps beside a file. Send the one without ._ in its name."),
    (rb"version https://git-lfs", "a Git LFS pointer. Fetch the real file with `git lfs pull`."),
    (rb"BZh\d1AY&SY", f"packed with bzip2. {_REPACK}"),
    (rb"\xfd7zXZ", f"packed with xz. {_REPACK}"),
    (rb"\x28\xb5\x2f\xfd", f"packed with Zstandard. {_REPACK}"),
    (rb"7z\xbc\xaf", f"a 7-Zip archive. {_REPACK}"),
    (rb"Rar!\x1a", f"a RAR archive. {_REPACK}"),
    (rb"(?s).{257}ustar(?:\x00|  \x00)", f"a tar archive. {_REPACK}"),
]
_OFFICE_ENTRIES = {
    "word/document.xml": f"a Word file, not text. {_SAVE_AS_TEXT}",
    "xl/workbook.xml": "an Excel file, not text. Save it as CSV or plain text in UTF-8.",
    "ppt/presentation.xml": f"a PowerPoint file, not text. {_SAVE_AS_TEXT}",
    "META-INF/manifest.xml": f"an OpenDocument (LibreOffice) file, not text. {_SAVE_AS_TEXT}",
    "Index/Document.iwa": f"a Pages or Numbers file, not text. {_SAVE_AS_TEXT}",
}


@contextmanager
def unpacked(raw: BinaryIO, name: str, label: str) -> Iterator[tuple[BinaryIO, str, bool]]:
    """The innermost stream, its own name, and whether it was packed."""
    with ExitStack() as stack:
        stream, name = raw, base_name(name)
        for layer in range(_LAYERS + 1):
            start = read(stream, 512, label)
            stream.seek(0)
            if not start.startswith((_GZIP, *_ZIP)):
                _refuse_binary(start, label)
                yield stream, re.sub(r"(?i)(\.gz|\.gzip|\.zip)+$", "", name), layer > 0
                return
            if start.startswith(_GZIP):
                stream = cast(BinaryIO, stack.enter_context(closing(_Gunzip(stream, label))))
            else:
                stream, name = _open_zip(_in_memory(stream, label) if layer else stream, label)
                stack.enter_context(stream)
    raise InputError(f"{label} is packed more than {_LAYERS} times over. {_REPACK}")


class _Gunzip:
    """Refuses input that yields next to nothing, such as empty members, which no limit counts."""

    def __init__(self, packed: BinaryIO, label: str) -> None:
        import gzip

        self._packed, self._label, self._allowance = packed, label, _GZIP_SLACK_BYTES
        metered = cast(BinaryIO, SimpleNamespace(read=self._take, seek=packed.seek))
        self._file = gzip.GzipFile(fileobj=metered, mode="rb")
        self.seek, self.close = self._file.seek, self._file.close

    def read(self, size: int) -> bytes:
        # A file that was appended to line by line has a header for each line.
        self._allowance += 8 * size
        return self._file.read(size)

    def _take(self, size: int) -> bytes:
        data = self._packed.read(size)
        self._allowance -= len(data)
        if self._allowance < 0:
            raise _damaged(self._label)
        return data


def read(stream: BinaryIO, size: int, label: str) -> bytes:
    try:
        return stream.read(size)
    except Exception as error:
        # Each unpacker has errors of its own. Those of the disk carry a number, and pass.
        if isinstance(error, InputError | MemoryError) or getattr(error, "errno", None):
            raise
        raise _damaged(label) from error


def _damaged(label: str) -> InputError:
    return InputError(f"{label}: the archive is damaged or cut short. Pack and send it again.")


def _refuse_binary(start: bytes, label: str) -> None:
    for signature, what in _SIGNATURES:
        if re.match(signature, start):
            raise InputError(f"{label} is {what}")


def _in_memory(stream: BinaryIO, label: str) -> BinaryIO:
    """A zip is read from its end, and each step back in a packed stream unpacks it anew."""
    import io

    data = read(stream, _INNER_ZIP_BYTES + 1, label)
    if len(data) > _INNER_ZIP_BYTES:
        raise InputError(f"{label} holds a large zip inside another archive. Pack it only once.")
    return io.BytesIO(data)


def _open_zip(stream: BinaryIO, label: str) -> tuple[BinaryIO, str]:
    import zipfile

    _refuse_long_directory(stream, label)
    try:
        archive = zipfile.ZipFile(stream)
        entry = _only_entry(archive, label)
        if entry.flag_bits & 1:
            raise InputError(f"{label} is locked with a password. Pack it without one.")
        # zipfile unpacks the other methods with no bound on memory.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(f"{label} uses a rare zip method. Pack it with Deflate, or gzip.")
        return cast(BinaryIO, archive.open(entry)), base_name(entry.filename)
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, RuntimeError, ValueError, OverflowError, OSError) as e:
        raise _damaged(label) from e


def _refuse_long_directory(stream: BinaryIO, label: str) -> None:
    """zipfile loads the whole directory at once, so read its size from the end record first."""
    stream.seek(max(0, stream.seek(0, 2) - 66_000))
    tail = stream.read()
    ends = [(tail.rfind(b"PK\x05\x06"), 12, 4), (tail.rfind(b"PK\x06\x06"), 40, 8)]
    for end, offset, width in ends:
        size = int.from_bytes(tail[end + offset : end + offset + width], "little")
        is_marker = size == 0xFFFFFFFF and ends[1][0] >= 0
        is_record = width == 4 or end == ends[0][0] - 76
        if end >= 0 and is_record and not is_marker and size > 100 * _ZIP_ENTRIES:
            raise InputError(f"{label} holds thousands of files, or is damaged. Pack only one.")


def _only_entry(archive: "ZipFile", label: str) -> "ZipInfo":
    for name in archive.namelist():
        if name in _OFFICE_ENTRIES:
            raise InputError(f"{label} is {_OFFICE_ENTRIES[name]}")
    entries = [entry for entry in archive.infolist() if not _is_clutter(entry.filename)]
    if not entries:
        raise InputError(f"{label} is an empty archive.")
    if len(entries) > 1:
        names = listed([entry.filename for entry in entries])
        raise InputError(f"{label} holds {len(entries)} files ({names}). Pack only one.")
    return entries[0]


def _is_clutter(path: str) -> bool:
    name = base_name(path)
    return (
        name.lower() in ("", ".ds_store", "thumbs.db", "desktop.ini", "icon\r")
        or name.startswith("._")
        or "__MACOSX" in path.replace("\\", "/").split("/")
    )
