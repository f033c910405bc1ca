"""A few lines from a large plain file, without decoding the others."""

import json
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from scoring.formats import CorpusReader, File
from scoring.formats.streams import archives
from scoring.formats.streams.files import BLOCK_BYTES
from scoring.formats.tables.documents import split_documents
from scoring.testsets.excerpts import contents_of
from scoring.testsets.rows import Progress, Rows, share

_UTF_8 = ("utf-8", "utf-8-sig")


def fetch_rows(
    corpus: CorpusReader, rows: NDArray[np.int64], progress: Progress | None
) -> Rows | None:
    """What `pick` gives, several times faster; None where `fetch_lines` cannot read a file."""
    if any(stream.format != "text" for stream in corpus.streams):
        return None
    contents, listing = contents_of(corpus), corpus.documents
    columns = []
    for at, content in enumerate(contents):
        part = share(progress, at / len(contents), (at + 1) / len(contents))
        if (column := fetch_lines(content.file, rows, part)) is None:
            return None
        columns.append(column)
    labels = split_documents(columns.pop(), listing) if listing else (None, None)
    return Rows((rows + 1).tolist(), columns, *labels)


def fetch_lines(
    file: File, rows: NDArray[np.int64], progress: Progress | None = None
) -> list[str] | None:
    """The segments at ascending 0-based `rows` of a file that has been read for faults.

    None unless the file is in UTF-8, ends its lines with LF or CRLF, and has those rows.
    """
    found: list[bytes] = []
    before, rest = 0, b""
    for number, block in enumerate(_blocks(file, progress)):
        if not number and (json.detect_encoding(block) not in _UTF_8 or b"\n" not in block):
            return None
        ends = np.flatnonzero(np.frombuffer(block, np.uint8) == ord("\n"))
        for at in (rows[len(found) : rows.searchsorted(before + len(ends))] - before).tolist():
            found.append(block[ends[at - 1] + 1 : ends[at]] if at else rest + block[: ends[0]])
        before += len(ends)
        rest = block[ends[-1] + 1 :] if len(ends) else rest + block
    if rest and before in rows[len(found) :]:
        found.append(rest)
    if len(found) < len(rows):
        return None
    texts = [line.decode().rstrip() for line in found]
    if texts and rows[0] == 0:
        texts[0] = texts[0].lstrip("\ufeff")
    return texts


def _blocks(file: File, progress: Progress | None) -> Iterator[bytes]:
    with file.open() as raw:
        size = raw.seek(0, 2)
        raw.seek(0)
        with archives.unpacked(raw, file.name, file.name) as (stream, _, _packed):
            while block := archives.read(stream, BLOCK_BYTES, file.name):
                if progress:
                    progress(min(1.0, raw.tell() / size))
                yield block
