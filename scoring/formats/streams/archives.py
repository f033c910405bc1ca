"""Taking gzip and zip off a file, and naming the binary files that people send by mistake."""

import io
import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from types import SimpleNamespace
from typing import TYPE_CHECKING, BinaryIO, cast

from scoring.errors import InputError, StorageError
from scoring.formats.common.messages import listed
from scoring.formats.streams.files import base_name

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

_MOST_LAYERS = 3
_MOST_INNER_ZIP_BYTES = 64 * 10**6
MOST_DIRECTORY_BYTES = 10**6  # This is room for about 10,000 files.
_GZIP_SLACK_BYTES = 10**6
GZIP = b"\x1f\x8b"
ZIP = (b"PK\x03\x04", b"PK\x05\x06")
TAR = rb"(?s).{257}ustar(?:\x00|  \x00)"
# A zip ends with a record and a comment of up to 64 KB. A Zip64 record may stand before them.
_ZIP_TAIL_BYTES = 66_000
_ZIP64_RECORD_BYTES = 76

_SAVE_AS_TEXT = "Save it as plain text in UTF-8."
_REPACK = "Send the file itself, or pack it with gzip or zip."
_SIGNATURES = [
    (rb"%PDF-\d", f"a PDF file, not text. {_SAVE_AS_TEXT}"),
    (rb"\xd0\xcf\x11\xe0", f"a Word or Excel file, not text. {_SAVE_AS_TEXT}"),
    (rb"\{\\rtf\d", f"a Word or TextEdit file (RTF), not plain text. {_SAVE_AS_TEXT}"),
    (rb"\x89PNG|\xff\xd8\xff", "an image, not text."),
    (rb"\x00\x05\x16\x07", "what macOS keeps beside a file. Send the one without ._ in its name."),
    (rb"version https://git-lfs", "a Git LFS pointer. Fetch the real file with `git lfs pull`."),
    (rb"BZh\d1AY&SY", f"packed with bzip2. {_REPACK}"),
    (rb"\xfd7zXZ", f"packed with xz. {_REPACK}"),
    (rb"\x28\xb5\x2f\xfd", f"packed with Zstandard. {_REPACK}"),
    (rb"7z\xbc\xaf", f"a 7-Zip archive. {_REPACK}"),
    (rb"Rar!\x1a", f"a RAR archive. {_REPACK}"),
    (TAR, f"a tar archive. {_REPACK}"),
]
OFFICE_ENTRIES = {
    "word/document.xml": f"a Word file, not text. {_SAVE_AS_TEXT}",
    "xl/workbook.xml": "an Excel file, not text. Save it as CSV or plain text in UTF-8.",
    "ppt/presentation.xml": f"a PowerPoint file, not text. {_SAVE_AS_TEXT}",
    "META-INF/manifest.xml": f"an OpenDocument (LibreOffice) file, not text. {_SAVE_AS_TEXT}",
    "Index/Document.iwa": f"a Pages or Numbers file, not text. {_SAVE_AS_TEXT}",
}


@contextmanager
def unpacked(
    raw: BinaryIO, name: str, label: str, zip_entry: int | None = None
) -> Iterator[tuple[BinaryIO, str, bool]]:
    """Yield the innermost stream, its own name, and whether it was packed.

    `raw` comes from `File.reading`, so that a fault of the storage is not taken for damage.
    `label` names the file in a refusal. `zip_entry` picks one of the files of the outermost zip.
    """
    with ExitStack() as stack:
        stream, name = raw, base_name(name)
        for layer in range(_MOST_LAYERS + 1):
            start = read(stream, 512, label)
            stream.seek(0)
            if start.startswith(ZIP) and layer > 0:
                stream = _in_memory(stream, label)
            is_workbook = start.startswith(ZIP) and _is_workbook(stream, label)
            if is_workbook or not start.startswith((GZIP, *ZIP)):
                _refuse_binary(start, label)
                yield stream, re.sub(r"(?i)(\.gz|\.gzip|\.zip)+$", "", name), layer > 0
                return
            if start.startswith(GZIP):
                stream = cast(BinaryIO, stack.enter_context(closing(Gunzip(stream, label))))
            else:
                stream, name = open_zip(stream, label, zip_entry if layer == 0 else None)
                stack.enter_context(stream)
    raise InputError(f"{label} is packed more than {_MOST_LAYERS} times over. {_REPACK}")


