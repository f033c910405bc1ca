"""The files of a bundle, in a folder or in an archive. No path leads outside it."""

import os
import posixpath
import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Self

from django.conf import settings

from leaderboard.organizing.bundles.faults import BundleError
from scoring import formats
from scoring.errors import InputError
from scoring.formats.common.messages import listed, shown
from scoring.formats.streams import archives
from scoring.formats.streams.content import Content
from scoring.formats.streams.members import is_clutter

MANIFEST = "task.toml"

# A search for a similar name looks at every file, so only the first missing ones get a hint.
_MOST_HINTS = 20


class BundleFiles(ABC):
    """Hands out the files that a `task.toml` names, and holds them to the limits together."""

    def __init__(self, name: str) -> None:
        self.name = shown(name, 300)
        self._files_used = 0
        self._bytes_used = 0

    def get(self, written: str) -> formats.File:
        """Return the file at a path. Each call counts, as each makes a copy of its text."""
        return self._counted(self._find(_inside(written)))

    def get_all(self, written: str) -> list[formats.File]:
        """Return the files of the folder or the archive at a path, or else the one file there."""
        path = _inside(written)
        in_folder = sorted(one for one in self._paths_under(path) if not is_clutter(one))
        files = map(self._find, in_folder or [path])
        return [self._counted(member) for file in files for member in _opened(file)]

    def _counted(self, file: formats.File) -> formats.File:
        self._files_used += 1
        self._bytes_used += sum(map(len, Content(file, settings.LIMITS).blocks()))
        for limit, used in (("files", self._files_used), ("unpacked_bytes", self._bytes_used)):
            if used > getattr(settings.LIMITS, limit):
                raise BundleError([str(settings.LIMITS.refusal(limit, self.name))])
        return file

    def lines(self, written: str) -> list[str]:
        return Content(self.get(written), settings.LIMITS).all_lines()

    @abstractmethod
    def _find(self, path: str) -> formats.File:
        """Return the file at a path that has no “..” in it, or raise InputError."""

    @abstractmethod
    def _paths_under(self, folder: str) -> list[str]:
        """Return the path of each file in the folder or below it, or none if it is no folder."""


class FolderFiles(BundleFiles):
    """Of a folder, only the files that are named count, so it may be a whole repository."""

    def __init__(self, folder: Path) -> None:
        super().__init__(str(folder))
        self._root = folder.resolve()
        if not os.path.lexists(folder / MANIFEST):
            raise _no_manifest(self.name)

    def _find(self, path: str) -> formats.File:
        real = Path(os.path.realpath(self._root / path))
        if not real.is_relative_to(self._root):
            raise InputError(f"“{shown(path)}” leads outside the bundle, by a symbolic link.")
        if not os.path.isfile(real):  # noqa: PTH113 (pathlib's would raise for a long name)
            raise _missing(path)
        if not os.access(real, os.R_OK):
            raise InputError(f"There is no permission to read “{shown(path)}”.")
        return formats.File(path, lambda: real.open("rb"))

    def _paths_under(self, folder: str) -> list[str]:
        if not Path(os.path.realpath(self._root / folder)).is_relative_to(self._root):
            return []
        return [
            Path(parent, name).relative_to(self._root).as_posix()
            for parent, _, names in os.walk(self._root / folder)
            for name in names
        ]


class ArchiveFiles(BundleFiles):
    """The files that an upload has unpacked to. There may be one folder around all of them."""

    @classmethod
    def of(cls, archive: formats.File) -> Self:
        return cls(archive.name, formats.unpack_all([archive], settings.LIMITS))

    def __init__(self, name: str, members: Sequence[formats.File]) -> None:
        super().__init__(name)
        manifests = [file.name for file in members if is_manifest(file.name)]
        if not manifests:
            raise _no_manifest(self.name)
        if len(manifests) > 1 and MANIFEST not in manifests:
            raise BundleError([f"{self.name} holds several bundles: {listed(manifests)}."])
        folder = "" if MANIFEST in manifests else manifests[0].removesuffix(MANIFEST)
        self._files = {
            file.name.removeprefix(folder): file for file in members if file.name.startswith(folder)
        }
        self._hints_given = 0

    def _find(self, path: str) -> formats.File:
        if file := self._files.get(unicodedata.normalize("NFC", path)):
            return formats.File(path, file.open)
        self._hints_given += 1
        names = self._files if self._hints_given <= _MOST_HINTS else {}
        raise _missing(path, *get_close_matches(path, names, n=1, cutoff=0.8))

    def _paths_under(self, folder: str) -> list[str]:
        start = unicodedata.normalize("NFC", f"{folder}/")
        return [path for path in self._files if path.startswith(start)]


def is_manifest(path: str) -> bool:
    """Return whether this path in an archive makes it a bundle."""
    return posixpath.basename(path) == MANIFEST and path.count("/") <= 1


def at_path(path: Path) -> BundleFiles:
    """Return the bundle in a folder or an archive. The path of a `task.toml` means its folder."""
    if path.is_dir():
        return FolderFiles(path)
    if path.name == MANIFEST:
        return FolderFiles(path.parent)
    return ArchiveFiles.of(formats.File.from_path(path))


def _opened(file: formats.File) -> list[formats.File]:
    """Return the files of an archive that has several, under its path, or else the file itself."""
    inside = archives.files_in(file, settings.LIMITS, streamed=True)
    if len(archives.without_documentation(inside)) < 2:
        return [file]
    members = formats.unpack_all([file], settings.LIMITS)
    return [formats.File(f"{file.name}/{one.name}", one.open) for one in members]


def _inside(written: str) -> str:
    """Return a path in its shortest form, and refuse one that leads outside the bundle."""
    if not written:
        raise InputError("This must be the path of a file, and it is empty.")
    path = posixpath.normpath(written.replace("\\", "/"))
    if re.match(r"/|[A-Za-z]:/|\.\.(/|$)", path):
        raise InputError(
            f"“{shown(written)}” leads outside the bundle. Paths start in the folder of {MANIFEST}."
        )
    return path


def _missing(path: str, similar: str = "") -> InputError:
    hint = f" Did you mean “{shown(similar)}”?" if similar else ""
    return InputError(f"The bundle has no file “{shown(path)}”.{hint}")


def _no_manifest(name: str) -> BundleError:
    return BundleError([f"{name} is no bundle: it has no {MANIFEST} at its top."])
