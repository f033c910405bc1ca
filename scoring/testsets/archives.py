"""Training data that comes as a zip of several files, each of which is read as a stream."""

import zipfile
from dataclasses import dataclass, field, replace

from scoring.formats import File, Limits
from scoring.formats.common.messages import shown
from scoring.formats.streams import archives
from scoring.testsets.training import DOCUMENTS_NAME


@dataclass(frozen=True)
class TrainingFiles:
    """The files to search, and a sentence on each file of an archive that is passed over."""

    files: list[File]
    passed_over: list[str] = field(default_factory=list)


def training_files(file: File, limits: Limits) -> TrainingFiles:
    """Return the files in a zip of several, named as in `all.zip/c.en`, or else the file itself."""
    entries = _entries(file, limits) if file.zip_entry is None else {}
    if len(entries) < 2:
        return TrainingFiles([file])
    found = TrainingFiles([])
    for position, entry in entries.items():
        name = f"{file.name}/{shown(entry.filename, 200)}"
        if not entry.file_size:
            found.passed_over.append(f"{name} is empty.")
        elif entry.filename == DOCUMENTS_NAME:
            found.passed_over.append(f"{name} was not searched, as its name is for document ids.")
        else:
            found.files.append(replace(file, name=name, zip_entry=position))
    return found


def _entries(file: File, limits: Limits) -> dict[int, zipfile.ZipInfo]:
    """Return the files of a zip by their position. Anything else, such as a Word file, has none."""
    label = shown(file.name, 300)
    with file.reading() as raw, archives.refusing_damage(label):
        if not raw.read(4).startswith(archives.ZIP):
            return {}
        if archives.directory_bytes(raw) > archives.MOST_DIRECTORY_BYTES:
            raise limits.refusal("files", label)
        listing = zipfile.ZipFile(raw).infolist()
    if any(entry.filename in archives.OFFICE_ENTRIES for entry in listing):
        return {}
    entries = {at: one for at, one in enumerate(listing) if not archives.is_clutter(one.filename)}
    if len(entries) > limits.files:
        raise limits.refusal("files", label)
    return entries
