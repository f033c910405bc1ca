"""The files in an upload of several files and archives, held to one set of limits together."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from scoring.errors import InputError
from scoring.formats.common.limits import DEFAULT_LIMITS, Limits
from scoring.formats.common.messages import listed, shown
from scoring.formats.streams import archives, entries
from scoring.formats.streams.compression import decompressed, start_of
from scoring.formats.streams.entries import ArchiveEntry
from scoring.formats.streams.files import BLOCK_BYTES, File
from scoring.formats.streams.refusals import refusing_damage

_LONGEST_PATH = 1000
_TOOL_FOLDERS = {".git", ".ipynb_checkpoints"}
_MOST_FAULTS_NAMED = 10
_LEAST_ENTRY_BYTES = 1000  # An empty entry counts too, as it takes time to pass.


def unpack_all(files: Sequence[File], limits: Limits = DEFAULT_LIMITS) -> list[File]:
    """Return the files in an upload. A zip or tar is opened, and other files stay as they are.

    A file from an archive is named by its path in there, such as `runs/de.txt`. If several files
    were given, the archive's name comes first, as in `all.zip/runs/de.txt`. An archive inside an
    archive is not opened. What operating systems and tools add by themselves is left out.
    """
    label = shown(files[0].name, 300) if len(files) == 1 else "The files together"
    if sum(map(_size_of, files)) > limits.upload_bytes:
        raise limits.refusal("upload_bytes", label)
    budget = _UploadBudget(limits, label)
    found = [
        member
        for file in files
        if not is_clutter(file.name)
        for member in _files_in(file, budget, prefix=f"{file.name}/" if len(files) > 1 else "")
    ]
    if not found:
        is_one_archive = len(files) == 1 and not is_clutter(files[0].name)
        raise InputError(f"{label} is an empty archive." if is_one_archive else "No file was sent.")
    if repeated := [name for name, count in Counter(f.name for f in found).items() if count > 1]:
        raise InputError(f"{label}: more than one file is named {listed(repeated)}. Rename them.")
    return found


def is_clutter(path: str) -> bool:
    """Return whether a file is one that an operating system, Git or Jupyter adds by itself."""
    return entries.is_clutter(path) or not _TOOL_FOLDERS.isdisjoint(_steps(path))


class _UploadBudget:
    """Counts what an upload has unpacked to so far, and refuses it once that is past a limit."""

    def __init__(self, limits: Limits, label: str) -> None:
        self.limits = limits
        self._label = label
        self._files = 0
        self._bytes = 0

    def add_file(self, size: int) -> None:
        self._files += 1
        if self._files > self.limits.files:
            raise self.limits.refusal("files", self._label)
        self.add_bytes(size)

    def add_bytes(self, size: int) -> None:
        self._bytes += size
        if self._bytes > self.limits.unpacked_bytes:
            raise self.limits.refusal("unpacked_bytes", self._label)


def _files_in(file: File, budget: _UploadBudget, prefix: str) -> list[File]:
    label = shown(file.name, 300)
    with file.reading() as raw, refusing_damage(label):
        inside = entries.entries_of(raw, label, budget.limits)
        found = [file] if inside is None else _read_entries(inside, budget, label, prefix)
    if inside is None:
        budget.add_file(_size_of(file))
    for member in found:
        for size in _unpacked_sizes(member, budget.limits):
            budget.add_bytes(size)
    return found


def _read_entries(
    inside: Iterator[ArchiveEntry], budget: _UploadBudget, label: str, prefix: str
) -> list[File]:
    found, faults = [], []
    for entry in inside:
        budget.add_file(entry.size)
        if entry.is_folder or is_clutter(entry.path):
            continue
        if fault := _fault_of(entry):
            faults.append(f"{shown(entry.path)} {fault}")
        else:
            path = unicodedata.normalize("NFC", "/".join(_steps(entry.path)))
            # Without a size, zipfile would unpack all there is, whatever the entry claims to hold.
            found.append(File.from_bytes(prefix + path, entry.open().read(entry.size + 1)))
    if faults:
        named = "; ".join(faults[:_MOST_FAULTS_NAMED])
        more = "; and so on" if len(faults) > _MOST_FAULTS_NAMED else ""
        raise InputError(f"{label}: {named}{more}. Pack plain files, from the folder they are in.")
    return found


def _fault_of(entry: ArchiveEntry) -> str | None:
    steps = _steps(entry.path)
    if not entry.is_file:
        return "is a link or a special file"
    if re.match(r"([A-Za-z]:)?[/\\]", entry.path):
        return "has an absolute path"
    if ".." in steps:
        return "has “..” in its path"
    if not steps or len(entry.path) > _LONGEST_PATH or re.search(r"[\x00-\x1f]", entry.path):
        return "has a name that can't be used"
    return None


def _steps(path: str) -> list[str]:
    return [step for step in re.split(r"[/\\]", path) if step not in ("", ".")]


def _size_of(file: File) -> int:
    with file.reading() as raw:
        return raw.seek(0, os.SEEK_END)


def _unpacked_sizes(file: File, limits: Limits) -> Iterator[int]:
    """Yield the sizes of the pieces that a file's readers will unpack, if it is itself packed.

    That goes as far as the file can be read, as its reader will name any fault.
    """
    label = shown(file.name, 300)
    is_packed_twice = False
    with suppress(InputError), file.reading() as raw, refusing_damage(label):
        if not entries.is_packed(start_of(raw)):
            return
        inside = entries.entries_of(raw, label, limits)
        if inside is None and start_of(raw).startswith(entries.ZIP):  # This is an office file.
            yield sum(entry.size for entry in entries.zip_entries(raw, label))
        elif inside is None:
            stream = decompressed(raw, label)
            is_packed_twice = entries.is_packed(start_of(stream))
            yield from map(len, archives.blocks_of(stream, BLOCK_BYTES, label))
        else:
            files = []
            for entry in inside:
                yield _LEAST_ENTRY_BYTES + entry.size
                if entry.is_file and not entries.is_clutter(entry.path):
                    files.append(entry)
            if len(files := archives.without_documentation(files)) == 1:
                is_packed_twice = entries.is_packed(start_of(files[0].open()))
    if is_packed_twice:
        raise InputError(f"{label} is packed twice. Pack it only once.")
