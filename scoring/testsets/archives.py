"""Training data that comes as an archive of several files, each of which is read as a stream."""

from dataclasses import dataclass, field

from scoring.errors import InputError
from scoring.formats import File, Limits
from scoring.formats.common.messages import shown
from scoring.formats.streams import archives
from scoring.testsets.training import DOCUMENTS_NAME

# Each file of a tar is reached through all before it, so the time grows with their square.
_MOST_FILES_IN_A_TAR = 20


@dataclass(frozen=True)
class TrainingFiles:
    """The files to search, and a sentence on each file of an archive that is passed over."""

    files: list[File]
    passed_over: list[str] = field(default_factory=list)


def training_files(file: File, limits: Limits) -> TrainingFiles:
    """Return the files in an archive of several, named as in `all.zip/c.en`, or else the file."""
    entries = archives.files_in(file, limits, streamed=True)
    if len(entries) < 2:
        return TrainingFiles([file])
    if entries[0].is_in_tar and len(entries) > _MOST_FILES_IN_A_TAR:
        raise InputError(
            f"{shown(file.name, 300)} is a tar of more than {_MOST_FILES_IN_A_TAR} files, which "
            "is slow to search. Pack them as a zip, or join them."
        )
    found = TrainingFiles([])
    for entry in entries:
        member = archives.member(file, entry)
        if not entry.size:
            found.passed_over.append(f"{member.name} is empty.")
        elif entry.path == DOCUMENTS_NAME:
            found.passed_over.append(
                f"{member.name} was not searched, as its name is for document ids."
            )
        else:
            found.files.append(member)
    return found
