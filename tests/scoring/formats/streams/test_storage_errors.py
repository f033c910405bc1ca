"""A disk or a connection that fails says nothing about the file that was being read."""

import errno
import gzip
import io
import os
import sys
import tempfile
from itertools import count
from types import SimpleNamespace

import pytest

from scoring.errors import InputError, StorageError
from scoring.formats import File, read_test_set
from scoring.formats.streams import files
from tests.scoring.formats.samples import TARGETS, text, zipped

CLEAN = text(TARGETS).encode()
PACKINGS = {
    "plain": CLEAN,
    "gzip": gzip.compress(CLEAN),
    "zip": zipped({"a.txt": CLEAN}),
    "gzip in a zip": zipped({"a.txt.gz": gzip.compress(CLEAN)}),
    "zip in a gzip": gzip.compress(zipped({"a.txt": CLEAN})),
}
# A bucket's client raises errors without a number, and some that are no OSError.
FAULTS = [OSError(errno.EIO, "Input/output error"), OSError("dropped"), ValueError("status 204")]


def failing_once(data, at_call, fault):
    """Return a file of which one read or seek fails, and a counter of those calls."""
    calls = count()

    class Stream(io.BytesIO):
        def read(self, *size):
            if next(calls) == at_call:
                raise fault
            return super().read(*size)

        def seek(self, *place):
            if next(calls) == at_call:
                raise fault
            return super().seek(*place)

    return File("a.txt", lambda: Stream(data)), calls


@pytest.mark.parametrize("fault", FAULTS, ids=repr)
@pytest.mark.parametrize("packing", PACKINGS)
def test_a_fault_at_any_read_or_seek_is_a_storage_error(packing, fault):
    sound, calls = failing_once(PACKINGS[packing], None, fault)
    assert read_test_set(sound).sources == TARGETS
    for at_call in range(next(calls)):
        file, _ = failing_once(PACKINGS[packing], at_call, fault)
        with pytest.raises(StorageError, match=r"a\.txt could not be read") as caught:
            read_test_set(file)
        assert caught.value.__cause__ is fault


def test_a_zip_on_disk_that_points_outside_itself_is_damaged_and_no_storage_error(tmp_path):
    whole = PACKINGS["zip"]
    directory_offset = slice(-6, -2)
    before_its_start = bytearray(whole)
    before_its_start[directory_offset] = (10**6).to_bytes(4, "little")
    for data in (before_its_start, whole[:10]):
        (tmp_path / "a.zip").write_bytes(data)
        with pytest.raises(InputError, match="damaged or cut short"):
            read_test_set(File.from_path(tmp_path / "a.zip"))


def test_a_long_pipe_is_read_again_without_opening_its_copy_by_name(monkeypatch, tmp_path):
    """Windows refuses to open a temporary file that is open already."""
    data = os.urandom(files.BLOCK_BYTES * 17)
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=io.BytesIO(data)))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    file = File.from_path("-")
    for copy in tmp_path.iterdir():
        copy.unlink()
    with file.open() as first, file.open() as second:
        assert first.read(10) == data[:10]
        assert second.read() == data
        assert first.read() == data[10:]
    with file.open() as third:
        assert third.seek(0, os.SEEK_END) == len(data)
