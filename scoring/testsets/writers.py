"""Rows as the bytes of a file."""

import gzip
import io
import zipfile
from collections.abc import Sequence
from pathlib import PurePath


def plain_text(texts: Sequence[str]) -> bytes:
    """Return one line for each text. A line break inside a text becomes a space."""
    joined = "\n".join([*texts, ""])
    if joined.count("\n") > len(texts):
        return plain_text([text.replace("\n", " ") for text in texts])
    return joined.encode()


def document_lines(documents: Sequence[str], domains: Sequence[str] | None) -> list[str]:
    """Return the lines of a documents file: each has an id, or a domain, a tab and an id."""
    columns = [documents] if domains is None else [domains, documents]
    rows = zip(*columns, strict=True)
    return ["\t".join([cell.replace("\t", " ") for cell in row]) for row in rows]


def packed(name: str, inner_name: str, content: bytes) -> bytes:
    """Return the content packed as the suffixes of `name` say.

    No date goes in, so that every run gives the same bytes.
    """
    path = PurePath(name)
    if path.suffix.lower() in (".gz", ".gzip"):
        return gzip.compress(packed(path.stem, inner_name, content), mtime=0)
    if path.suffix.lower() == ".zip":
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            archive.writestr(zipfile.ZipInfo(inner_name), content, zipfile.ZIP_DEFLATED)
        return buffer.getvalue()
    return content
