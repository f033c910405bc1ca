"""Making one upload of the files, folders and archives that `deadheat submit` is given."""

import io
import os
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from scoring import formats
from scoring.errors import InputError
from scoring.formats import File
from scoring.formats.common.names import TAR_SHORTHANDS, stem
from scoring.formats.streams.members import is_clutter

_ARCHIVE_SUFFIXES = (
    ".zip",
    ".tar",
    *(f".{short}" for short in TAR_SHORTHANDS),
    *(f".tar.{compression}" for compression in TAR_SHORTHANDS.values()),
)


def packed(paths: Sequence[str]) -> File:
    """Return a lone archive as it is, and all else in a zip.

    A form drops the folders from a file's name, and those may be what tells its test set.
    """
    hidden_prefix = _hidden_prefix(paths)
    files = [file for path in paths for file in _files_at(path, hidden_prefix)]
    if len(files) == 1 and not Path(paths[0]).is_dir():
        [file] = files
        if "/" not in file.name or file.name.lower().endswith(_ARCHIVE_SUFFIXES):
            return file
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in formats.unpack_all(files, formats.Limits.from_environment()):
            with file.reading() as stream:
                archive.writestr(file.name, stream.read())
    return File.from_bytes("upload.zip", buffer.getvalue())


def default_name(paths: Sequence[str]) -> str:
    """Return a name for the system: that of the one file or folder, or of the files' folder."""
    common = Path(os.path.commonpath([os.path.abspath(path) for path in paths]))  # noqa: PTH100
    if common.is_dir():
        return common.name
    return stem(common.name).removesuffix(".tar")


def _hidden_prefix(paths: Sequence[str]) -> Path:
    """Return the folder above the one that holds everything. Its path is not sent."""
    places = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100
    folders = [place if place.is_dir() else place.parent for place in places]
    return Path(os.path.commonpath(folders)).parent


def _files_at(typed: str, hidden_prefix: Path) -> list[File]:
    """Return the file, or all the files under the folder, named by their paths as typed."""
    path = Path(typed)
    shown = path.relative_to(hidden_prefix) if path.is_relative_to(hidden_prefix) else path
    name = Path(*(part for part in shown.parts if part not in ("..", shown.anchor)))
    if not path.is_dir():
        file = File.from_path(typed)
        return [file if typed == "-" else replace(file, name=_in_utf8(name))]
    inside = sorted(one.relative_to(path) for one in path.rglob("*") if one.is_file())
    files = [
        replace(File.from_path(path / one), name=_in_utf8(name / one))
        for one in inside
        if not is_clutter(one.as_posix())
    ]
    if not files:
        raise InputError(f"The folder {typed} holds no files.")
    return files


def _in_utf8(path: Path) -> str:
    """Return the path with slashes, and without the stray bytes that a file system allows."""
    return path.as_posix().encode(errors="replace").decode()
