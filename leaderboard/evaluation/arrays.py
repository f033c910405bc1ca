"""Statistics and pairs as `.npy` bytes for the database. No array is ever pickled."""

import io
from typing import Any

import numpy as np
from numpy.typing import NDArray

_LONGEST_HEADER = 4096


def pack(array: NDArray[Any]) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return buffer.getvalue()


def unpack(npy: bytes | memoryview) -> NDArray[Any]:
    array: NDArray[Any] = np.load(io.BytesIO(npy), allow_pickle=False)
    return array


def view(npy: bytes | memoryview) -> NDArray[Any]:
    """Return a packed list of records without a copy, and so as an array that cannot be changed."""
    header = io.BytesIO(npy[:_LONGEST_HEADER])
    np.lib.format.read_magic(header)
    (length,), _, dtype = np.lib.format.read_array_header_1_0(header)
    return np.frombuffer(npy, dtype, length, header.tell())


def narrow(statistics: NDArray[Any]) -> NDArray[Any]:
    """Return counts in 16 bits if they fit, which halves a large board's memory.

    They nearly always fit, and their sums widen again.
    """
    fits = statistics.dtype.kind == "i" and np.abs(statistics).max() < 2**15
    return statistics.astype(np.int16) if fits else statistics
