"""A draw on disk: each of the corpus's files cut down to the drawn rows, and their numbers."""

import re
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from scoring.errors import InputError
from scoring.formats import CorpusReader, File, Selection, read_segments
from scoring.formats.common.names import numbered_apart, stem
from scoring.formats.streams.files import base_name
from scoring.formats.streams.repacking import packed
from scoring.testsets.excerpts import contents_of, excerpts
from scoring.testsets.rows import Progress, Rows, pick, share
from scoring.testsets.text import sentence_keys
from scoring.testsets.writers import plain_text

_LINES = "lines.txt"


def file_names(corpus: CorpusReader) -> list[str]:
    """Return the names of a draw's files: those of the corpus, and last that of the numbers."""
    own = [name for name, _inner_name in _own_names(corpus)]
    # The file of numbers goes in first, so that it keeps its name if the corpus has the same.
    _, *names = numbered_apart([_LINES, *own], "{1}.{0}")
    return [*names, _LINES]


def _own_names(corpus: CorpusReader) -> list[tuple[str, str]]:
    """Return the name of each excerpt, and the name of the file inside it if it is packed."""
    names = [(base_name(content.file.name), content.name) for content in contents_of(corpus)]
    reader = corpus.documents_reader
    if reader and reader.format != "tsv":
        # The drawn documents are written with tabs, whatever format they came in.
        name = f"{stem(reader.content.name)}.tsv"
        names[-1] = (name, name)
    return names


def write_draw(
    corpus: CorpusReader, rows: Rows, streams: Sequence[BinaryIO], selection: Selection
) -> None:
    """Write a draw's files. `streams` has one stream for each of `file_names`."""
    *excerpt_streams, numbers_stream = streams
    parts = zip(excerpt_streams, _own_names(corpus), excerpts(corpus, rows, selection), strict=True)
    for stream, (name, inner_name), excerpt in parts:
        stream.write(packed(name, inner_name, excerpt))
    numbers_stream.write(plain_text(list(map(str, rows.lines))))


def read_draws(
    corpus: CorpusReader,
    folders: Sequence[Path],
    selection: Selection,
    *,
    progress: Progress | None = None,
) -> list[Rows]:
    """Return the rows of the earlier draws in these folders, as the corpus has them."""
    draws = []
    for at, folder in enumerate(folders):
        lines = _read_numbers(folder / _LINES)
        own_progress = share(progress, at / len(folders), (at + 1) / len(folders))
        rows = pick(corpus, lines, progress=own_progress)
        _check_origin(folder / file_names(corpus)[0], rows, selection)
        draws.append(rows)
    return draws


def _read_numbers(path: Path) -> list[int]:
    numbers = set()
    texts = chain.from_iterable(read_segments(File.from_path(path)))
    for line, text in enumerate(texts, 1):
        if re.fullmatch(r"\s*[1-9][0-9]{0,17}", text):
            numbers.add(int(text))
        elif text:
            raise InputError(f"{path}, line {line}: each line must hold a line number from 1 up.")
    return sorted(numbers)


def _check_origin(path: Path, rows: Rows, selection: Selection) -> None:
    """Refuse a draw whose file of sources holds no more than half of the sources of `rows`.

    Numbers into a corpus that has shifted would let the earlier draw's sentences through. But
    organizers correct a few sentences of a draw, or move its files, and that must still pass.
    """
    wanted = set(sentence_keys(rows.sides[0])) - {""}
    if not wanted or not path.is_file():
        return
    file = File.from_path(path)
    if selection.table:
        batches = [batch.sides[0] for batch in CorpusReader([file], selection=selection).batches()]
    else:
        batches = list(read_segments(file))
    kept = {key for batch in batches for key in sentence_keys(batch)}
    if 2 * len(wanted & kept) <= len(wanted):
        raise InputError(
            f"{path} does not hold the sources that this corpus has at the lines in {_LINES}. "
            "It was drawn from another corpus, or the corpus has changed since."
        )
