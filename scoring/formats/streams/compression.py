"""Reading gzip, bzip2, xz and Zstandard, each through its library's file class."""

import re
import sys
from importlib import import_module
from types import SimpleNamespace
from typing import BinaryIO, cast

from scoring.formats.streams.refusals import damaged

# Python has its own module for Zstandard from version 3.14 on.
ZSTANDARD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
# This gives the module that opens a stream, by the bytes that the stream starts with.
_MODULES = {
    rb"\x1f\x8b": "gzip",
    rb"BZh\d(1AY&SY|\x17rE8P\x90)": "bz2",
    rb"\xfd7zXZ": "lzma",
    # pzstd starts a file with a frame that is to be skipped.
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": ZSTANDARD,
}
# The allowance is generous, as a file that was appended to line by line has a header for each line.
_ALLOWANCE_BYTES = 3 * 10**6
_ALLOWANCE_FOR_A_BYTE = 8


def start_of(stream: BinaryIO) -> bytes:
    """Return enough of a stream's first bytes to tell how it is packed, and go back to them."""
    stream.seek(0)
    start = stream.read(512)
    stream.seek(0)
    return start


def is_compressed(start: bytes) -> bool:
    return any(re.match(signature, start) for signature in _MODULES)


def decompressed(stream: BinaryIO, label: str) -> BinaryIO:
    """Return what a compressed stream holds. Any other stream is returned as it is."""
    start = start_of(stream)
    for signature, module in _MODULES.items():
        if re.match(signature, start):
            return cast(BinaryIO, _MeteredStream(stream, module, label))
    return stream


class _MeteredStream:
    """An unpacked stream that refuses to read far more packed bytes than it gives out.

    The limits count unpacked bytes, so they would not stop a long run of empty streams.
    """

    def __init__(self, packed: BinaryIO, module: str, label: str) -> None:
        self._packed = packed
        self._label = label
        self._allowance = _ALLOWANCE_BYTES
        self._is_packed_read_through = False
        metered = SimpleNamespace(read=self._read_packed, seek=packed.seek, seekable=lambda: True)
        self._file = import_module(module).open(metered, "rb")
        self.tell = self._file.tell
        self.seekable = self._file.seekable

    def read(self, size: int) -> bytes:
        self._allowance += _ALLOWANCE_FOR_A_BYTE * size
        data: bytes = self._file.read(size)
        # The libraries of bzip2 and xz take a later stream that is damaged for the end of the file.
        if len(data) < size and not self._is_packed_read_through:
            raise damaged(self._label)
        return data

    def seek(self, position: int, whence: int = 0) -> int:
        if position < self.tell():  # A step back unpacks the stream anew from its start.
            self._allowance = _ALLOWANCE_BYTES + _ALLOWANCE_FOR_A_BYTE * position
        else:
            self._allowance += _ALLOWANCE_FOR_A_BYTE * (position - self.tell())
        return int(self._file.seek(position, whence))

    def _read_packed(self, size: int) -> bytes:
        data = self._packed.read(size)
        self._is_packed_read_through = not data
        self._allowance -= len(data)
        if self._allowance < 0:
            raise damaged(self._label)
        return data
