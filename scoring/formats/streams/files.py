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


@dataclass(frozen=True)
class File:
    name: str
    open: Callable[[], BinaryIO]

    @classmethod
    def from_bytes(cls, name: str, data: bytes) -> Self:
        return cls(name, lambda: io.BytesIO(data))

    @classmethod
    def from_path(cls, path: str | os.PathLike[str]) -> Self:
        """A file on disk, a pipe, or standard input for "-"."""
        name = os.fspath(path)
        if name == "-":
            return cls(STANDARD_INPUT, _keep(sys.stdin.buffer))
        if stat.S_ISREG(Path(name).stat().st_mode):
            return cls(name, lambda: Path(name).open("rb"))
        with Path(name).open("rb") as pipe:
            return cls(name, _keep(pipe))


def _keep(pipe: BinaryIO) -> Callable[[], BinaryIO]:
    """A pipe can be read only once, so hold what it gives: in memory if small, else on disk."""
    block = pipe.read(16 * BLOCK_BYTES)
    if len(block) < 16 * BLOCK_BYTES:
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
    """The last part of a path, from any operating system."""
    return name.replace("\\", "/").rpartition("/")[2]
