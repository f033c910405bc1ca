"""A few lines from a large plain file, without decoding the others."""

import json
import os
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from scoring.formats import CorpusReader, File
from scoring.formats.common.limits import DEFAULT_LIMITS, Limits
from scoring.formats.documents import DocumentsReader
from scoring.formats.streams import archives
from scoring.formats.streams.files import BLOCK_BYTES
from scoring.testsets.rows import Progress, Rows, rows_between, share

_BYTE_ORDER_MARK = "\ufeff"


def fetch_rows(
    corpus: CorpusReader, rows: NDArray[np.int64], progress: Progress | None
) -> Rows | None:
    """Return what `pick` does, several times faster, or None if `fetch_lines` cannot read a file.

    `rows` count from 0.
    """
    if any(stream.format != "text" for stream in corpus.streams):
        return None
    contents = [stream.content for stream in corpus.streams]
    columns = []
    for at, content in enumerate(contents):
        own_progress = share(progress, at / len(contents), (at + 1) / len(contents))
        column = fetch_lines(content.file, rows, own_progress, content.limits)
        if column is None:
            return None
        columns.append(column)
    labels = _fetch_labels(corpus.documents_reader, rows) if corpus.documents_reader else {}
    return Rows((rows + 1).tolist(), columns, labels.get("document"), labels.get("domain"))


def _fetch_labels(reader: DocumentsReader, rows: NDArray[np.int64]) -> dict[str, list[str]]:
    """Return the document ids of the rows, and any domains, by their kind."""
    labels: dict[str, list[str]] = {kind: [] for kind in reader.kinds}
    start = 0
    for columns in reader.columns():
        here = rows_between(rows, start, start + len(columns[0])).tolist()
        for kept, column in zip(labels.values(), columns, strict=True):
            kept += [column[at] for at in here]
        start += len(columns[0])
    return labels


def fetch_lines(
    file: File,
    rows: NDArray[np.int64],
    progress: Progress | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> list[str] | None:
    """Return the segments at the ascending `rows`, counted from 0, of a file without faults.

    The file must already have been read for faults. The result is None unless the file is in
    UTF-8, ends its lines with LF or CRLF, and has those rows.
    """
    found: list[bytes] = []
    lines_before = 0
    unfinished = b""  # This is the start of a line that goes on in the next block.
    for number, block in enumerate(_blocks(file, progress, limits)):
        if number == 0 and not _is_utf_8_with_line_feeds(block):
            return None
        ends = np.flatnonzero(np.frombuffer(block, np.uint8) == ord("\n"))
        for at in rows_between(rows, lines_before, lines_before + len(ends)).tolist():
            if at == 0:
                found.append(unfinished + block[: ends[0]])
            else:
                found.append(block[ends[at - 1] + 1 : ends[at]])
        lines_before += len(ends)
        unfinished = block[ends[-1] + 1 :] if len(ends) else unfinished + block
    # The last line need not have a line feed.
    if unfinished and lines_before in rows[len(found) :]:
        found.append(unfinished)
    if len(found) < len(rows):
        return None
    texts = [line.decode().rstrip() for line in found]
    if texts and rows[0] == 0:
        texts[0] = texts[0].lstrip(_BYTE_ORDER_MARK)
    return texts


def _is_utf_8_with_line_feeds(first_block: bytes) -> bool:
    return json.detect_encoding(first_block) in ("utf-8", "utf-8-sig") and b"\n" in first_block


def _blocks(file: File, progress: Progress | None, limits: Limits) -> Iterator[bytes]:
    """Yield the file's bytes, unpacked if it is an archive."""
    with file.reading() as raw:
        size = raw.seek(0, os.SEEK_END)
    with archives.unpacked(file, limits, streamed=True) as inner:
        for block in archives.blocks_of(inner.stream, BLOCK_BYTES, file.name):
            if progress:
                progress(min(1.0, inner.raw.tell() / size))
            yield block
