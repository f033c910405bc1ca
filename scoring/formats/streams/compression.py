"""Reading gzip, bzip2, xz and Zstandard, in bounded memory and with nothing lost in silence.

The file classes of these libraries will not do, nor will xopen, which returns them. Those for
bzip2 and xz take a later stream that is damaged for the end of the file, and that for xz uses as
much memory as a header asks for.
"""

import io
import os
import re
import sys
import zlib
from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import Any, BinaryIO, Protocol, cast

from scoring.errors import InputError
from scoring.formats.streams.files import BLOCK_BYTES
from scoring.formats.streams.refusals import damaged

# A window of 128 MiB is the largest that a level of xz or of Zstandard uses.
_WINDOW_BITS = 27
_PACKED_BLOCK_BYTES = 1 << 14
# The limits count unpacked bytes, so they would not stop a long run of empty streams. Packed bytes
# are therefore read on an allowance, which unpacked ones fill up again. It is generous, as a file
# that was appended to line by line has a header for each line.
_ALLOWANCE_BYTES = 3 * 10**6
_ALLOWANCE_FOR_A_BYTE = 8


class _Decompressor(Protocol):
    """What the four libraries have in common. Each such object unpacks one stream."""

    @property
    def eof(self) -> bool: ...

    @property
    def unused_data(self) -> bytes: ...

    def decompress(self, data: bytes, max_length: int, /) -> bytes: ...


def _gzip() -> _Decompressor:
    return zlib.decompressobj(wbits=16 + zlib.MAX_WBITS)


def _bzip2() -> _Decompressor:
    import bz2

    return bz2.BZ2Decompressor()


def _xz() -> _Decompressor:
    import lzma

    # The decoder needs a little memory beside its window.
    return lzma.LZMADecompressor(lzma.FORMAT_XZ, memlimit=2**_WINDOW_BITS + 10**6)


def _zstandard() -> _Decompressor:
    zstd = zstd_module()
    options = {zstd.DecompressionParameter.window_log_max: _WINDOW_BITS}
    return cast(_Decompressor, zstd.ZstdDecompressor(options=options))


def zstd_module() -> ModuleType:
    """Return Python's own module for Zstandard, or its backport for versions that lack it."""
    return import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")


_DECOMPRESSORS = {
    rb"\x1f\x8b": _gzip,
    rb"BZh\d(1AY&SY|\x17rE8P\x90)": _bzip2,
    rb"\xfd7zXZ": _xz,
    # pzstd starts a file with a frame that is to be skipped.
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": _zstandard,
}


def start_of(stream: BinaryIO) -> bytes:
    """Return enough of a stream's first bytes to tell how it is packed, and go back to them."""
    stream.seek(0)
    start = stream.read(512)
    stream.seek(0)
    return start


def is_compressed(start: bytes) -> bool:
    return any(re.match(signature, start) for signature in _DECOMPRESSORS)


def decompressed(stream: BinaryIO, label: str) -> BinaryIO:
    """Return what a compressed stream holds. Any other stream is returned as it is."""
    start = start_of(stream)
    for signature, new_decompressor in _DECOMPRESSORS.items():
        if re.match(signature, start):
            return io.BufferedReader(_DecompressedStream(stream, new_decompressor, label))
    return stream


class _DecompressedStream(io.RawIOBase):
    """The bytes of one compressed stream, or of several in a row. A step back starts it anew."""

    def __init__(
        self, packed: BinaryIO, new_decompressor: Callable[[], _Decompressor], label: str
    ) -> None:
        self._packed = packed
        self._new_decompressor = new_decompressor
        self._label = label
        self._rewind()

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        target = offset + {os.SEEK_SET: 0, os.SEEK_CUR: self._position}[whence]
        if target < self._position:
            self._rewind()
        while self._position < target and self._next(min(target - self._position, BLOCK_BYTES)):
            pass
        return self._position

    def readinto(self, buffer: Any) -> int:
        block = self._next(min(len(buffer), BLOCK_BYTES))
        buffer[: len(block)] = block
        return len(block)

    def _rewind(self) -> None:
        self._packed.seek(0)
        self._decompressor = self._new_decompressor()
        self._position = 0
        self._allowance = _ALLOWANCE_BYTES

    def _next(self, size: int) -> bytes:
        """Return up to `size` more bytes. Only the end of the last stream gives none."""
        # zlib hands back the input that it has not come to, where the others keep it.
        data = getattr(self._decompressor, "unconsumed_tail", b"")
        while True:
            if self._decompressor.eof:
                if not (data := self._start_of_next_stream()):
                    return b""
                self._decompressor = self._new_decompressor()
            if block := self._decompress(data, size):
                break
            if not self._decompressor.eof and not (data := self._read_packed()):
                raise damaged(self._label)
        self._position += len(block)
        refilled = self._allowance + _ALLOWANCE_FOR_A_BYTE * len(block)
        self._allowance = min(refilled, _ALLOWANCE_BYTES)
        return block

    def _start_of_next_stream(self) -> bytes:
        """Return what follows a stream and the zeros that may pad it."""
        data = self._decompressor.unused_data.lstrip(b"\0")
        while not data and (more := self._read_packed()):
            data = more.lstrip(b"\0")
        return data

    def _read_packed(self) -> bytes:
        data = self._packed.read(_PACKED_BLOCK_BYTES)
        self._allowance -= len(data)
        if self._allowance < 0:
            raise damaged(self._label)
        return data

    def _decompress(self, data: bytes, size: int) -> bytes:
        try:
            return self._decompressor.decompress(data, size)
        except MemoryError:
            raise
        except Exception as error:  # Each library has one class of its own for all its errors.
            if "memory" in str(error).lower():
                raise InputError(
                    f"{self._label} needs more than {2**_WINDOW_BITS >> 20} MiB of memory to "
                    "unpack. Pack it again without a long window or a large dictionary."
                ) from error
            raise damaged(self._label) from error
