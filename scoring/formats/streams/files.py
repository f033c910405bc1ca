"""A named run of bytes that can be read many times."""

import errno
import io
import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, BinaryIO, Self, cast

from scoring.errors import StorageError
from scoring.formats.common.limits import Limits
from scoring.formats.common.messages import shown

BLOCK_BYTES = 1 << 18
STANDARD_INPUT = "stdin"
_PIPE_BYTES_IN_MEMORY = 16 * BLOCK_BYTES


@dataclass(frozen=True)
class File:
    """A name, and a function that opens the bytes from their beginning each time.

    With `entry`, the bytes are a zip or a tar, of which readers take the entry at that position.
    """

    name: str
    open: Callable[[], BinaryIO]
    entry: int | None = None

    @classmethod
    def from_bytes(cls, name: str, data: bytes) -> Self:
        return cls(name, lambda: io.BytesIO(data))

    @classmethod
    def from_stream(cls, name: str, stream: IO[bytes]) -> Self:
        """Return a file that is open already. Its readers share the stream, and leave it open."""
        return cls(name, lambda: part_of(stream, 0, stream.seek(0, os.SEEK_END)))

    @classmethod
    def from_path(cls, path: str | os.PathLike[str]) -> Self:
        """Return the file or the pipe at a path. The path "-" means standard input."""
        name = os.fspath(path)
        if name == "-":
            return cls._from_pipe(STANDARD_INPUT, sys.stdin.buffer)
        if stat.S_ISREG(Path(name).stat().st_mode):
            return cls(name, lambda: Path(name).open("rb"))
        with Path(name).open("rb") as pipe:
            return cls._from_pipe(name, pipe)

    @classmethod
    def _from_pipe(cls, name: str, pipe: BinaryIO) -> Self:
        """Return a copy of what a pipe gives, as a pipe can be read only once.

        The copy is in memory if it is small, and else on disk.
        """
        block = pipe.read(_PIPE_BYTES_IN_MEMORY)
        if len(block) < _PIPE_BYTES_IN_MEMORY:
            return cls.from_bytes(name, block)

        import tempfile

        limits = Limits.from_environment()
        most = max(limits.corpus_bytes, limits.upload_bytes)
        # Windows does not let an open temporary file be opened again, so its readers share it.
        copy = tempfile.TemporaryFile(prefix="deadheat-")  # noqa: SIM115
        # An endless pipe is cut just past the limit, where the reader refuses it for its size.
        while block and copy.tell() <= most:
            copy.write(block)
            block = pipe.read(BLOCK_BYTES)
        return cls.from_stream(name, copy)

    @contextmanager
    def reading(self) -> Iterator[BinaryIO]:
        """Yield the open file. Whatever goes wrong with its reads and seeks is a `StorageError`."""
        with self.open() as stream:
            yield cast(BinaryIO, _WatchedStream(stream, self.name))


class _WatchedStream:
    """A stream whose own faults can be told from those of the unpackers that read it."""

    def __init__(self, stream: BinaryIO, name: str) -> None:
        self._stream = stream
        self._name = name
        self._size: int = self._call(stream.seek, 0, os.SEEK_END)
        self.seek(0)

    def read(self, size: int = -1) -> bytes:
        return cast(bytes, self._call(self._stream.read, size))

    def tell(self) -> int:
        return cast(int, self._call(self._stream.tell))

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        position = _position_after_seek(offset, whence, self.tell(), self._size)
        if position < 0 or position > self._size:
            # A damaged zip asks for such a place, and that is no fault of the storage.
            raise OSError(errno.EINVAL, "The position is outside the file")
        self._call(self._stream.seek, position)
        return position

    def _call(self, method: Callable[..., Any], *arguments: int) -> Any:
        try:
            return method(*arguments)
        except Exception as error:  # A bucket's client raises errors of many classes.
            what_failed = f"{shown(self._name, 300)} could not be read"
            raise StorageError.because_of(error, what_failed) from error


def part_of(stream: IO[bytes], start: int, size: int) -> BinaryIO:
    """Return a run of a stream's bytes as a stream of its own."""
    return io.BufferedReader(_SharedStream(stream, start, size))


class _SharedStream(io.RawIOBase):
    """One reader's view of a stream that others read too. It has a position of its own."""

    def __init__(self, stream: IO[bytes], start: int, size: int) -> None:
        self._stream = stream
        self._start = start
        self._size = size
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = _position_after_seek(offset, whence, self._position, self._size)
        return self._position

    def readinto(self, buffer: Any) -> int:
        if self._position >= self._size:
            return 0
        self._stream.seek(self._start + self._position)
        data = self._stream.read(min(len(buffer), self._size - self._position))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)


def _position_after_seek(offset: int, whence: int, position: int, size: int) -> int:
    return offset + {os.SEEK_SET: 0, os.SEEK_CUR: position, os.SEEK_END: size}[whence]


def base_name(name: str) -> str:
    """Return the last part of a path from any operating system."""
    return name.replace("\\", "/").rpartition("/")[2]
