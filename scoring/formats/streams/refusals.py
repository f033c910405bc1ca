"""Refusing damaged archives, and naming the binary files that people send by mistake."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from scoring.errors import InputError, StorageError

REPACK = "Send the file itself, or pack it with zip, tar, gzip, bzip2, xz or Zstandard."
_SAVE_AS_TEXT = "Save it as plain text in UTF-8."
_SAVE_AS_EITHER = "Save a table as .xlsx or CSV, and text as plain text in UTF-8."
_SIGNATURES = [
    (rb"%PDF-\d", f"a PDF file, not text. {_SAVE_AS_TEXT}"),
    (rb"\xd0\xcf\x11\xe0", f"a Word or Excel file that is old or locked. {_SAVE_AS_EITHER}"),
    (rb"\{\\rtf\d", f"a Word or TextEdit file (RTF), not plain text. {_SAVE_AS_TEXT}"),
    (rb"\x89PNG|\xff\xd8\xff", "an image, not text."),
    (rb"\x00\x05\x16\x07", "what macOS keeps beside a file. Send the one without ._ in its name."),
    (rb"version https://git-lfs", "a Git LFS pointer. Fetch the real file with `git lfs pull`."),
    (rb"7z\xbc\xaf", f"a 7-Zip archive. {REPACK}"),
    (rb"Rar!\x1a", f"a RAR archive. {REPACK}"),
    (rb"\x5d\x00\x00.\x00", f"packed with the old LZMA format. {REPACK}"),
    (rb"\x04\x22\x4d\x18", f"packed with LZ4. {REPACK}"),
]
# An office file is a zip, which one of these entries gives away.
OFFICE_ENTRIES = {
    "word/document.xml": f"a Word file, not text. {_SAVE_AS_TEXT}",
    "xl/workbook.bin": "a binary Excel file (.xlsb). Save it as .xlsx or CSV.",
    "ppt/presentation.xml": f"a PowerPoint file, not text. {_SAVE_AS_TEXT}",
    "META-INF/manifest.xml": f"an OpenDocument (LibreOffice) file. {_SAVE_AS_EITHER}",
    "Index/Document.iwa": f"a Pages or Numbers file. {_SAVE_AS_EITHER}",
}


def refuse_binary(start: bytes, label: str) -> None:
    """Refuse a file whose first bytes show a format that is not read."""
    for signature, what in _SIGNATURES:
        if re.match(signature, start, re.DOTALL):
            raise InputError(f"{label} is {what}")


def damaged(label: str) -> InputError:
    return InputError(f"{label}: the archive is damaged or cut short. Pack and send it again.")


@contextmanager
def refusing_damage(label: str) -> Iterator[None]:
    """Take what an unpacker raises for a sign that the archive is damaged."""
    try:
        yield
    except (InputError, StorageError, MemoryError):
        raise
    except Exception as error:  # Each unpacker has errors of its own.
        if "memory" in str(error).lower():
            raise InputError(
                f"{label} needs too much memory to unpack. Pack it again without a long window."
            ) from error
        raise damaged(label) from error
