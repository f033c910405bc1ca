"""A named run of bytes that can be read many times."""

import io
import os
import stat
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Self

from scoring.formats.common.limits import Limits

BLOCK_BYTES = 1 << 18
STANDARD_INPUT = "stdin"
_PIPE_BYTES_IN_MEMORY = 16 * BLOCK_BYTES


@dataclass(frozen=True)
class File:
    """A name, and a function that opens the bytes from their beginning each time."""

    name: str
    open: Callable[[], BinaryIO]

    @classmethod
    def from_bytes(cls, name: str, data: bytes) -> Self:
        return cls(name, lambda: io.BytesIO(data))

    @classmethod
    def from_path(cls, path: str | os.PathLike[str]) -> Self:
        """Return the file or the pipe at a path. The path "-" means standard input."""
        name = os.fspath(path)
        if name == "-":
            return cls(STANDARD_INPUT, _reopenable(sys.stdin.buffer))
        if stat.S_ISREG(Path(name).stat().st_mode):
            return cls(name, lambda: Path(name).open("rb"))
        with Path(name).open("rb") as pipe:
            return cls(name, _reopenable(pipe))


def _reopenable(pipe: BinaryIO) -> Callable[[], BinaryIO]:
    """Return a function that opens a copy of what a pipe gives, as a pipe can be read only once.

    The copy is in memory if it is small, and else on disk.
    """
    block = pipe.read(_PIPE_BYTES_IN_MEMORY)
    if len(block) < _PIPE_BYTES_IN_MEMORY:
        return lambda: io.BytesIO(block)

    import tempfile

    limits = Limits.from_environment()
    most = max(limits.corpus_bytes, limits.upload_bytes)
    copy = tempfile.NamedTemporaryFile(prefix="deadheat-")  # noqa: SIM115
    # An endless pipe is cut just past the limit, where the reader refuses it for its size.
    while block and copy.tell() <= most:
        copy.write(block)
        block = pipe.read(BLOCK_BYTES)
    copy.flush()
    return lambda: Path(copy.name).open("rb")


def base_name(name: str) -> str:
    """Return the last part of a path from any operating system."""
    return name.replace("\\", "/").rpartition("/")[2]