def _is_workbook(stream: BinaryIO, label: str) -> bool:
    """Return whether a zip is an Excel workbook, which is left packed for its own reader."""
    import zipfile

    _refuse_long_directory(stream, label)
    with refusing_damage(label):
        names = zipfile.ZipFile(stream).namelist()
    stream.seek(0)
    return "xl/workbook.xml" in names


class Gunzip:
    """A gzip stream that refuses to read far more packed bytes than it gives out.

    The limits count unpacked bytes, so they would not stop a long run of empty members.
    """

    def __init__(self, packed: BinaryIO, label: str) -> None:
        import gzip

        self._packed = packed
        self._label = label
        self._allowance = _GZIP_SLACK_BYTES
        metered = cast(BinaryIO, SimpleNamespace(read=self._read_packed, seek=packed.seek))
        self._file = gzip.GzipFile(fileobj=metered, mode="rb")
        self.seek = self._file.seek
        self.tell = self._file.tell
        self.close = self._file.close

    def read(self, size: int) -> bytes:
        # The allowance is generous, as a file that was appended to line by line has a header
        # for each line.
        self._allowance += 8 * size
        return self._file.read(size)

    def _read_packed(self, size: int) -> bytes:
        data = self._packed.read(size)
        self._allowance -= len(data)
        if self._allowance < 0:
            raise damaged(self._label)
        return data


def read(stream: BinaryIO, size: int, label: str) -> bytes:
    """Read from a stream that `unpacked` gave, and refuse the file if its archive is damaged."""
    with refusing_damage(label):
        return stream.read(size)


@contextmanager
def refusing_damage(label: str) -> Iterator[None]:
    """Take what an unpacker raises for a sign that the archive is damaged."""
    try:
        yield
    except (InputError, StorageError, MemoryError):
        raise
    except Exception as error:  # Each unpacker has errors of its own.
        raise damaged(label) from error


def damaged(label: str) -> InputError:
    return InputError(f"{label}: the archive is damaged or cut short. Pack and send it again.")


def _refuse_binary(start: bytes, label: str) -> None:
    for signature, what in _SIGNATURES:
        if re.match(signature, start):
            raise InputError(f"{label} is {what}")


def _in_memory(stream: BinaryIO, label: str) -> BinaryIO:
    """Copy a zip that lies inside another archive into memory.

    A zip is read from its end, and each step back in a packed stream unpacks it anew.
    """
    data = read(stream, _MOST_INNER_ZIP_BYTES + 1, label)
    if len(data) > _MOST_INNER_ZIP_BYTES:
        raise InputError(f"{label} holds a large zip inside another archive. Pack it only once.")
    return io.BytesIO(data)


def open_zip(stream: BinaryIO, label: str, position: int | None = None) -> tuple[BinaryIO, str]:
    """Return the stream and the name of a zip's file at `position`, or else of its only one."""
    import zipfile

    _refuse_long_directory(stream, label)
    try:
        archive = zipfile.ZipFile(stream)
        entry = _only_entry(archive, label) if position is None else archive.infolist()[position]
        return open_entry(archive, entry, label), base_name(entry.filename)
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, RuntimeError, ValueError, OverflowError, OSError) as e:
        raise damaged(label) from e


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


def _refuse_long_directory(stream: BinaryIO, label: str) -> None:
    """Refuse a zip of very many files, before zipfile loads its whole directory at once."""
    if directory_bytes(stream) > MOST_DIRECTORY_BYTES:
        raise InputError(f"{label} holds thousands of files, or is damaged. Pack only one.")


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


def _only_entry(archive: "ZipFile", label: str) -> "ZipInfo":
    for name in archive.namelist():
        if name in OFFICE_ENTRIES:
            raise InputError(f"{label} is {OFFICE_ENTRIES[name]}")
    entries = [entry for entry in archive.infolist() if not is_clutter(entry.filename)]
    if not entries:
        raise InputError(f"{label} is an empty archive.")
    if len(entries) > 1:
        names = listed([entry.filename for entry in entries])
        raise InputError(f"{label} holds {len(entries)} files ({names}). Pack only one.")
    return entries[0]


def is_clutter(path: str) -> bool:
    """Return whether an entry is a folder, or a file that macOS or Windows adds by itself."""
    name = base_name(path)
    return (
        name.lower() in ("", ".ds_store", "thumbs.db", "desktop.ini", "icon\r")
        or name.startswith("._")
        or "__MACOSX" in path.replace("\\", "/").split("/")
    )
