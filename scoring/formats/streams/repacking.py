"""Packing a file as its name says."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
from collections.abc import Callable
from importlib import import_module
from pathlib import PurePath

from scoring.formats.common.names import TAR_SHORTHANDS
from scoring.formats.streams.compression import ZSTANDARD

_COMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    **dict.fromkeys(("gz", "gzip"), lambda data: gzip.compress(data, mtime=0)),
    **dict.fromkeys(("bz2", "bzip2"), bz2.compress),
    **dict.fromkeys(("zst", "zstd"), lambda data: import_module(ZSTANDARD).compress(data)),
    "xz": lzma.compress,
}


def packed(name: str, inner_name: str, content: bytes) -> bytes:
    """Return the content packed as the suffixes of `name` say.

    No date goes in, so that every run gives the same bytes.
    """
    path = PurePath(name)
    suffix = path.suffix.lower().removeprefix(".")
    if suffix in TAR_SHORTHANDS:
        return packed(f"{path.stem}.tar.{TAR_SHORTHANDS[suffix]}", inner_name, content)
    if suffix in _COMPRESSORS:
        return _COMPRESSORS[suffix](packed(path.stem, inner_name, content))
    buffer = io.BytesIO()
    if suffix == "zip":
        with zipfile.ZipFile(buffer, "w") as archive:
            archive.writestr(zipfile.ZipInfo(inner_name), content, zipfile.ZIP_DEFLATED)
    elif suffix == "tar" and path.name != inner_name:  # Plain text in Tarahumara ends so too.
        entry = tarfile.TarInfo(inner_name)
        entry.size = len(content)
        with tarfile.open(fileobj=buffer, mode="w") as tar:
            tar.addfile(entry, io.BytesIO(content))
    else:
        return content
    return buffer.getvalue()
