"""Taking the layers of packing off a file, and finding the files in an archive."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from typing import BinaryIO

from scoring.errors import InputError
from scoring.formats.common.limits import Limits
from scoring.formats.common.messages import listed, shown
from scoring.formats.common.names import without_packing
from scoring.formats.streams import entries
from scoring.formats.streams.compression import decompressed, is_compressed, start_of
from scoring.formats.streams.entries import ArchiveEntry
from scoring.formats.streams.files import File, base_name
from scoring.formats.streams.refusals import OFFICE_ENTRIES, REPACK, refuse_binary, refusing_damage

_MOST_LAYERS = 3
_MOST_INNER_ZIP_BYTES = 64 * 10**6
_MOST_DIRECTORY_BYTES = 10**6  # This is room for about 10,000 files.
_DOCUMENTATION = re.compile(
    r"(?i)(readme([._-].*)?|(licen[cs]e|copying|copyright|notice|citation|changelog|authors)"
    r"(-\w+)?(\.(txt|md|rst|html|pdf|cff|bib))?)"
)


@dataclass(frozen=True)
class Unpacked:
    """The innermost file of a packed one. A workbook counts as that, although it is a zip."""

    name: str
    is_packed: bool
    entry: int | None  # The value for `File.entry` that finds this file again without a search.
    stream: BinaryIO  # Read it with `blocks_of`.
    raw: BinaryIO  # The outermost stream, whose position shows the progress.


@contextmanager
def unpacked(file: File, limits: Limits, *, streamed: bool) -> Iterator[Unpacked]:
    """Open the innermost file. With `streamed`, a tar may be as large as a corpus."""
    label = shown(file.name, 300)
    name, positions = base_name(file.name), list[int]()
    with file.reading() as raw:
        stream = raw
        with refusing_damage(label):
            for layer in range(_MOST_LAYERS + 1):
                start = start_of(stream)
                if is_compressed(start):
                    stream = decompressed(stream, label)
                    continue
                if start.startswith(entries.ZIP):
                    stream = _checked_zip(stream, label, is_inner=layer > 0)
                inside = entries.entries_of(stream, label, limits)
                if inside is None:
                    _refuse_unreadable(stream, label)
                    break
                if file.entry is None or positions:
                    entry = _only_one(_files_among(inside, label, limits, streamed), label)
                else:
                    entry = next(islice(inside, file.entry, None))
                positions.append(entry.position)
                stream, name = entry.open(), base_name(entry.path)
            else:
                raise InputError(f"{label} is packed more than {_MOST_LAYERS} times over. {REPACK}")
        outermost = positions[0] if positions else None
        yield Unpacked(without_packing(name), layer > 0, outermost, stream, raw)


def blocks_of(stream: BinaryIO, size: int, label: str) -> Iterator[bytes]:
    """Yield the bytes of a stream, and refuse the file if its packing is damaged."""
    with refusing_damage(label):
        while block := stream.read(size):
            yield block


def files_in(file: File, limits: Limits, *, streamed: bool) -> list[ArchiveEntry]:
    """Return the entries of the files in a zip or a tar, to pass to `member`. Others have none."""
    if file.entry is not None:
        return []
    label = shown(file.name, 300)
    with file.reading() as raw, refusing_damage(label):
        inside = entries.entries_of(raw, label, limits)
        return _files_among(inside, label, limits, streamed) if inside else []


def member(archive: File, entry: ArchiveEntry) -> File:
    """Return a file in an archive, named as in `all.zip/c.en`. It is unpacked as it is read."""
    return replace(archive, name=f"{archive.name}/{shown(entry.path, 200)}", entry=entry.position)


def without_documentation(files: Sequence[ArchiveEntry]) -> list[ArchiveEntry]:
    """Return the files but for a README, a licence and the like, unless there are only those."""
    others = [one for one in files if not _DOCUMENTATION.fullmatch(base_name(one.path))]
    return others or list(files)


def _files_among(
    inside: Iterator[ArchiveEntry], label: str, limits: Limits, streamed: bool
) -> list[ArchiveEntry]:
    """Walk through an archive, and return its files without folders, links and clutter."""
    size_limit = "corpus_bytes" if streamed else "unpacked_bytes"
    found, bytes_to_pass, count = [], 0, 0
    for entry in inside:
        has_name = base_name(entry.path) not in (".", "..")
        is_wanted = entry.is_file and has_name and not entries.is_clutter(entry.path)
        # A zip has a directory, but the walk through a tar passes all that it holds.
        count += is_wanted or entry.is_in_tar
        bytes_to_pass += entry.size if entry.is_in_tar else 0
        if count > limits.files:
            raise limits.refusal("files", label)
        if bytes_to_pass > getattr(limits, size_limit):
            raise limits.refusal(size_limit, label)
        if is_wanted:
            found.append(entry)
    return found


def _only_one(files: Sequence[ArchiveEntry], label: str) -> ArchiveEntry:
    files = without_documentation(files)
    if not files:
        raise InputError(f"{label} is an empty archive.")
    if len(files) > 1:
        names = listed([entry.path for entry in files])
        raise InputError(f"{label} holds {len(files)} files ({names}). Pack only one.")
    return files[0]


def _checked_zip(stream: BinaryIO, label: str, *, is_inner: bool) -> BinaryIO:
    """Return a zip that is cheap to open. One inside other packing is copied into memory.

    A zip is read from its end, and each step back in a packed stream unpacks it anew.
    """
    if is_inner:
        data = stream.read(_MOST_INNER_ZIP_BYTES + 1)
        if len(data) > _MOST_INNER_ZIP_BYTES:
            raise InputError(
                f"{label} holds a large zip inside another archive. Pack it only once."
            )
        stream = io.BytesIO(data)
    if entries.directory_bytes(stream) > _MOST_DIRECTORY_BYTES:
        raise InputError(f"{label} holds thousands of files, or is damaged. Pack only one.")
    return stream


def _refuse_unreadable(stream: BinaryIO, label: str) -> None:
    """Refuse a binary file, unless it is a table that is read. The stream is left at its start."""
    if start_of(stream).startswith(entries.ZIP):
        for entry in entries.zip_entries(stream, label):
            if entry.path in OFFICE_ENTRIES:
                raise InputError(f"{label} is {OFFICE_ENTRIES[entry.path]}")
    refuse_binary(start_of(stream), label)
