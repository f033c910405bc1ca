"""A draw on disk: each of the corpus's files cut down to the drawn rows, and their numbers."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

from scoring.errors import InputError
from scoring.formats import CorpusReader, File, Selection, read_segments
from scoring.formats.common.names import numbered_apart
from scoring.formats.streams.files import base_name
from scoring.testsets.excerpts import contents_of, excerpts
from scoring.testsets.rows import Progress, Rows, pick, share
from scoring.testsets.text import sentence_keys
from scoring.testsets.writers import packed, plain_text

_LINES = "lines.txt"


def file_names(corpus: CorpusReader) -> list[str]:
    own = [base_name(content.file.name) for content in contents_of(corpus)]
    _, *names = numbered_apart([_LINES, *own], "{1}.{0}")
    return [*names, _LINES]


def write_draw(
    corpus: CorpusReader, rows: Rows, streams: Sequence[BinaryIO], selection: Selection
) -> None:
    """Write to one stream for each of `file_names`."""
    parts = zip(streams[:-1], contents_of(corpus), excerpts(corpus, rows, selection), strict=True)
    for stream, content, excerpt in parts:
        stream.write(packed(content.file.name, content.name, excerpt))
    streams[-1].write(plain_text(list(map(str, rows.lines))))


def read_draws(
    corpus: CorpusReader,
    folders: Sequence[Path],
    selection: Selection,
    *,
    progress: Progress | None = None,
) -> list[Rows]:
    """The rows of earlier draws, as the corpus has them."""
    draws = []
    for at, folder in enumerate(folders):
        lines = _read_numbers(folder / _LINES)
        part = share(progress, at / len(folders), (at + 1) / len(folders))
        draws.append(pick(corpus, lines, progress=part))
        _check_origin(folder / file_names(corpus)[0], draws[-1], selection)
    return draws


def _read_numbers(path: Path) -> list[int]:
    numbers = set()
    texts = (text for batch in read_segments(File.from_path(path)) for text in batch)
    for line, text in enumerate(texts, 1):
        if re.fullmatch(r"\s*[1-9][0-9]{0,17}", text):
            numbers.add(int(text))
        elif text:
            raise InputError(f"{path}, line {line}: each line must hold a line number from 1 up.")
    return sorted(numbers)


def _check_origin(path: Path, rows: Rows, selection: Selection) -> None:
    """Numbers into a corpus that has shifted would let the earlier draw's sentences through.

    Organizers correct a few sentences of a draw, or move its files, and that must still pass.
    """
    wanted = set(sentence_keys(rows.sides[0])) - {""}
    if not wanted or not path.is_file():
        return
    file = File.from_path(path)
    if selection.table:
        texts = [batch.sides[0] for batch in CorpusReader([file], selection=selection).batches()]
    else:
        texts = list(read_segments(file))
    kept = {key for batch in texts for key in sentence_keys(batch)}
    if 2 * len(wanted & kept) <= len(wanted):
        raise InputError(
            f"{path} does not hold the sources that this corpus has at the lines in {_LINES}. "
            "It was drawn from another corpus, or the corpus has changed since."
        )
